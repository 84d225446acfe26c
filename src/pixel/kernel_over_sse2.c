/* kernel_over.h in SSE2. */
#include <emmintrin.h>

#include "kernel_over.h"

typedef __m128i vector;
#define LANES(name) _mm_##name
#define BITS(name) _mm_##name##_si128

ALWAYS_INLINE vector lerp_pairs(vector pairs, unsigned weight)
{
    vector a = _mm_and_si128(pairs, _mm_set1_epi16(255)), b = _mm_srli_epi16(pairs, 8);
    vector step = _mm_mullo_epi16(_mm_sub_epi16(b, a), _mm_set1_epi16((short)weight));
    return _mm_add_epi16(
        a, _mm_srai_epi16(_mm_add_epi16(step, _mm_set1_epi16(LERP_ONE / 2)), LERP_BITS));
}

#include "kernel_over_x86.h"

void kernel_over_sse2(const struct over_job *job)
{
    over_rows(job);
}
