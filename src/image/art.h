/* Generated backdrops. A style gives the colour of any pixel; a palette gives it its mood. */
#pragma once

#include <math.h>

#include "pixel/frame.h"
#include "util/base.h"

/* `number` is a slide_spec's `art`. Fails only for want of memory. */
bool art_draw(int number, const struct frame *out);

/* Blue, green and red from 0 to 255, as one vector. */
typedef float tone __attribute__((vector_size(16)));

#define PALETTE_STOPS 5
#define RAMP_STEPS 1024
#define ART_LAYERS 8

struct palette {
    uint32_t ramp[PALETTE_STOPS]; /* a sky from its top to the horizon, or a poster's inks */
    uint32_t light;               /* the sun, or the paper */
    uint32_t far, near;           /* the land */
};

/* A layer's upper edge at one column, in pixels. */
struct column {
    float top;
    float sharpness; /* turns a vertical distance into one across the edge */
    float shade;     /* the style's own */
};

struct art {
    struct size size;
    float width, height;
    float unit, per_unit; /* a length that shapes are measured in, so that they suit any screen */
    uint64_t seed;
    tone ramp[RAMP_STEPS], inks[PALETTE_STOPS], light, far, near;

    /* Set by the style's `prepare`. */
    float horizon, sun_x, sun_y, sun_radius;
    int layers;
    struct column *columns; /* ART_LAYERS for each x, the farthest first */
    float base[ART_LAYERS]; /* about where each layer's edge lies */
};

struct style {
    void (*prepare)(struct art *art);
    tone (*shade)(const struct art *art, int x, float y);
};

extern const struct style style_peaks, style_forest, style_dunes, style_lake, style_aurora,
    style_city, style_tiles, style_arches, style_paper, style_discs, style_calm;

/* From 0 to 1; the same for the same arguments and seed. */
static inline float art_random(const struct art *art, int a, int b)
{
    uint32_t x = (uint32_t)art->seed + (uint32_t)a * 0x9e3779b1U + (uint32_t)b * 0x85ebca77U;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return (float)(int32_t)((x ^ x >> 16) >> 8) * 0x1p-24F;
}

/* From 0 to 1, smooth in `x`, with features about 1 apart. */
float art_noise(const struct art *art, int stream, float x);

static inline struct column *art_column(const struct art *art, int x)
{
    return art->columns + (size_t)x * ART_LAYERS;
}

static inline float saturate(float x)
{
    return CLAMP_TO(x, 0.0F, 1.0F);
}

static inline float smooth(float x)
{
    x = saturate(x);
    return x * x * (3 - 2 * x);
}

/* 1 at 0 and falling away for ever: a glow or a shadow, for one division. */
static inline float falloff(float x)
{
    return 1 / (1 + x * x);
}

static inline float length_of(float x, float y)
{
    return sqrtf(x * x + y * y);
}

/* How much of a pixel lies inside an edge that is `depth` pixels away from its centre. */
static inline float coverage(float depth)
{
    return saturate(depth + 0.5F);
}

static inline tone mix(tone a, tone b, float part)
{
    return a + (b - a) * part;
}

static inline tone art_ramp(const struct art *art, float at)
{
    return art->ramp[(int)(saturate(at) * (RAMP_STEPS - 1))];
}
