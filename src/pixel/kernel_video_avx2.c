/* kernel_video.h in AVX2. */
#include "kernel_video.h"

#include <immintrin.h>

/* Unpacks and packs stay within 128-bit lanes; swapping the middle quarters makes up for it. */
#define SWAP_MIDDLE 0xd8

ALWAYS_INLINE __m256i splat(int value)
{
    return _mm256_set1_epi16((short)value);
}

ALWAYS_INLINE __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

ALWAYS_INLINE void store(uint8_t *to, __m256i pixels, bool stream)
{
    if (stream)
        _mm256_stream_si256((void *)to, pixels);
    else
        _mm256_storeu_si256((void *)to, pixels);
}

ALWAYS_INLINE __m256i load_lanes(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

/* sample_lerp() of each two bytes, whose weights are the two bytes at the same place. */
ALWAYS_INLINE __m256i lerp_pairs(__m256i samples, __m256i weights)
{
    return _mm256_mulhrs_epi16(_mm256_maddubs_epi16(samples, weights),
                               splat(1 << (15 - LERP_BITS)));
}

static void kernel_lerp_rows(const struct samples *from, unsigned weight, uint8_t *to, int count)
{
    const struct samples rows = *from;
    __m256i weights = splat((int)(weight << 8 | (LERP_ONE - weight)));
    for (int x = 0; x < count; x += 32) {
        const uint8_t *upper = rows.bytes + x, *lower = upper + rows.stride;
        prefetch_ahead(upper, rows.ahead);
        prefetch_ahead(lower, rows.ahead);
        __m256i a = load(upper), b = load(lower);
        _mm256_storeu_si256((void *)(to + x),
                            _mm256_packus_epi16(lerp_pairs(_mm256_unpacklo_epi8(a, b), weights),
                                                lerp_pairs(_mm256_unpackhi_epi8(a, b), weights)));
    }
}

/* Two sets of taps, one in each lane: the offsets in its low half, the weights in its high one. */
ALWAYS_INLINE __m256i load_taps(const struct taps *taps)
{
    return load_lanes(taps, taps + 1);
}

ALWAYS_INLINE __m256i weight_pairs(__m256i taps)
{
    return _mm256_unpackhi_epi8(_mm256_sub_epi8(_mm256_set1_epi8(LERP_ONE), taps), taps);
}

static void kernel_scale_samples(const struct lines *lines, const struct taps *taps, int count)
{
    const struct lines l = *lines;
    uint8_t *to = l.to;
    for (const struct taps *tap = taps; tap < taps + count; tap += 2, to += TILE_WIDTH) {
        __m256i both = load_taps(tap), weights = weight_pairs(both);
        __m256i offsets = _mm256_add_epi8(_mm256_unpacklo_epi8(both, both), splat(0x0100));
        const uint8_t *low = l.from + (tap[0].first - l.origin);
        const uint8_t *high = l.from + (tap[1].first - l.origin);
#pragma GCC unroll 2
        for (size_t row = 0; row < TILE_HEIGHT; row += 2) {
            __m256i upper = load_lanes(low + row * SOURCE_LINE, high + row * SOURCE_LINE);
            __m256i lower =
                load_lanes(low + (row + 1) * SOURCE_LINE, high + (row + 1) * SOURCE_LINE);
            __m256i rows = _mm256_permute4x64_epi64(
                _mm256_packus_epi16(lerp_pairs(_mm256_shuffle_epi8(upper, offsets), weights),
                                    lerp_pairs(_mm256_shuffle_epi8(lower, offsets), weights)),
                SWAP_MIDDLE);
            _mm_storeu_si128((void *)(to + row * SCALED_LINE), _mm256_castsi256_si128(rows));
            _mm_storeu_si128((void *)(to + (row + 1) * SCALED_LINE),
                             _mm256_extracti128_si256(rows, 1));
        }
    }
}

/*
 * One set of taps, made ready for pixels. A lane makes two neighbouring pixels from the four that
 * it loads. The first vector has pixels 0, 1, 4 and 5 and the second the rest, as the pack needs.
 */
struct pixel_taps {
    const uint8_t *from[TAP_COUNT / 2];
    __m256i shuffles[2], weights[2];
};

/* Gives each pixel's eight bytes of a vector the value `first` for pixel 0, and `step` more each.
 */
ALWAYS_INLINE __m256i for_each_pixel(int vector, uint64_t first, uint64_t step)
{
    first += step * 2 * vector;
    return _mm256_setr_epi64x((int64_t)first, (int64_t)(first + step), (int64_t)(first + 4 * step),
                              (int64_t)(first + 5 * step));
}

ALWAYS_INLINE struct pixel_taps pixel_taps_of(const struct taps *tap, const uint8_t *first)
{
    struct pixel_taps made;
#pragma GCC unroll 4
    for (size_t i = 0; i < TAP_COUNT / 2; i++)
        made.from[i] = first + (size_t)tap->offsets[2 * i] * 4;
    __m256i both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)tap));
    /* How many bytes after the first pixel of its lane each pixel's source lies. */
    __m256i evens = _mm256_shuffle_epi8(both, _mm256_set1_epi64x(0x0606040402020000));
    __m256i gaps = _mm256_slli_epi16(_mm256_sub_epi8(both, evens), 2);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        made.shuffles[i] =
            _mm256_add_epi8(_mm256_shuffle_epi8(gaps, for_each_pixel(i, 0, 0x0101010101010101)),
                            _mm256_set1_epi64x(0x0703060205010400));
        made.weights[i] = _mm256_shuffle_epi8(
            weight_pairs(both), for_each_pixel(i, 0x0100010001000100, 0x0202020202020202));
    }
    return made;
}

