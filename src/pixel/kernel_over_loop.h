/*
 * The loop that the instruction sets share. A kernel file first defines
 *
 *   struct band, band_of()   the band's colour in vector registers
 *   copy_row()               one row of one tile, made opaque
 *   band_row()               that row with the band over it
 *   over_row()               that row with the band, unless it is NULL, and then a picture over it
 *   mix_row()                sample_lerp() of two such rows
 *
 * It then includes this, and has its kernel call over_rows().
 */
#pragma once

#include <string.h>

#define TILE_BYTES (TILE_WIDTH * sizeof(uint32_t)) /* in one row */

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

enum above { ABOVE_NONE, ABOVE_PLAIN, ABOVE_MIXED };

/* One row of one tile, `x` bytes from the job's left edge. */
ALWAYS_INLINE void over_tile_row(const struct over_job *job, const struct band *band,
                                 enum above kind, size_t x, size_t y)
{
    const uint8_t *below = job->below.bytes + y * job->below.stride + x;
    const uint8_t *above = kind != ABOVE_NONE ? job->above.bytes + y * job->above.stride + x : NULL;
    uint8_t *to = job->to.bytes + y * job->to.pitch + x;
    prefetch_ahead(below, job->below.ahead);
    if (kind != ABOVE_NONE) {
        /* The row lies in two cache lines, and the next tile may be skipped. */
        prefetch_ahead(above, job->above.ahead);
        prefetch_ahead(above, job->above.ahead + TILE_BYTES);
    }

    bool clear = kind == ABOVE_NONE ||
                 (row_is_clear(above) && (kind == ABOVE_PLAIN || row_is_clear(above + job->next)));
    if (clear && band) {
        band_row(band, below, to, job->to.stream);
    } else if (clear) {
        copy_row(below, to, job->to.stream);
    } else if (kind == ABOVE_MIXED) {
        _Alignas(32) uint8_t mixed[TILE_BYTES];
        mix_row(above, above + job->next, job->weight, mixed);
        over_row(band, mixed, below, to, job->to.stream);
    } else if (row_is_opaque(above)) {
        copy_row(above, to, job->to.stream);
    } else {
        over_row(band, above, below, to, job->to.stream);
    }
}

/*
 * It goes tile by tile, since a tile's rows tend to take the same branch. The job comes by value:
 * otherwise the compiler would reload it after every store.
 */
ALWAYS_INLINE void over_tiles(struct over_job job, bool has_band, enum above kind)
{
    const struct band band = band_of(job.band);
    for (uint32_t tiles = job.tiles; tiles; tiles &= tiles - 1)
        for (size_t y = 0; y < (size_t)job.rows; y++)
            over_tile_row(&job, has_band ? &band : NULL, kind, __builtin_ctz(tiles) * TILE_BYTES,
                          y);
}

ALWAYS_INLINE void over_rows(const struct over_job *job)
{
    if (!job->above.bytes)
        over_tiles(*job, true, ABOVE_NONE);
    else if (job->weight && job->band)
        over_tiles(*job, true, ABOVE_MIXED);
    else if (job->weight)
        over_tiles(*job, false, ABOVE_MIXED);
    else if (job->band)
        over_tiles(*job, true, ABOVE_PLAIN);
    else
        over_tiles(*job, false, ABOVE_PLAIN);
}
