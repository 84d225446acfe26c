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
    uint32_t band;        /* no channel exceeds its alpha */
    struct tile_target to;
    struct size size; /* not empty, and as wide as some whole tiles */
};

over_kernel kernel_over_c, kernel_over_sse2, kernel_over_avx2, kernel_over_neon;
