/*
 * kernel_over.h for both x86 instruction sets. A kernel file first defines `vector`; the macros
 * LANES() and BITS(), which give the names of the intrinsics for that width; and lerp_pairs(),
 * which is sample_lerp() of the two bytes in each 16-bit lane.
 */
#pragma once

#include "kernel_over.h"

/* Pixels in 16-bit lanes: blue and red in one vector, green and alpha in the other. */
struct channels {
    vector even, odd;
};

struct band {
    struct channels color;
    vector transparency;
};

ALWAYS_INLINE vector splat(int value)
{
    return LANES(set1_epi16)((short)value);
}

ALWAYS_INLINE vector load(const uint8_t *from)
{
    return BITS(loadu)((const void *)from);
}

ALWAYS_INLINE void store_opaque(uint8_t *to, vector pixels, bool stream)
{
    pixels = BITS(or)(pixels, LANES(set1_epi32)((int)0xff000000U));
    if (stream)
        BITS(stream)((void *)to, pixels);
    else
        BITS(storeu)((void *)to, pixels);
}

ALWAYS_INLINE struct channels split(vector pixels)
{
    return (struct channels){BITS(and)(pixels, splat(255)), LANES(srli_epi16)(pixels, 8)};
}

ALWAYS_INLINE vector join(struct channels channels)
{
    return BITS(or)(channels.even, LANES(slli_epi16)(channels.odd, 8));
}

/* The high product with 257 divides by 255, and rounds as pixel_over() does. */
ALWAYS_INLINE vector scale(vector lanes, vector factor)
{
    return LANES(mulhi_epu16)(LANES(add_epi16)(LANES(mullo_epi16)(lanes, factor), splat(128)),
                              splat(257));
}

ALWAYS_INLINE struct band band_of(uint32_t color)
{
    return (struct band){split(LANES(set1_epi32)((int)color)), splat(255 - (int)(color >> 24))};
}

ALWAYS_INLINE struct channels add_band(const struct band *band, struct channels below)
{
    return (struct channels){
        LANES(add_epi16)(band->color.even, scale(below.even, band->transparency)),
        LANES(add_epi16)(band->color.odd, scale(below.odd, band->transparency)),
    };
}

ALWAYS_INLINE void copy_row(const uint8_t *from, uint8_t *to, bool stream)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < TILE_WIDTH * sizeof(uint32_t); at += sizeof(vector))
        store_opaque(to + at, load(from + at), stream);
}

ALWAYS_INLINE void band_row(const struct band *band, const uint8_t *below, uint8_t *to, bool stream)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < TILE_WIDTH * sizeof(uint32_t); at += sizeof(vector))
        store_opaque(to + at, join(add_band(band, split(load(below + at)))), stream);
}

ALWAYS_INLINE void over_row(const struct band *band, const uint8_t *above, const uint8_t *below,
                            uint8_t *to, bool stream)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < TILE_WIDTH * sizeof(uint32_t); at += sizeof(vector)) {
        struct channels rest = split(load(below + at));
        if (band)
            rest = add_band(band, rest);
        vector top = load(above + at), alpha = LANES(srli_epi32)(top, 24);
        vector transparency = BITS(xor)(BITS(or)(alpha, LANES(slli_epi32)(alpha, 16)), splat(255));
        rest = (struct channels){scale(rest.even, transparency), scale(rest.odd, transparency)};
        store_opaque(to + at, LANES(adds_epu8)(top, join(rest)), stream);
    }
}

ALWAYS_INLINE void mix_row(const uint8_t *a, const uint8_t *b, unsigned weight, uint8_t *to)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < TILE_WIDTH * sizeof(uint32_t); at += sizeof(vector)) {
        vector first = load(a + at), second = load(b + at);
        vector low = lerp_pairs(LANES(unpacklo_epi8)(first, second), weight);
        vector high = lerp_pairs(LANES(unpackhi_epi8)(first, second), weight);
        BITS(storeu)((void *)(to + at), LANES(packus_epi16)(low, high));
    }
}

#include "kernel_over_loop.h"
