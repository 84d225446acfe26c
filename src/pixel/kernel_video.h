/*
 * The inner loops for video, and their arithmetic. The functions here are the specification: every
 * kernel gives their results bit for bit.
 */
#pragma once

#include "pixel/video.h"
#include "tile.h"
#include "util/base.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define LERP_BITS 6
#define LERP_ONE (1 << LERP_BITS)

/* `weight` is that of `b`, and is below LERP_ONE. */
static inline uint8_t sample_lerp(unsigned a, unsigned b, unsigned weight)
{
    return (a * (LERP_ONE - weight) + b * weight + LERP_ONE / 2) >> LERP_BITS;
}

#define TAP_COUNT 8

/*
 * How eight neighbouring samples of a scaled row are made: each from the source's sample at
 * `first + offsets[i]` and the one after it. VIDEO_MAX_REDUCTION keeps all of those among the
 * sixteen from `first`, so that one load and one shuffle fetch them.
 */
struct taps {
    uint8_t offsets[TAP_COUNT], weights[TAP_COUNT];
    int32_t first;
};

/* A channel is summed with this many bits of fraction, which keeps it within 16 signed bits. */
#define YUV_FRACTION_BITS 5

/* The matrix. The biases take off the black level and the chroma's middle, and round the sum. */
struct yuv_factors {
    int16_t luma, red_v, green_u, green_v, blue_u;
    int16_t red_bias, green_bias, blue_bias;
};

static inline int yuv_term(int sample, int factor)
{
    return sample * factor >> 8;
}

static inline uint32_t yuv_channel(int sum)
{
    return CLAMP_TO(sum >> YUV_FRACTION_BITS, 0, 255);
}

static inline uint32_t yuv_pixel(const struct yuv_factors *f, int y, int u, int v)
{
    int luma = yuv_term(y, f->luma);
    int red = f->red_bias + yuv_term(v, f->red_v);
    int green = f->green_bias - yuv_term(u, f->green_u) - yuv_term(v, f->green_v);
    int blue = f->blue_bias + yuv_term(u, f->blue_u);
    return 0xff000000U | yuv_channel(luma + red) << 16 | yuv_channel(luma + green) << 8 |
           yuv_channel(luma + blue);
}

/* The rows of one plane. */
struct samples {
    const uint8_t *bytes;
    size_t stride;
    size_t ahead; /* prefetch this many bytes further on, which may be outside the plane */
};

static inline void prefetch_ahead(const uint8_t *bytes, size_t ahead)
{
    /* As a number, since a pointer may not leave its array. */
    __builtin_prefetch((const void *)((uintptr_t)bytes + ahead)); /* NOLINT(*-no-int-to-ptr) */
}

/* The same, but into the second-level cache. */
static inline void prefetch_far_ahead(const uint8_t *bytes, size_t ahead)
{
    /* NOLINTNEXTLINE(*-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)bytes + ahead), 0, 2);
}

/* Where whole tiles of XRGB8888 go. */
struct tile_target {
    uint8_t *bytes;
    size_t pitch;
    bool stream; /* the tiles are aligned to 64 bytes, and may go past the cache */
};

/* Four rows that are scaled alike: a tile's luma, or the two rows of each of its chroma planes. */
struct lines {
    const uint8_t *from; /* sample `origin` of the first row */
    uint8_t *to;
    int origin;
};

/* The most pixels of a row that are converted in one go, so that the scratch stays in the cache. */
#define SPAN_LIMIT 512

/* The strides of `from` and `to` in struct lines, with room for the kernels to overshoot. */
#define SOURCE_LINE (SPAN_LIMIT * VIDEO_MAX_REDUCTION + 64)
#define SCALED_LINE (SPAN_LIMIT + 64)

/* The stride, in bytes, of the lines that scale_pixels() reads. */
#define PIXEL_LINE (SOURCE_LINE * sizeof(uint32_t))

struct over_job;
typedef void over_kernel(const struct over_job *job);

/* No pointer needs any alignment, no count is 0, and no target is read. */
struct video_kernels {
    /* Between a row and the one a stride further. It may round `count` up to a multiple of 32. */
    void (*lerp_rows)(const struct samples *from, unsigned weight, uint8_t *to, int count);

    /* Scales the lines by `count` sets of taps. It may round that up to an even number. */
    void (*scale_samples)(const struct lines *lines, const struct taps *taps, int count);

    /*
     * The same for TILE_HEIGHT lines of pixels, which start at `taps->first`. `count` is even.
     * `source` is the image that the lines were made from, at that column, and is only prefetched.
     */
    void (*scale_pixels)(const uint8_t *from, const struct taps *taps, int count,
                         const struct tile_target *to, const struct samples *source);

    /* Converts `width` pixels of whole tiles. Each chroma sample serves two by two pixels. */
    void (*convert)(const struct yuv_factors *factors, const struct samples planes[3],
                    const struct tile_target *to, int width);

    over_kernel *over; /* see kernel_over.h */
};

extern const struct video_kernels video_kernels_c, video_kernels_sse2, video_kernels_avx2,
    video_kernels_neon;
