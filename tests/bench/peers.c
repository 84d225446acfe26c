#include "stage.h"

#include <libyuv/planar_functions.h>
#include <math.h>
#include <pixman.h>
#include <string.h>

void peer_memcpy(const struct stage *stage, const struct blend *blend, int number)
{
    memcpy(stage->buffers[number % 2].pixels, blend->after.frame.pixels,
           (size_t)stage->size.width * stage->size.height * sizeof(uint32_t));
}

/* Through a table that fits the first-level cache, which is the quickest way in plain C. */
static void fill_alpha(const struct stage *stage, const struct blend *blend)
{
    uint8_t weights[4096];
    for (int i = 0; i < 4096; i++) {
        double u = CLAMP_TO((blend->progress * (1 + SOFTNESS) - i / 4095.0) / SOFTNESS, 0, 1);
        weights[i] = (uint8_t)lround(255 * u * u * (3 - 2 * u));
    }
    struct size size = stage->size;
    for (int y = 0; y < size.height; y++) {
        const uint16_t *values = plane_row(&blend->mask.plane, y);
        uint8_t *alpha = stage->alpha + y * alpha_stride(size);
        for (int x = 0; x < size.width; x++)
            alpha[x] = weights[values[x] >> 4];
    }
}

static pixman_image_t *image_of(const struct frame *frame)
{
    return pixman_image_create_bits(PIXMAN_x8r8g8b8, frame->size.width, frame->size.height,
                                    frame->pixels, (int)frame->stride * 4);
}

void peer_pixman(const struct stage *stage, const struct blend *blend, int number)
{
    int width = stage->size.width, height = stage->size.height;
    fill_alpha(stage, blend);
    pixman_image_t *before = image_of(&blend->before.frame), *after = image_of(&blend->after.frame);
    pixman_image_t *to = image_of(&stage->buffers[number % 2]);
    pixman_image_t *alpha = pixman_image_create_bits(
        PIXMAN_a8, width, height, (uint32_t *)stage->alpha, (int)alpha_stride(stage->size));
    pixman_image_composite32(PIXMAN_OP_SRC, before, NULL, to, 0, 0, 0, 0, 0, 0, width, height);
    pixman_image_composite32(PIXMAN_OP_OVER, after, alpha, to, 0, 0, 0, 0, 0, 0, width, height);
    pixman_image_unref(before);
    pixman_image_unref(after);
    pixman_image_unref(alpha);
    pixman_image_unref(to);
}

void peer_libyuv(const struct stage *stage, const struct blend *blend, int number)
{
    int pitch = stage->size.width * 4;
    ARGBInterpolate((const uint8_t *)blend->before.frame.pixels, pitch,
                    (const uint8_t *)blend->after.frame.pixels, pitch,
                    (uint8_t *)stage->buffers[number % 2].pixels, pitch, stage->size.width,
                    stage->size.height, (int)lround(blend->progress * 255));
}
