/* kernel_over.h in SSE2. */
#include <emmintrin.h>

typedef __m128i vector;
#define LANES(name) _mm_##name
#define BITS(name) _mm_##name##_si128

#include "kernel_over_x86.h"

void kernel_over_sse2(const struct over_job *job)
{
    over_rows(job);
}
