/* The reference kernel for kernel_over.h, which runs on any CPU. */
#include "kernel_over.h"

#include <string.h>

struct band {
    uint32_t color;
};

ALWAYS_INLINE struct band band_of(uint32_t color)
{
    return (struct band){color};
}

ALWAYS_INLINE void over_row(const struct band *band, const uint8_t *above, const uint8_t *below,
                            uint8_t *to, bool stream)
{
    (void)stream;
    uint32_t top[TILE_WIDTH], pixels[TILE_WIDTH];
    memcpy(pixels, below, sizeof(pixels));
    if (above)
        memcpy(top, above, sizeof(top));
    for (size_t x = 0; x < TILE_WIDTH; x++) {
        uint32_t pixel = pixel_over(band ? band->color : 0, pixels[x]);
        pixels[x] = above ? pixel_over(top[x], pixel) : pixel;
    }
    memcpy(to, pixels, sizeof(pixels));
}

ALWAYS_INLINE void band_row(const struct band *band, const uint8_t *below, uint8_t *to, bool stream)
{
    over_row(band, NULL, below, to, stream);
}

ALWAYS_INLINE void copy_row(const uint8_t *from, uint8_t *to, bool stream)
{
    over_row(NULL, NULL, from, to, stream);
}

ALWAYS_INLINE void mix_row(const uint8_t *a, const uint8_t *b, unsigned weight, uint8_t *to)
{
    for (size_t i = 0; i < TILE_WIDTH * sizeof(uint32_t); i++)
        to[i] = sample_lerp(a[i], b[i], weight);
}

#include "kernel_over_loop.h"

void kernel_over_c(const struct over_job *job)
{
    over_rows(job);
}
