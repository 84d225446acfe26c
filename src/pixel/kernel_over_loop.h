/*
 * The loop that the instruction sets share. A kernel file first defines
 *
 *   struct band, band_of()   the band's colour in vector registers
 *   copy_row()               one row of one tile, made opaque
 *   band_row()               that row with the band over it
 *   over_row()               that row with the band, unless it is NULL, and then a picture over it
 *
 * It then includes this, and has its kernel call over_rows().
 */
#pragma once

#include <string.h>

/* Two pixels of a tile's row. */
ALWAYS_INLINE uint64_t pair_at(const uint8_t *row, size_t index)
{
    uint64_t pair;
    memcpy(&pair, row + index * sizeof(pair), sizeof(pair));
    return pair;
}

/* These two use integer registers, since on ARM a branch has to wait long for a vector. */
ALWAYS_INLINE bool row_is_clear(const uint8_t *row)
{
    uint64_t any = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < TILE_WIDTH / 2; i++)
        any |= pair_at(row, i);
    return any == 0;
}

ALWAYS_INLINE bool row_is_opaque(const uint8_t *row)
{
    const uint64_t alphas = 0xff000000ff000000U;
    /* Its two ends settle it for nearly every row of a text. */
    uint64_t all = alphas & pair_at(row, 0) & pair_at(row, TILE_WIDTH / 2 - 1);
    if (all != alphas)
        return false;
#pragma GCC unroll 8
    for (size_t i = 1; i < TILE_WIDTH / 2 - 1; i++)
        all &= pair_at(row, i);
    return all == alphas;
}

/* The job comes by value: otherwise the compiler would reload it after every store. */
ALWAYS_INLINE void over_tiles(struct over_job job, bool has_band, bool has_picture)
{
    const struct band band = band_of(job.band);
    const size_t step = TILE_WIDTH * sizeof(uint32_t), end = job.size.width * sizeof(uint32_t);
    for (size_t y = 0; y < (size_t)job.size.height; y++) {
        const uint8_t *below = job.below.bytes + y * job.below.stride;
        const uint8_t *above = has_picture ? job.above.bytes + y * job.above.stride : NULL;
        uint8_t *to = job.to.bytes + y * job.to.pitch;
        for (size_t x = 0; x < end; x += step) {
            prefetch_ahead(below + x, job.below.ahead);
            if (has_picture)
                prefetch_ahead(above + x, job.above.ahead);

            bool clear = !has_picture || row_is_clear(above + x);
            if (clear && has_band)
                band_row(&band, below + x, to + x, job.to.stream);
            else if (clear)
                copy_row(below + x, to + x, job.to.stream);
            else if (row_is_opaque(above + x))
                copy_row(above + x, to + x, job.to.stream);
            else
                over_row(has_band ? &band : NULL, above + x, below + x, to + x, job.to.stream);
        }
    }
}

ALWAYS_INLINE void over_rows(const struct over_job *job)
{
    if (!job->above.bytes)
        over_tiles(*job, true, false);
    else if (job->band)
        over_tiles(*job, true, true);
    else
        over_tiles(*job, false, true);
}
