/* Memory that is drawn into and never read: on a Pi it is uncached. */
#pragma once

#include "pixel/frame.h"

struct pixel_channel {
    uint8_t shift, bits;
};

/* Little-endian pixels of 2, 3 or 4 bytes. Bits that no channel uses are undefined. */
struct pixel_format {
    uint8_t bytes;
    struct pixel_channel red, green, blue;
};

#define FORMAT_XRGB8888 ((struct pixel_format){4, {16, 8}, {8, 8}, {0, 8}})
#define FORMAT_RGB565 ((struct pixel_format){2, {11, 5}, {5, 6}, {0, 5}})

struct surface {
    uint8_t *bytes;
    struct size size;
    size_t pitch; /* in bytes */
    struct pixel_format format;
};

static inline struct surface surface_of(const struct frame *frame)
{
    return (struct surface){(uint8_t *)frame->pixels, frame->size, frame->stride * 4,
                            FORMAT_XRGB8888};
}

#define DAMAGE_LIMIT 64

/* Covers every pixel in which a frame differs from the one before it. */
struct damage {
    int count;
    struct rect rects[DAMAGE_LIMIT];
};
