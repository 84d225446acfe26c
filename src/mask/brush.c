/*
 * Strokes go to and fro across the screen's diagonal, each a little slanted and bowed, as an arm
 * paints. A point belongs to the first stroke that leaves paint on it. Lengths are in stroke
 * widths: u runs down the diagonal and v along the strokes.
 */
#include <stdlib.h>

#include "mask/shape.h"

#define STROKES 8
#define BRISTLES 1024 /* a power of two */
#define BRISTLES_PER_STROKE 170.0F
#define SLANT 0.45F  /* how far a stroke's ends lie from its middle, in u */
#define BOW 0.6F     /* the same, for the curve that all strokes share */
#define FRINGE 0.62F /* the width of the dry edge */
#define TIP 1.9F     /* the most by which a bristle trails the brush */

struct brush {
    struct field field;
    float u_x, u_y, u_0, v_x, v_y, v_0;
    float half_length, per_half_length; /* of a stroke */
    float stroke_time, pace;            /* for a whole stroke, and for one unit of it */
    float bristles[BRISTLES + 1], swell[BRISTLES + 1];
};

static inline float table_at(const float *table, float at)
{
    int whole = floor_int(at);
    const float *pair = table + (whole & (BRISTLES - 1));
    return lerp(pair[0], pair[1], at - (float)whole);
}

static inline float brush_at(const struct brush *brush, float u, float v)
{
    float side = v * brush->per_half_length; /* -1 to 1 */
    u += BOW * side * side;
    for (int stroke = floor_int(u - SLANT * fabsf(side) - FRINGE);; stroke++) {
        float way = stroke & 1 ? -1 : 1, across = u - (float)stroke - SLANT * side * way;
        if (stroke < 0 || across > 1 + FRINGE)
            continue;
        float along = v * way + brush->half_length, own = (float)stroke * 317;
        float hair = across * BRISTLES_PER_STROKE + own;
        float bristle = table_at(brush->bristles, hair);
        if (across > 1) {
            /* Towards the edge each bristle runs dry now and then, which leaves streaks. */
            float paint = table_at(brush->swell, along * 17 + own + bristle * 40);
            float load = table_at(brush->bristles, hair + 512) + paint * 0.6F - 0.45F;
            if (across - 1 > FRINGE * load)
                continue;
        }
        float off_centre = MIN_OF(fabsf(across - 0.65F), 0.9F);
        float trail = off_centre * off_centre * 0.9F + bristle * 1.1F;
        return (float)stroke * brush->stroke_time + (along + trail) * brush->pace;
    }
}

static void sample_brush(const struct field *field, struct batch *restrict batch)
{
    const struct brush *brush = (const struct brush *)field;
    for (int i = 0; i < BATCH; i++) {
        float x = batch->x[i], y = batch->y[i];
        batch->value[i] = brush_at(brush, brush->u_0 + x * brush->u_x + y * brush->u_y,
                                   brush->v_0 + x * brush->v_x + y * brush->v_y);
    }
}

/* Smooth noise that repeats after BRISTLES, with a new value every `period`. */
static float wave_at(int seed, int at, int period)
{
    float t = (float)(at % period) / (float)period;
    return lerp(noise_at(seed, at / period % (BRISTLES / period), period),
                noise_at(seed, (at / period + 1) % (BRISTLES / period), period),
                t * t * (3 - 2 * t));
}

struct field *brush_create(const struct mask_spec *spec, struct size size)
{
    struct brush *brush = malloc(sizeof(*brush));
    if (!brush)
        return NULL;
    struct point way = direction_of(spec->angle + 55);
    double depth = fabs(way.x) * size.width + fabs(way.y) * size.height;
    double breadth = fabs(way.y) * size.width + fabs(way.x) * size.height;
    double width = spec->cell ? spec->cell : depth / STROKES;
    double length = breadth / width, strokes = ceil(depth / width + BOW + SLANT);
    *brush = (struct brush){
        .field = {size, sample_brush},
        .u_x = (float)(way.x / width),
        .u_y = (float)(way.y / width),
        .u_0 = (float)((depth - way.x * size.width - way.y * size.height) / 2 / width),
        .v_x = (float)(way.y / width),
        .v_y = (float)(-way.x / width),
        .v_0 = (float)((way.x * size.height - way.y * size.width) / 2 / width),
        .half_length = (float)(length / 2),
        .per_half_length = (float)(2 / length),
        .stroke_time = (float)(1 / strokes),
        .pace = (float)(1 / strokes / (length + TIP)),
    };
    for (int i = 0; i <= BRISTLES; i++) {
        brush->bristles[i] = 0.45F * wave_at(spec->seed, i, 2) + 0.35F * wave_at(spec->seed, i, 8) +
                             0.2F * wave_at(spec->seed, i, 32);
        brush->swell[i] = 0.3F * wave_at(~spec->seed, i, 4) + 0.7F * wave_at(~spec->seed, i, 16);
    }
    return &brush->field;
}
