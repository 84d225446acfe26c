/* The reference kernels for video, which run on any CPU. */
#include "kernel_over.h"

#include <string.h>

static void kernel_lerp_rows(const struct samples *from, unsigned weight, uint8_t *to, int count)
{
    const uint8_t *upper = from->bytes, *lower = upper + from->stride;
    for (int x = 0; x < count; x++)
        to[x] = sample_lerp(upper[x], lower[x], weight);
}

static void kernel_scale_samples(const struct lines *lines, const struct taps *taps, int count)
{
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
        uint8_t *to = lines->to + row * SCALED_LINE;
        for (const struct taps *tap = taps; tap < taps + count; tap++) {
            const uint8_t *from = lines->from + row * SOURCE_LINE + (tap->first - lines->origin);
            for (int i = 0; i < TAP_COUNT; i++)
                *to++ =
                    sample_lerp(from[tap->offsets[i]], from[tap->offsets[i] + 1], tap->weights[i]);
        }
    }
}

static void kernel_scale_pixels(const uint8_t *from, const struct taps *taps, int count,
                                const struct tile_target *to, const struct samples *source)
{
    (void)source;
    for (size_t row = 0; row < TILE_HEIGHT; row++, from += PIXEL_LINE) {
        uint8_t *bytes = to->bytes + row * to->pitch;
        for (const struct taps *tap = taps; tap < taps + count; tap++) {
            const uint8_t *first = from + (size_t)(tap->first - taps->first) * 4;
            uint8_t pixels[TAP_COUNT][4];
            for (int i = 0; i < TAP_COUNT; i++) {
                const uint8_t *left = first + (size_t)tap->offsets[i] * 4;
                for (int byte = 0; byte < 4; byte++)
                    pixels[i][byte] = sample_lerp(left[byte], left[byte + 4], tap->weights[i]);
            }
            bytes = mempcpy(bytes, pixels, sizeof(pixels));
        }
    }
}

static void kernel_convert(const struct yuv_factors *factors, const struct samples planes[3],
                           const struct tile_target *to, int width)
{
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
        const uint8_t *y = planes[0].bytes + row * planes[0].stride;
        const uint8_t *u = planes[1].bytes + row / 2 * planes[1].stride;
        const uint8_t *v = planes[2].bytes + row / 2 * planes[2].stride;
        for (size_t x = 0; x < (size_t)width; x += TILE_WIDTH) {
            uint32_t tile[TILE_WIDTH];
            for (size_t i = 0; i < TILE_WIDTH; i++)
                tile[i] = yuv_pixel(factors, y[x + i], u[(x + i) / 2], v[(x + i) / 2]);
            memcpy(to->bytes + row * to->pitch + x * 4, tile, sizeof(tile));
        }
    }
}

const struct video_kernels video_kernels_c = {kernel_lerp_rows, kernel_scale_samples,
                                              kernel_scale_pixels, kernel_convert, kernel_over_c};
