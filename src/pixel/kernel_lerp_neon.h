/* Interpolation in NEON, for the kernels of video and of overlays. */
#pragma once

#include <arm_neon.h>

#include "kernel_video.h"

/* sample_lerp(); `rest` is LERP_ONE less `weights`. */
ALWAYS_INLINE uint8x8_t lerp(uint8x8_t a, uint8x8_t b, uint8x8_t rest, uint8x8_t weights)
{
    return vrshrn_n_u16(vmlal_u8(vmull_u8(a, rest), b, weights), LERP_BITS);
}

ALWAYS_INLINE uint8x16_t lerp_wide(uint8x16_t a, uint8x16_t b, uint8x16_t rest, uint8x16_t weights)
{
    uint8x8_t low = lerp(vget_low_u8(a), vget_low_u8(b), vget_low_u8(rest), vget_low_u8(weights));
#ifdef __aarch64__
    return vrshrn_high_n_u16(low, vmlal_high_u8(vmull_high_u8(a, rest), b, weights), LERP_BITS);
#else
    return vcombine_u8(
        low, lerp(vget_high_u8(a), vget_high_u8(b), vget_high_u8(rest), vget_high_u8(weights)));
#endif
}
