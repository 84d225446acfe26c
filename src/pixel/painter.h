/* One thread's view of a paint job, and the strips that it hands to the kernels. */
#pragma once

#include "mask_sampler.h"
#include "paint.h"

/* One operation, on the tiles of a row that need it. */
struct pass {
    enum operation operation;
    struct side before, after;
};

struct painter {
    const struct paint_job *job;
    struct workspace *workspace;
    struct video_scratch *scratch;
    struct tile_grid grid;
    pack_fn *pack; /* NULL where no kernel converts to the surface's format */
    bool native, stream;
};

static inline const uint32_t *pixel_at(const struct rows *rows, size_t x, int y)
{
    return rows->pixels + y * rows->stride + x;
}

static inline uint8_t *surface_at(const struct surface *surface, int x, int y)
{
    return surface->bytes + y * surface->pitch + (size_t)x * surface->format.bytes;
}

static inline uint64_t first_tiles(int width)
{
    return tiles_between(0, width / TILE_WIDTH, 0);
}

/* The side's pixels in a span, which a video has to draw first. `index` is 0 for `before`. */
ALWAYS_INLINE struct rows rows_in(const struct painter *painter, const struct side *side,
                                  struct span span, int index)
{
    if (!side->video)
        return (struct rows){pixel_at(&side->rows, span.x, span.y), side->rows.stride};
    video_draw(side->video, painter->scratch, span, index);
    return (struct rows){painter->scratch->pixels[index], SPAN_STRIDE};
}

/* A strip that starts at the span's corner, and has no columns yet. */
ALWAYS_INLINE struct strip strip_in(const struct painter *painter, const struct pass *pass,
                                    struct span span)
{
    const struct surface *to = painter->job->to;
    bool masked = pass->operation >= OP_HARD;
    struct rows before = rows_in(painter, &pass->before, span, 0);
    struct strip strip = {
        .before = before,
        .after = pass->operation == OP_COPY ? before : rows_in(painter, &pass->after, span, 1),
        .to = surface_at(to, span.x, span.y),
        .pitch = to->pitch,
        .rows = MIN_OF(TILE_HEIGHT, to->size.height - span.y),
        .stream = painter->stream,
    };
    const struct mask *mask = &painter->job->recipe->mask;
    if (masked && mask->sampler) {
        mask->sampler->sample(mask, painter->job->kernels, span, painter->workspace->sampled);
        strip.mask = painter->workspace->sampled;
        strip.mask_stride = SPAN_LIMIT;
    } else if (masked) {
        strip.mask = mask->plane.values + (size_t)span.y * to->size.width + span.x;
        strip.mask_stride = to->size.width;
    }
    return strip;
}

/* Stores a strip's `before` in the surface's format. `y` is its first row on the screen. */
static inline void pack_strip(const struct painter *painter, const struct strip *strip, int y)
{
    if (painter->pack) {
        painter->pack(strip, y);
        return;
    }
    struct pixel_format format = painter->job->to->format;
    for (int row = 0; row < strip->rows; row++)
        for (int i = 0; i < strip->count; i++) {
            size_t x = strip->columns[i];
            pack_pixels(format, pixel_at(&strip->before, x, row),
                        strip->to + row * strip->pitch + x * format.bytes, TILE_WIDTH, y + row);
        }
}
