#include "art.h"

#include <stdlib.h>

#include "spec/slide.h"

struct artwork {
    const struct style *style;
    struct palette palette;
};

static const struct artwork calm = {
    &style_calm,
    {{0x141c33, 0x18233f, 0x1d2d4c, 0x253a58, 0x314a64}, 0x6f93ad, 0x263a55, 0x141d31},
};

/* Neighbours differ in hue and in lightness, so that the edge of any transition shows. */
static const struct artwork demo[] = {
    {&style_peaks,
     {{0x1d1b4b, 0x4b2a72, 0xa03f7c, 0xf0706a, 0xffc48a}, 0xfff0c8, 0xb8567e, 0x1a1238}},
    {&style_paper, {{0x06283d, 0x0b4f6c, 0x11869a, 0x4cc3b5, 0xc9f2df}, 0xf4fff8, 0, 0x03141f}},
    {&style_dunes,
     {{0x2a6f97, 0x5a9bb8, 0xa9c9cf, 0xf3dcb8, 0xffd9a0}, 0xfff8e0, 0xf0a862, 0x8a3420}},
    {&style_aurora,
     {{0x040a1f, 0x071433, 0x0a2444, 0x0d3a52, 0x17605f}, 0x46ffb0, 0x8a4fff, 0x030912}},
    {&style_arches, {{0x5b2333, 0xa8402f, 0xdf7338, 0xf0a94b, 0x3f7f78}, 0xf8ead2, 0, 0x3a1c20}},
    {&style_lake,
     {{0x0b1d4a, 0x1f3f86, 0x5a68b4, 0xd18bb0, 0xffc6a8}, 0xfff1dc, 0x6a62a4, 0x141a42}},
    {&style_forest,
     {{0x9cc9c0, 0xbfdcc8, 0xe2ebcc, 0xf7f0cc, 0xfff3cf}, 0xfffdf0, 0x8fbca4, 0x0b2f2e}},
    {&style_discs,
     {{0xff3d81, 0xff8a3d, 0x8a3dff, 0xff5fc8, 0x3d7bff}, 0xffd9ec, 0x4a1260, 0x160a33}},
    {&style_tiles, {{0x1d3557, 0xe0452f, 0xf2b134, 0x2a8c88, 0xf4e9d4}, 0xf4e9d4, 0, 0x1d3557}},
    {&style_city,
     {{0x071a2e, 0x0d3550, 0x1a6070, 0x5c9c8c, 0xf0cf8e}, 0xffdf9a, 0x3a7480, 0x05111f}},
    {&style_dunes,
     {{0x5c1a4a, 0xa32c50, 0xe65a48, 0xff9a52, 0xffd27e}, 0xfff4cc, 0xe8744a, 0x3d1030}},
    {&style_peaks,
     {{0x3b7fd0, 0x6aa6e4, 0xa5cdf0, 0xd8eaf6, 0xf8f4ec}, 0xffffff, 0x9dbde0, 0x14305c}},
    {&style_paper, {{0x3a0c2e, 0x7a1642, 0xc22f4c, 0xf2704f, 0xffc58a}, 0xfff0dc, 0, 0x1e0518}},
    {&style_forest,
     {{0x050d24, 0x0b1d42, 0x16366a, 0x2a5a90, 0x5b93b8}, 0xe6f3ff, 0x3a6c9c, 0x040b1c}},
    {&style_lake,
     {{0xe07a3f, 0xf09a4a, 0xf9bc62, 0xffda8a, 0xfff0bc}, 0xfffdf0, 0xdc8c50, 0x52241e}},
    {&style_arches, {{0xf6d8c8, 0xf2a0a0, 0xc86a9c, 0x7c54a4, 0x46408e}, 0x1c1b47, 0, 0x0c0b26}},
    {&style_tiles, {{0x14453d, 0x4f9d69, 0xf2c9b0, 0xe8836b, 0xf7f1e1}, 0xf7f1e1, 0, 0x14453d}},
    {&style_city,
     {{0x1a0b3b, 0x3f1466, 0x8a1f7e, 0xe8447a, 0xffa06a}, 0xffd890, 0x8c2c78, 0x100826}},
    {&style_discs,
     {{0x19e3b1, 0x1fa2ff, 0xb4f05a, 0x12c8d8, 0x3d6bff}, 0xd9fff4, 0x07505c, 0x041a2e}},
    {&style_peaks,
     {{0xe89aa4, 0xf4b4ac, 0xfbcfb8, 0xffe4c8, 0xfff2dc}, 0xffffff, 0xdca0a8, 0x47305e}},
    {&style_dunes,
     {{0x060a24, 0x10184a, 0x232c70, 0x444690, 0x8570ac}, 0xeef0ff, 0x6e6cb4, 0x10123a}},
    {&style_paper, {{0xfff4d2, 0xffdc7a, 0xf9b234, 0xe8772a, 0xa83a22}, 0xfffbea, 0, 0x5a2008}},
    {&style_aurora,
     {{0x0a0620, 0x140b38, 0x21124e, 0x321a60, 0x542a72}, 0xff5fb4, 0x3f8cff, 0x07041a}},
    {&style_lake,
     {{0x1b8fb0, 0x46b4c4, 0x8cd6d2, 0xcdeedc, 0xfaf6dc}, 0xffffff, 0x62b0ac, 0x0a4048}},
    {&style_forest,
     {{0x3d1024, 0x7c1e2c, 0xc4402e, 0xf07c38, 0xffbe62}, 0xfff0b8, 0xd0582f, 0x220a18}},
    {&style_arches, {{0x0f3b4c, 0x1b6f7a, 0x4aa69c, 0x9fd3b8, 0xf0b85a}, 0xeef5e8, 0, 0x0a2630}},
    {&style_tiles, {{0x241a52, 0x6247c8, 0xf06a9a, 0xffc15e, 0x9c8cf0}, 0x241a52, 0, 0x120c30}},
    {&style_city,
     {{0x5f9fd8, 0x93bfe4, 0xcbd8e6, 0xf8dcd0, 0xffe6bc}, 0xfffbe8, 0xb4b4d0, 0x2c3560}},
    {&style_discs,
     {{0xffb02e, 0xff5a2e, 0xffd75e, 0xe8305a, 0xff8a3d}, 0xfff0d0, 0x6a1420, 0x260814}},
    {&style_peaks,
     {{0x04202e, 0x0a4450, 0x1b7670, 0x62b088, 0xdfe6a0}, 0xfcffdc, 0x3f9480, 0x031820}},
};

