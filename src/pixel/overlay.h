/* Which tiles the overlays cover and change, and the overlays' pixels on top of a blend's. */
#pragma once

#include "kernel_over.h"
#include "pixel/layers.h"
#include "video_picture.h"

/* An overlay as it lies on the screen. Its rectangles are on the screen, or else empty. */
struct sheet {
    struct rect window; /* all that it touches */
    struct rect ink;    /* the part of that which its frame touches */
    uint32_t band;

    /*
     * The screen's pixel (x, y) shows the frame's first. Each pixel is mixed by `weight` with the
     * one that is `next_x` and `next_y` further on.
     */
    int x, y, weight, next_x, next_y;
    struct frame frame;
    uint64_t id;
};

/* A frame's overlays, and above them the veil that dims it, if it has one. */
struct sheets {
    size_t count, overlay_count;
    uint8_t dim;
    struct sheet list[OVERLAY_LIMIT + 1];
};

void sheets_init(struct sheets *sheets, const struct layers *layers, struct size screen);

/* The tiles of one group, in one row of the grid, that any sheet touches. */
uint64_t sheets_tiles(const struct sheets *sheets, int row, int group);

/* Adds the tiles in which the two may look different to `tiles`. It reads no pixels. */
void sheets_mark_changes(const struct sheets *old, const struct sheets *new, struct size screen,
                         uint64_t *tiles);

/* Whether any sheet touches `area`. */
bool sheets_touch(const struct sheets *sheets, struct rect area);

/* Whether an opaque band lies over all of `area`, so that what is below makes no difference. */
bool sheets_hide(const struct sheets *sheets, struct rect area);

/* One thread's memory. Both hold a span, in rows that are SPAN_STRIDE apart. */
struct sheet_scratch {
    _Alignas(64) uint32_t pixels[TILE_HEIGHT * SPAN_STRIDE];
    uint32_t above[TILE_HEIGHT * SPAN_STRIDE];
};

/*
 * Puts the sheets over `below`, and stores each pixel of the result in `to` once. Both start at the
 * corner of `area`, which is whole tiles wide and no larger than a span. Either may be the
 * scratch's `pixels`; otherwise `to` is not read.
 */
void sheets_draw(const struct sheets *sheets, const struct video_kernels *kernels,
                 struct sheet_scratch *scratch, struct rect area, struct samples below,
                 struct tile_target to);
