/*
 * kernel_video.h in NEON, for AArch64 and ARMv7. The Cortex-A53 runs instructions strictly in
 * order, so each loop works on several vectors at once, and has other work while a product waits.
 */
#include "kernel_video.h"

#include <arm_neon.h>

#include "kernel_lerp_neon.h"

static void kernel_lerp_rows(const struct samples *from, unsigned weight, uint8_t *to, int count)
{
    const struct samples rows = *from;
    uint8x16_t weights = vdupq_n_u8(weight), rest = vdupq_n_u8(LERP_ONE - weight);
    const uint8_t *upper = rows.bytes, *lower = upper + rows.stride;
    for (const uint8_t *end = to + count; to < end; to += 32, upper += 32, lower += 32) {
        prefetch_ahead(upper, rows.ahead);
        prefetch_ahead(lower, rows.ahead);
        uint8x16_t low = lerp_wide(vld1q_u8(upper), vld1q_u8(lower), rest, weights);
        uint8x16_t high = lerp_wide(vld1q_u8(upper + 16), vld1q_u8(lower + 16), rest, weights);
        vst1q_u8(to, low);
        vst1q_u8(to + 16, high);
    }
}

/* Eight samples by one set of taps. The low halves are for the left samples of their pairs. */
ALWAYS_INLINE uint8x8_t scale_eight(const uint8_t *from, uint8x16_t offsets, uint8x16_t weights)
{
#ifdef __aarch64__
    uint8x16_t picked = vqtbl1q_u8(vld1q_u8(from), offsets);
    uint16x8_t left = vmull_u8(vget_low_u8(picked), vget_low_u8(weights));
    return vrshrn_n_u16(vmlal_high_u8(left, picked, weights), LERP_BITS);
#else
    uint8x16_t bytes = vld1q_u8(from);
    uint8x8x2_t window = {{vget_low_u8(bytes), vget_high_u8(bytes)}};
    return lerp(vtbl2_u8(window, vget_low_u8(offsets)), vtbl2_u8(window, vget_high_u8(offsets)),
                vget_low_u8(weights), vget_high_u8(weights));
#endif
}

static void kernel_scale_samples(const struct lines *lines, const struct taps *taps, int count)
{
    const struct lines l = *lines;
    uint8_t *to = l.to;
    for (const struct taps *tap = taps; tap < taps + count; tap++, to += TAP_COUNT) {
        uint8x8_t left = vld1_u8(tap->offsets), right_weights = vld1_u8(tap->weights);
        uint8x16_t offsets = vcombine_u8(left, vadd_u8(left, vdup_n_u8(1)));
        uint8x16_t weights =
            vcombine_u8(vsub_u8(vdup_n_u8(LERP_ONE), right_weights), right_weights);
        const uint8_t *from = l.from + (tap->first - l.origin);
        uint8x8_t rows[TILE_HEIGHT];
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++)
            rows[row] = scale_eight(from + row * SOURCE_LINE, offsets, weights);
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++)
            vst1_u8(to + row * SCALED_LINE, rows[row]);
    }
}

/* A pixel and the one after it, from each of two places. */
ALWAYS_INLINE uint32x4_t load_pixel_pairs(const uint8_t *low, const uint8_t *high)
{
    return vreinterpretq_u32_u8(vcombine_u8(vld1_u8(low), vld1_u8(high)));
}

/* Four pixels at a time, in all the lines, which share their offsets and weights. */
static void kernel_scale_pixels(const uint8_t *from, const struct taps *taps, int count,
                                const struct tile_target *to, const struct samples *source)
{
    (void)source;
    const struct tile_target target = *to;
    int origin = taps->first;
    for (size_t x = 0; x < (size_t)count * TAP_COUNT; x += 4) {
        const struct taps *tap = &taps[x / TAP_COUNT];
        const uint8_t *offsets = tap->offsets + x % TAP_COUNT;
        const uint8_t *first = from + (size_t)(tap->first - origin) * 4;
        const uint8_t *at[] = {first + (size_t)offsets[0] * 4, first + (size_t)offsets[1] * 4,
                               first + (size_t)offsets[2] * 4, first + (size_t)offsets[3] * 4};
        /* Each of the four weights, for all the bytes of its pixel. */
        uint8x8_t own = vld1_u8(tap->weights + x % TAP_COUNT);
        uint8x8_t twice = vzip_u8(own, own).val[0];
        uint8x16_t wide = vcombine_u8(twice, twice);
        uint8x16_t weights = vzipq_u8(wide, wide).val[0];
        uint8x16_t rest = vsubq_u8(vdupq_n_u8(LERP_ONE), weights), rows[TILE_HEIGHT];
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++) {
            size_t line = row * PIXEL_LINE;
            uint32x4x2_t sides = vuzpq_u32(load_pixel_pairs(at[0] + line, at[1] + line),
                                           load_pixel_pairs(at[2] + line, at[3] + line));
            rows[row] = lerp_wide(vreinterpretq_u8_u32(sides.val[0]),
                                  vreinterpretq_u8_u32(sides.val[1]), rest, weights);
        }
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++)
            vst1q_u8(target.bytes + row * target.pitch + x * 4, rows[row]);
    }
}

#ifdef __aarch64__
#include "kernel_video_neon64.h"
#else
/* Eight samples, shifted so that the doubling high product with a factor is yuv_term(). */
ALWAYS_INLINE int16x8_t load_samples(const uint8_t *from)
{
    return vreinterpretq_s16_u16(vshll_n_u8(vld1_u8(from), 7));
}

ALWAYS_INLINE uint8x8_t channel(int16x8_t luma, int16x8_t chroma)
{
    return vqshrun_n_s16(vaddq_s16(luma, chroma), YUV_FRACTION_BITS);
}

ALWAYS_INLINE void convert_tile(const struct yuv_factors *f, const struct samples *y,
                                const uint8_t *u_row, const uint8_t *v_row,
                                const struct tile_target *to)
{
    int16x4_t factors = {f->red_v, f->green_u, f->green_v, f->blue_u};
    int16x8_t u = load_samples(u_row), v = load_samples(v_row);
    int16x8_t red = vaddq_s16(vdupq_n_s16(f->red_bias), vqdmulhq_lane_s16(v, factors, 0));
    int16x8_t green =
        vsubq_s16(vsubq_s16(vdupq_n_s16(f->green_bias), vqdmulhq_lane_s16(u, factors, 1)),
                  vqdmulhq_lane_s16(v, factors, 2));
    int16x8_t blue = vaddq_s16(vdupq_n_s16(f->blue_bias), vqdmulhq_lane_s16(u, factors, 3));
    int16x8x2_t reds = vzipq_s16(red, red), greens = vzipq_s16(green, green);
    int16x8x2_t blues = vzipq_s16(blue, blue);
    /* Half of a tile's row at a time, or the pixels would go through the stack. */
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        size_t row = i / 2, half = i % 2;
        int16x8_t luma =
            vqdmulhq_n_s16(load_samples(y->bytes + row * y->stride + half * 8), f->luma);
        uint8x8x4_t pixels = {{channel(luma, blues.val[half]), channel(luma, greens.val[half]),
                               channel(luma, reds.val[half]), vdup_n_u8(255)}};
        vst4_u8(to->bytes + row * to->pitch + half * 32, pixels);
    }
}
#endif

#include "kernel_video_loop.h"

const struct video_kernels video_kernels_neon = {VIDEO_KERNELS, kernel_over_neon};