float art_noise(const struct art *art, int stream, float x)
{
    int cell = (int)(x + 4096) - 4096;
    float left = art_random(art, stream, cell), right = art_random(art, stream, cell + 1);
    return left + (right - left) * smooth(x - (float)cell);
}

static void measure_edges(struct art *art)
{
    for (int x = 0; x < art->size.width; x++) {
        const struct column *left = art_column(art, MAX_OF(x - 1, 0));
        const struct column *right = art_column(art, MIN_OF(x + 1, art->size.width - 1));
        for (int i = 0; i < art->layers; i++)
            art_column(art, x)[i].sharpness = 1 / length_of(1, (right[i].top - left[i].top) / 2);
    }
}

static tone tone_of(uint32_t color)
{
    return (tone){color & 0xff, color >> 8 & 0xff, color >> 16, 0};
}

/* A quadratic B-spline through the stops: straight pieces would show as bands where they meet. */
static void fill_ramp(struct art *art)
{
    for (int i = 0; i < RAMP_STEPS; i++) {
        float at = (float)i / (RAMP_STEPS - 1) * (PALETTE_STOPS - 1) + 0.5F;
        int stop = (int)at;
        float part = at - (float)stop;
        tone here = art->inks[stop];
        tone before = stop > 0 ? art->inks[stop - 1] : here * 2 - art->inks[1];
        tone after = stop < PALETTE_STOPS - 1 ? art->inks[stop + 1] : here * 2 - before;
        art->ramp[i] =
            mix(mix((before + here) / 2, here, part), mix(here, (here + after) / 2, part), part);
    }
}

/* A little grain before rounding keeps slow gradients free of bands. */
static uint32_t pixel_of(tone color, float grain)
{
    typedef int32_t levels __attribute__((vector_size(16)));
    levels level = __builtin_convertvector(color + grain, levels);
    level = ((level & (level > 0)) | (level > 255)) & 255;
    return 0xff000000U | (uint32_t)(level[2] << 16 | level[1] << 8 | level[0]);
}

bool art_draw(int number, const struct frame *out)
{
    size_t index = (size_t)number - ART_DEMO_FIRST;
    const struct artwork *artwork = number == ART_CALM ? &calm : &demo[index % COUNT_OF(demo)];
    const struct palette *palette = &artwork->palette;
    float width = out->size.width, height = out->size.height;
    float unit = sqrtf(width * height) * 0.75F;
    struct art art = {
        .size = out->size,
        .width = width,
        .height = height,
        .unit = unit,
        .per_unit = 1 / unit,
        .seed = hash_mix(7, number),
        .light = tone_of(palette->light),
        .far = tone_of(palette->far),
        .near = tone_of(palette->near),
        .columns = calloc(out->size.width, ART_LAYERS * sizeof(struct column)),
    };
    if (!art.columns)
        return false;
    for (int i = 0; i < PALETTE_STOPS; i++)
        art.inks[i] = tone_of(palette->ramp[i]);
    fill_ramp(&art);
    artwork->style->prepare(&art);
    measure_edges(&art);

    for (int y = 0; y < out->size.height; y++) {
        uint32_t *row = frame_row(out, y);
        for (int x = 0; x < out->size.width; x++)
            row[x] = pixel_of(artwork->style->shade(&art, x, y), art_random(&art, x, y) * 2 - 0.5F);
    }
    free(art.columns);
    return true;
}
