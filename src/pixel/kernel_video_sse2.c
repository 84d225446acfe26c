/* kernel_video.h in SSE2, which has no shuffle by a table, so taps are fetched one by one. */
#include "kernel_video.h"

#include <emmintrin.h>
#include <string.h>

ALWAYS_INLINE __m128i splat(int value)
{
    return _mm_set1_epi16((short)value);
}

ALWAYS_INLINE __m128i load(const void *from)
{
    return _mm_loadu_si128(from);
}

ALWAYS_INLINE __m128i load_half(const void *from)
{
    return _mm_loadl_epi64(from);
}

ALWAYS_INLINE void store(uint8_t *to, __m128i pixels, bool stream)
{
    if (stream)
        _mm_stream_si128((void *)to, pixels);
    else
        _mm_storeu_si128((void *)to, pixels);
}

/* The low or the high eight bytes, as 16-bit lanes. */
ALWAYS_INLINE __m128i widen(__m128i bytes, int half)
{
    return half ? _mm_unpackhi_epi8(bytes, splat(0)) : _mm_unpacklo_epi8(bytes, splat(0));
}

/* sample_lerp(), as a + (b - a) * weight, which takes one product. */
ALWAYS_INLINE __m128i lerp(__m128i a, __m128i b, __m128i weights)
{
    __m128i rise = _mm_mullo_epi16(_mm_sub_epi16(b, a), weights);
    return _mm_add_epi16(a, _mm_srai_epi16(_mm_add_epi16(rise, splat(LERP_ONE / 2)), LERP_BITS));
}

static void kernel_lerp_rows(const struct samples *from, unsigned weight, uint8_t *to, int count)
{
    const struct samples rows = *from;
    __m128i weights = splat((int)weight);
    for (int x = 0; x < count; x += 16) {
        const uint8_t *upper = rows.bytes + x, *lower = upper + rows.stride;
        prefetch_ahead(upper, rows.ahead);
        prefetch_ahead(lower, rows.ahead);
        __m128i a = load(upper), b = load(lower);
        _mm_storeu_si128((void *)(to + x),
                         _mm_packus_epi16(lerp(widen(a, 0), widen(b, 0), weights),
                                          lerp(widen(a, 1), widen(b, 1), weights)));
    }
}

ALWAYS_INLINE short pair_at(const uint8_t *from)
{
    short pair;
    memcpy(&pair, from, sizeof(pair));
    return pair;
}

static void kernel_scale_samples(const struct lines *lines, const struct taps *taps, int count)
{
    const struct lines l = *lines;
    uint8_t *to = l.to;
    for (const struct taps *tap = taps; tap < taps + count; tap++, to += TAP_COUNT) {
        __m128i weights = widen(load_half(tap->weights), 0);
        size_t at[TAP_COUNT];
#pragma GCC unroll 8
        for (int i = 0; i < TAP_COUNT; i++)
            at[i] = tap->offsets[i];
        const uint8_t *from = l.from + (tap->first - l.origin);
        for (size_t row = 0; row < TILE_HEIGHT; row++, from += SOURCE_LINE) {
            __m128i pairs =
                _mm_setr_epi16(pair_at(from + at[0]), pair_at(from + at[1]), pair_at(from + at[2]),
                               pair_at(from + at[3]), pair_at(from + at[4]), pair_at(from + at[5]),
                               pair_at(from + at[6]), pair_at(from + at[7]));
            __m128i scaled =
                lerp(_mm_and_si128(pairs, splat(255)), _mm_srli_epi16(pairs, 8), weights);
            _mm_storel_epi64((void *)(to + row * SCALED_LINE), _mm_packus_epi16(scaled, scaled));
        }
    }
}

ALWAYS_INLINE __m128i scale_two_pixels(const uint8_t *from, const uint8_t offsets[2],
                                       __m128i weights)
{
    __m128i pixels = _mm_unpacklo_epi32(load_half(from + (size_t)offsets[0] * 4),
                                        load_half(from + (size_t)offsets[1] * 4));
    return lerp(widen(pixels, 0), widen(pixels, 1), weights);
}

