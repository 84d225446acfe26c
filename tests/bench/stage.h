/* What the contenders of the frame benchmark draw from and into. */
#pragma once

#include "pixel/renderer.h"

#define FRAMES 60
#define SOFTNESS 0.1

struct stage {
    struct size size;
    struct picture slides[2];
    struct frame buffers[2];
    uint8_t *alpha; /* pixman's a8 mask */
};

/* Each draws frame `number` of a transition into `stage->buffers[number % 2]`. */
void peer_memcpy(const struct stage *stage, const struct blend *blend, int number);
void peer_pixman(const struct stage *stage, const struct blend *blend, int number);
void peer_libyuv(const struct stage *stage, const struct blend *blend, int number);

static inline size_t alpha_stride(struct size size)
{
    return ((size_t)size.width + 3) & ~(size_t)3;
}