ALWAYS_INLINE __m256i scale_four_pixels(const struct pixel_taps *taps, size_t line, int vector)
{
    __m256i pixels = load_lanes(taps->from[vector] + line, taps->from[vector + 2] + line);
    return lerp_pairs(_mm256_shuffle_epi8(pixels, taps->shuffles[vector]), taps->weights[vector]);
}

ALWAYS_INLINE __m256i scale_eight_pixels(const struct pixel_taps *taps, size_t line)
{
    return _mm256_packus_epi16(scale_four_pixels(taps, line, 0), scale_four_pixels(taps, line, 1));
}

/* A tile at a time, so that each row's stores fill a cache line. */
ALWAYS_INLINE void scale_tiles(const uint8_t *from, const struct taps *taps, int count,
                               struct tile_target to, struct samples source)
{
    int origin = taps->first;
    for (const struct taps *tap = taps; tap < taps + count; tap += 2, to.bytes += 64) {
        size_t along = (size_t)(tap[0].first - origin) * 4;
        struct pixel_taps left = pixel_taps_of(tap, from + along);
        struct pixel_taps right =
            pixel_taps_of(tap + 1, from + (size_t)(tap[1].first - origin) * 4);
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++) {
            /* Memory would be idle during this pass, and lerp_rows() would then wait for it. */
            prefetch_far_ahead(source.bytes, source.ahead + row * source.stride + along);
            __m256i low = scale_eight_pixels(&left, row * PIXEL_LINE);
            __m256i high = scale_eight_pixels(&right, row * PIXEL_LINE);
            store(to.bytes + row * to.pitch, low, to.stream);
            store(to.bytes + row * to.pitch + 32, high, to.stream);
        }
    }
}

static void kernel_scale_pixels(const uint8_t *from, const struct taps *taps, int count,
                                const struct tile_target *to, const struct samples *source)
{
    if (to->stream)
        scale_tiles(from, taps, count, (struct tile_target){to->bytes, to->pitch, true}, *source);
    else
        scale_tiles(from, taps, count, (struct tile_target){to->bytes, to->pitch, false}, *source);
}

/*
 * A tile's samples, each in the high byte of its lane, where one sample serves `1 << shift` pixels.
 * The order is pixels 0-3, 8-11, 4-7 and 12-15, which the unpacks in convert_row() put right.
 */
ALWAYS_INLINE __m256i spread(__m256i samples, int shift)
{
#define AT(pixel) (short)((pixel) >> shift << 8 | 0x80)
    return _mm256_shuffle_epi8(samples, _mm256_setr_epi16(AT(0), AT(1), AT(2), AT(3), AT(8), AT(9),
                                                          AT(10), AT(11), AT(4), AT(5), AT(6),
                                                          AT(7), AT(12), AT(13), AT(14), AT(15)));
#undef AT
}

ALWAYS_INLINE __m256i load_chroma(const uint8_t *from)
{
    return spread(_mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)from)), 1);
}

ALWAYS_INLINE __m256i term(__m256i samples, int factor)
{
    return _mm256_mulhi_epu16(samples, splat(factor));
}

ALWAYS_INLINE __m256i channel(__m256i luma, __m256i chroma)
{
    return _mm256_srai_epi16(_mm256_add_epi16(luma, chroma), YUV_FRACTION_BITS);
}

struct chroma {
    __m256i red, green, blue;
};

ALWAYS_INLINE void convert_row(const struct yuv_factors *f, const struct chroma *chroma,
                               const uint8_t *y, uint8_t *to, bool stream)
{
    __m256i luma =
        term(spread(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)y)), 0), f->luma);
    __m256i blue_red = _mm256_packus_epi16(channel(luma, chroma->blue), channel(luma, chroma->red));
    __m256i green_alpha = _mm256_packus_epi16(channel(luma, chroma->green), splat(255));
    __m256i blue_green = _mm256_unpacklo_epi8(blue_red, green_alpha);
    __m256i red_alpha = _mm256_unpackhi_epi8(blue_red, green_alpha);
    store(to, _mm256_unpacklo_epi16(blue_green, red_alpha), stream);
    store(to + 32, _mm256_unpackhi_epi16(blue_green, red_alpha), stream);
}

ALWAYS_INLINE void convert_tile(const struct yuv_factors *f, const struct samples *y,
                                const uint8_t *u_row, const uint8_t *v_row,
                                const struct tile_target *to)
{
    __m256i u = load_chroma(u_row), v = load_chroma(v_row);
    struct chroma chroma = {
        _mm256_add_epi16(splat(f->red_bias), term(v, f->red_v)),
        _mm256_sub_epi16(_mm256_sub_epi16(splat(f->green_bias), term(u, f->green_u)),
                         term(v, f->green_v)),
        _mm256_add_epi16(splat(f->blue_bias), term(u, f->blue_u)),
    };
    convert_row(f, &chroma, y->bytes, to->bytes, to->stream);
    convert_row(f, &chroma, y->bytes + y->stride, to->bytes + to->pitch, to->stream);
}

#include "kernel_video_loop.h"

const struct video_kernels video_kernels_avx2 = {VIDEO_KERNELS, kernel_over_avx2};
