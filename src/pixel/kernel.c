/* Picks the kernels at run time. Only their own files are compiled for more than the base CPU. */
#include "kernel.h"

#include <sys/auxv.h>

const struct kernels *kernels_for(enum simd simd)
{
    switch (simd) {
    case SIMD_NONE:
        return &kernels_c;
#if defined(__x86_64__) || defined(__i386__)
    case SIMD_SSE2:
        return __builtin_cpu_supports("sse2") ? &kernels_sse2 : NULL;
    case SIMD_AVX2:
        return __builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL;
#elif defined(__aarch64__)
    case SIMD_NEON:
        return &kernels_neon;
#elif defined(__ARM_PCS_VFP)
    case SIMD_NEON:
        return getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? &kernels_neon : NULL;
#endif
    default:
        return NULL;
    }
}
