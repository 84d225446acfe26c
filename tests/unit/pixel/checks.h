/* The blender's properties. They need only libc, so that they also run on emulated ARM CPUs. */
#pragma once

#include "pixel/renderer.h"

typedef bool check_fn(struct error *error);

check_fn check_kernels_on_any_layout, check_kernels_on_every_value, check_formula, check_ends,
    check_never_back, check_formats, check_dither, check_skipping_changes_nothing,
    check_skipping_skips, check_corrupt_index, check_overlays, check_video_colors,
    check_video_formula, check_video_kernels, check_video_blends_like_a_still,
    check_video_keeps_its_bars, check_video_validity, check_texture_kernels, check_texture_on_walls,
    check_texture_skips, check_matte_shares, check_matte_kernels, check_matte_skips, check_pushes,
    check_overlays_on_every_value, check_overlays_draw_their_own_tiles,
    check_tickers_draw_their_ink, check_skipping_by_ink_changes_nothing;

#define EACH_CHECK(X)                                                                             \
    X(check_kernels_on_any_layout), X(check_kernels_on_every_value), X(check_formula),            \
        X(check_ends), X(check_never_back), X(check_formats), X(check_dither),                    \
        X(check_skipping_changes_nothing), X(check_skipping_skips), X(check_corrupt_index),       \
        X(check_overlays), X(check_video_colors), X(check_video_formula), X(check_video_kernels), \
        X(check_video_blends_like_a_still), X(check_video_keeps_its_bars),                        \
        X(check_video_validity), X(check_texture_kernels), X(check_texture_on_walls),             \
        X(check_texture_skips), X(check_matte_shares), X(check_matte_kernels),                    \
        X(check_matte_skips), X(check_pushes), X(check_overlays_on_every_value),                  \
        X(check_overlays_draw_their_own_tiles), X(check_tickers_draw_their_ink),                  \
        X(check_skipping_by_ink_changes_nothing)
