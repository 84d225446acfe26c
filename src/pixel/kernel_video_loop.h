/*
 * The loop that the instruction sets share. A kernel file first defines convert_tile(), which
 * converts two rows of one tile, and its other kernels. It then includes this, and starts its
 * table with VIDEO_KERNELS.
 */
#pragma once

#include "kernel_over.h"

static void kernel_convert(const struct yuv_factors *factors, const struct samples planes[3],
                           const struct tile_target *to, int width)
{
    /* Local copies: otherwise the compiler would reload them after every store. */
    const struct yuv_factors f = *factors;
    for (size_t pair = 0; pair < TILE_HEIGHT / 2; pair++) {
        struct samples y = planes[0], u = planes[1], v = planes[2];
        struct tile_target target = *to;
        y.bytes += 2 * pair * y.stride;
        u.bytes += pair * u.stride;
        v.bytes += pair * v.stride;
        target.bytes += 2 * pair * target.pitch;
        for (const uint8_t *end = y.bytes + width; y.bytes < end; y.bytes += TILE_WIDTH) {
            prefetch_ahead(y.bytes, y.ahead);
            prefetch_ahead(y.bytes, y.ahead + y.stride);
            prefetch_ahead(u.bytes, u.ahead);
            prefetch_ahead(v.bytes, v.ahead);
            convert_tile(&f, &y, u.bytes, v.bytes, &target);
            u.bytes += TILE_WIDTH / 2;
            v.bytes += TILE_WIDTH / 2;
            target.bytes += TILE_WIDTH * sizeof(uint32_t);
        }
    }
}

#define VIDEO_KERNELS kernel_lerp_rows, kernel_scale_samples, kernel_scale_pixels, kernel_convert
