/* Which tiles the overlays cover and change, and the overlays' pixels on top of a blend's. */
#pragma once

#include "kernel_over.h"
#include "pixel/layers.h"
#include "video_picture.h"

/* An overlay as it lies on the screen. Its rectangles are on the screen, or else empty. */
struct pane {
    struct rect window; /* all that it touches */
    struct rect ink;    /* the part of that which its frame touches */
    struct rect inner;  /* the part of that which is not mixed with the frame's outside */
    uint32_t band;

    /*
     * The screen's pixel (x, y) shows the frame's first. Each pixel is mixed by `weight` with the
     * one that is `next_x` and `next_y` further on.
     */
    int x, y, weight, next_x, next_y;
    struct frame frame;
    uint64_t id;
    struct ink_map map;
};

/* Whether the pane has a map, and lies where that holds. */
bool pane_is_mapped(const struct pane *pane);

/* Adds the tiles in which such a pane has ink. `lines` stands for its own, which may be gone. */
void pane_mark_ink(const struct pane *pane, const uint64_t *lines, int groups, uint64_t *tiles);

/* A frame's overlays, and above them the veil that dims it, if it has one. */
struct panes {
    size_t count, overlay_count;
    uint8_t dim;
    struct pane list[OVERLAY_LIMIT + 1];
};

void panes_init(struct panes *panes, const struct layers *layers, struct size screen);

/* The tiles of one group, in one row of the grid, that any pane touches. */
uint64_t panes_tiles(const struct panes *panes, int row, int group);

/* How much of a frame that has moved counts as changed. */
enum ink_detail { INK_BOX, INK_TILES };

/* Adds the tiles in which the two may look different to `tiles`. It reads no pixels. */
void panes_mark_changes(const struct panes *old, const struct panes *new, struct size screen,
                        enum ink_detail detail, uint64_t *tiles);

/* Whether any pane touches `area`. */
bool panes_touch(const struct panes *panes, struct rect area);

/* Whether an opaque band lies over all of `area`, so that what is below makes no difference. */
bool panes_hide(const struct panes *panes, struct rect area);

/* One thread's memory. Both hold a span, in rows that are SPAN_STRIDE apart. */
struct pane_scratch {
    _Alignas(64) uint32_t pixels[TILE_HEIGHT * SPAN_STRIDE];
    uint32_t above[TILE_HEIGHT * SPAN_STRIDE];
};

/*
 * Puts the panes over `below`, and stores each pixel of the result in `to` once. Both start at the
 * corner of `area`, which is whole tiles wide and no larger than a span. Either may be the
 * scratch's `pixels`; otherwise `to` is not read. Only the area's `tiles` are drawn, of which the
 * first is bit 0.
 */
void panes_draw(const struct panes *panes, const struct video_kernels *kernels,
                struct pane_scratch *scratch, struct rect area, uint64_t tiles,
                struct samples below, struct tile_target to);
