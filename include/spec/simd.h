/* The instruction sets that the blender has kernels for. */
#pragma once

enum simd { SIMD_AUTO, SIMD_NONE, SIMD_SSE2, SIMD_AVX2, SIMD_NEON };

static inline const char *simd_name(enum simd simd)
{
    static const char *const names[] = {"auto", "none", "sse2", "avx2", "neon"};
    return names[simd];
}
