/* One output, with the assets loaded for it and the frames drawn on it. A screen_group owns it. */
#pragma once

#include "compose/composition.h"
#include "display/display.h"
#include "loader/screenshot.h"
#include "pixel/renderer.h"
#include "show/player.h"

struct screen;

struct frame_stats {
    uint64_t frames;  /* that reached a screen */
    uint64_t missed;  /* refreshes during a sweep that brought no new frame */
    uint64_t dropped; /* frames of clips that were never drawn */
    uint64_t blends;  /* frames that were drawn within a sweep, and the time that they took */
    usec_t blend_sum, blend_max;
    int refreshes_per_frame; /* on the slowest screen; see pace_refreshes() */
};

/* The next screen of its group, or NULL. */
struct screen *screen_next(const struct screen *screen);

/* NULL while it has no output. */
const struct output *screen_output(const struct screen *screen);

/* A copy of the output that it has or had last. Before the first, only `size` is set. */
const struct output *screen_last_output(const struct screen *screen);

const struct viewport *screen_viewport(const struct screen *screen);

/* Replaces the layers above the slides, and takes references. `count` is OVERLAY_LIMIT at most. */
void screen_set_overlays(struct screen *screen, const struct overlay_source *overlays,
                         size_t count);

/* As picture_view_locate(), for the picture of a step's slide. False until that has loaded. */
bool screen_locate(const struct screen *screen, enum step_slot slot,
                   const struct picture_area *area, struct area *on_screen);

/* As asset_prepare_preview(), if a preview of the last frame needs that. */
bool screen_prepare_preview(const struct screen *screen);

/* As screenshot_start(), of the last frame that was drawn. There must be one. */
struct screenshot *screen_screenshot(const struct screen *screen, struct blender *blender,
                                     int preview, screenshot_done *done, void *data);
