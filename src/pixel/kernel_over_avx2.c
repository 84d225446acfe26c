/* kernel_over.h in AVX2. */
#include <immintrin.h>

#include "kernel_over.h"

typedef __m256i vector;
#define LANES(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256

ALWAYS_INLINE vector lerp_pairs(vector pairs, unsigned weight)
{
    vector weights = _mm256_set1_epi16((short)(weight << 8 | (LERP_ONE - weight)));
    return _mm256_mulhrs_epi16(_mm256_maddubs_epi16(pairs, weights),
                               _mm256_set1_epi16(1 << (15 - LERP_BITS)));
}

#include "kernel_over_x86.h"

void kernel_over_avx2(const struct over_job *job)
{
    over_rows(job);
}