static void scale_row(const uint8_t *from, const struct taps *taps, int count, uint8_t *to,
                      bool stream)
{
    int origin = taps->first;
    for (const struct taps *tap = taps; tap < taps + count; tap++) {
        const uint8_t *first = from + (size_t)(tap->first - origin) * 4;
        __m128i weights = widen(load_half(tap->weights), 0);
#pragma GCC unroll 2
        for (int i = 0; i < TAP_COUNT; i += 4, to += sizeof(__m128i)) {
            __m128i twice =
                i ? _mm_unpackhi_epi16(weights, weights) : _mm_unpacklo_epi16(weights, weights);
            __m128i low =
                scale_two_pixels(first, &tap->offsets[i], _mm_unpacklo_epi32(twice, twice));
            __m128i high =
                scale_two_pixels(first, &tap->offsets[i + 2], _mm_unpackhi_epi32(twice, twice));
            store(to, _mm_packus_epi16(low, high), stream);
        }
    }
}

static void kernel_scale_pixels(const uint8_t *from, const struct taps *taps, int count,
                                const struct tile_target *to, const struct samples *source)
{
    (void)source;
    for (size_t row = 0; row < TILE_HEIGHT; row++)
        scale_row(from + row * PIXEL_LINE, taps, count, to->bytes + row * to->pitch, to->stream);
}

/* yuv_term() of the low or the high eight bytes. */
ALWAYS_INLINE __m128i term(__m128i bytes, int half, int factor)
{
    return _mm_mulhi_epu16(half ? _mm_unpackhi_epi8(splat(0), bytes)
                                : _mm_unpacklo_epi8(splat(0), bytes),
                           splat(factor));
}

/* One channel of sixteen pixels. */
ALWAYS_INLINE __m128i channel(const __m128i luma[2], __m128i chroma)
{
    __m128i low = _mm_add_epi16(luma[0], _mm_unpacklo_epi16(chroma, chroma));
    __m128i high = _mm_add_epi16(luma[1], _mm_unpackhi_epi16(chroma, chroma));
    return _mm_packus_epi16(_mm_srai_epi16(low, YUV_FRACTION_BITS),
                            _mm_srai_epi16(high, YUV_FRACTION_BITS));
}

ALWAYS_INLINE void store_pixels(uint8_t *to, __m128i blue_green, __m128i red_alpha, bool stream)
{
    store(to, _mm_unpacklo_epi16(blue_green, red_alpha), stream);
    store(to + 16, _mm_unpackhi_epi16(blue_green, red_alpha), stream);
}

ALWAYS_INLINE void convert_tile(const struct yuv_factors *f, const struct samples *y,
                                const uint8_t *u_row, const uint8_t *v_row,
                                const struct tile_target *to)
{
    __m128i u = load_half(u_row), v = load_half(v_row);
    __m128i to_red = _mm_add_epi16(splat(f->red_bias), term(v, 0, f->red_v));
    __m128i to_green = _mm_sub_epi16(_mm_sub_epi16(splat(f->green_bias), term(u, 0, f->green_u)),
                                     term(v, 0, f->green_v));
    __m128i to_blue = _mm_add_epi16(splat(f->blue_bias), term(u, 0, f->blue_u));
#pragma GCC unroll 2
    for (size_t row = 0; row < 2; row++) {
        __m128i samples = load(y->bytes + row * y->stride);
        const __m128i luma[] = {term(samples, 0, f->luma), term(samples, 1, f->luma)};
        __m128i red = channel(luma, to_red), green = channel(luma, to_green);
        __m128i blue = channel(luma, to_blue), alpha = splat(-1);
        uint8_t *bytes = to->bytes + row * to->pitch;
        store_pixels(bytes, _mm_unpacklo_epi8(blue, green), _mm_unpacklo_epi8(red, alpha),
                     to->stream);
        store_pixels(bytes + 32, _mm_unpackhi_epi8(blue, green), _mm_unpackhi_epi8(red, alpha),
                     to->stream);
    }
}

#include "kernel_video_loop.h"

const struct video_kernels video_kernels_sse2 = {VIDEO_KERNELS, kernel_over_sse2};
