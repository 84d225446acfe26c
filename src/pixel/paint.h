/* Draws rows of tiles: picks each tile's kernel, and deals with edges and pixel formats. */
#pragma once

#include "kernel.h"
#include "overlay.h"
#include "video_picture.h"

/* One picture of a blend, ready to be read: rows at the top of the screen, or else a video. */
struct side {
    struct rows rows;
    const struct video_plan *video;
};

struct paint_job {
    const struct panes *panes;
    const struct recipe *recipe; /* of what lies below them */
    const struct surface *to;
    /* One entry for each group of the grid. Without them, every tile is blended. */
    const struct tile_group *shows;
    const uint64_t *stale;

    /* blender_paint() fills these in. */
    const struct kernels *kernels;
    struct side before, after;
};

/* One thread's scratch memory, of which a frame uses only its own width. */
struct workspace {
    _Alignas(64) uint32_t line[SIDE_LIMIT];
    struct pane_scratch panes;
    uint16_t sampled[TILE_HEIGHT * SPAN_LIMIT]; /* one span of a mask that has a sampler */
    uint16_t columns[SIDE_LIMIT / TILE_WIDTH + 2];
};

/* Paints `count` rows of tiles, starting at row `first`. Only a video touches `scratch`. */
void paint_rows(const struct paint_job *job, struct workspace *workspace,
                struct video_scratch *scratch, int first, int count);

/*
 * Paints finished pixels, with the overlays above them, and leaves flushing to the caller. `to` may
 * start in any row, and is at most TILE_HEIGHT high; its sides are those of tiles or of the screen.
 * `ahead` rows exist below those of `from`, up to TILE_HEIGHT, to be prefetched.
 */
void paint_copy(const struct paint_job *job, struct workspace *workspace, struct rows from,
                struct rect to, int ahead);

bool format_same(struct pixel_format a, struct pixel_format b);

struct blender;

const struct kernels *blender_kernels(const struct blender *blender);

/* Paints the job, which has about `tiles` tiles to draw, on as many threads as that is worth. */
void blender_paint(struct blender *blender, struct paint_job job, int tiles);
