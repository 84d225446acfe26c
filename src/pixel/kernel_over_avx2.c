/* kernel_over.h in AVX2. */
#include <immintrin.h>

typedef __m256i vector;
#define LANES(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256

#include "kernel_over_x86.h"

void kernel_over_avx2(const struct over_job *job)
{
    over_rows(job);
}
