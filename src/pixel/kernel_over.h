/*
 * The inner loop that puts one picture over another, and its arithmetic. The function here is the
 * specification: every kernel gives its results bit for bit.
 */
#pragma once

#include "kernel_video.h"

/* Porter and Duff's "over", for a premultiplied `above` and an opaque `below`. */
static inline uint32_t pixel_over(uint32_t above, uint32_t below)
{
    uint32_t transparency = 255 - (above >> 24), result = 0xff000000U;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (above >> shift & 255) + ((below >> shift & 255) * transparency + 127) / 255;
        result |= MIN_OF(sum, 255) << shift;
    }
    return result;
}

/*
 * Each pixel of `to` becomes pixel_over(above, pixel_over(band, below)). `to` may be `below`;
 * otherwise it is not read. No pointer needs any alignment.
 */
struct over_job {
    struct samples below;
    struct samples above; /* without bytes, it is clear */
    /* Each byte of it is first mixed, as by sample_lerp(), with the one `next` bytes further on. */
    unsigned weight;
    size_t next;
    uint32_t band; /* no channel exceeds its alpha */
    struct tile_target to;
    uint32_t tiles; /* those to draw, of which the first is bit 0 */
    int rows;
};

_Static_assert(SPAN_LIMIT / TILE_WIDTH <= 32, "each tile of a span has a bit");

over_kernel kernel_over_c, kernel_over_sse2, kernel_over_avx2, kernel_over_neon;
