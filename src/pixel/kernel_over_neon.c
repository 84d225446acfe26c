/* kernel_over.h in NEON, for AArch64 and ARMv7. */
#include <arm_neon.h>

#include "kernel_lerp_neon.h"
#include "kernel_over.h"

struct band {
    uint8x16_t pixels, transparency;
    uint8x8_t channels[3];
};

ALWAYS_INLINE struct band band_of(uint32_t color)
{
    return (struct band){
        vreinterpretq_u8_u32(vdupq_n_u32(color)),
        vdupq_n_u8(255 - (color >> 24)),
        {vdup_n_u8(color & 255), vdup_n_u8(color >> 8 & 255), vdup_n_u8(color >> 16 & 255)},
    };
}

/* Adding a 256th of the product turns the rounding shift into a division by 255. */
ALWAYS_INLINE uint8x8_t scale(uint8x8_t bytes, uint8x8_t factor)
{
    uint16x8_t product = vmull_u8(bytes, factor);
    return vrshrn_n_u16(vrsraq_n_u16(product, product, 8), 8);
}

ALWAYS_INLINE uint8x16_t scale_wide(uint8x16_t bytes, uint8x16_t factor)
{
    uint8x8_t low = scale(vget_low_u8(bytes), vget_low_u8(factor));
#ifdef __aarch64__
    uint16x8_t product = vmull_high_u8(bytes, factor);
    return vrshrn_high_n_u16(low, vrsraq_n_u16(product, product, 8), 8);
#else
    return vcombine_u8(low, scale(vget_high_u8(bytes), vget_high_u8(factor)));
#endif
}

/* All loads come first, so that an in-order core has other work while a product waits. */
ALWAYS_INLINE void band_row(const struct band *band, const uint8_t *below, uint8_t *to, bool stream)
{
    (void)stream;
    uint8x16_t pixels[4], opaque = vreinterpretq_u8_u32(vdupq_n_u32(0xff000000U));
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        pixels[i] = vld1q_u8(below + i * 16);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        /* With 255 as the band's alpha, the saturating sum is opaque. */
        pixels[i] = band ? vqaddq_u8(vorrq_u8(band->pixels, opaque),
                                     scale_wide(pixels[i], band->transparency))
                         : vorrq_u8(pixels[i], opaque);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        vst1q_u8(to + i * 16, pixels[i]);
}

ALWAYS_INLINE void copy_row(const uint8_t *from, uint8_t *to, bool stream)
{
    band_row(NULL, from, to, stream);
}

#ifdef __aarch64__
ALWAYS_INLINE void over_row(const struct band *band, const uint8_t *above, const uint8_t *below,
                            uint8_t *to, bool stream)
{
    (void)stream;
    uint8x16x4_t pixels = vld4q_u8(below), top = vld4q_u8(above);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        uint8x16_t rest = pixels.val[i];
        if (band)
            rest = vaddq_u8(vcombine_u8(band->channels[i], band->channels[i]),
                            scale_wide(rest, band->transparency));
        pixels.val[i] = vqaddq_u8(top.val[i], scale_wide(rest, vmvnq_u8(top.val[3])));
    }
    pixels.val[3] = vdupq_n_u8(255);
    vst4q_u8(to, pixels);
}
#else
/* ARMv7 has registers for half a row at a time. */
ALWAYS_INLINE void over_row(const struct band *band, const uint8_t *above, const uint8_t *below,
                            uint8_t *to, bool stream)
{
    (void)stream;
#pragma GCC unroll 2
    for (size_t at = 0; at < 64; at += 32) {
        uint8x8x4_t pixels = vld4_u8(below + at), top = vld4_u8(above + at);
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            uint8x8_t rest = pixels.val[i];
            if (band)
                rest = vadd_u8(band->channels[i], scale(rest, vget_low_u8(band->transparency)));
            pixels.val[i] = vqadd_u8(top.val[i], scale(rest, vmvn_u8(top.val[3])));
        }
        pixels.val[3] = vdup_n_u8(255);
        vst4_u8(to + at, pixels);
    }
}
#endif

ALWAYS_INLINE void mix_row(const uint8_t *a, const uint8_t *b, unsigned weight, uint8_t *to)
{
    uint8x16_t weights = vdupq_n_u8(weight), rest = vdupq_n_u8(LERP_ONE - weight), mixed[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        mixed[i] = lerp_wide(vld1q_u8(a + i * 16), vld1q_u8(b + i * 16), rest, weights);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        vst1q_u8(to + i * 16, mixed[i]);
}

#include "kernel_over_loop.h"

void kernel_over_neon(const struct over_job *job)
{
    over_rows(job);
}
