#include "mask/shape.h"

#include <stdlib.h>

/* A shape is measured from its origin: u runs along its angle, and v a quarter turn clockwise. */
struct shape {
    struct field field;
    float origin_x, origin_y, cosine, sine;
    float low_u, high_u, low_v, high_v, radius; /* how far the screen's corners reach */
    float cell;
    int seed;
    void (*ramp)(const struct field *field, struct batch *restrict batch);
    uint16_t curve[]; /* gradients only: the value for each level of the ramp */
};

static inline float u_of(const struct shape *shape, float x, float y)
{
    return (x - shape->origin_x) * shape->cosine + (y - shape->origin_y) * shape->sine;
}

static inline float v_of(const struct shape *shape, float x, float y)
{
    return (y - shape->origin_y) * shape->cosine - (x - shape->origin_x) * shape->sine;
}

static inline float fraction(float x)
{
    return x - (float)floor_int(x);
}

static void sample_wipe(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float scale = 1 / (shape->high_u - shape->low_u);
    for (int i = 0; i < BATCH; i++)
        batch->value[i] = (u_of(shape, batch->x[i], batch->y[i]) - shape->low_u) * scale;
}

static void sample_iris(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float scale = 1 / shape->radius;
    for (int i = 0; i < BATCH; i++) {
        float x = batch->x[i] - shape->origin_x, y = batch->y[i] - shape->origin_y;
        batch->value[i] = sqrtf(x * x + y * y) * scale;
    }
}

/* atan2f() would take most of the time. This polynomial is within a fifth of a level of it. */
static inline float turns_from_noon(float u, float v)
{
    float across = fabsf(u), up = fabsf(v);
    float t = MIN_OF(across, up) / (MAX_OF(across, up) + 1e-20F), s = t * t;
    float turns =
        t * (0.999866F + s * (-0.3302995F + s * (0.180141F + s * (-0.085133F + s * 0.0208351F)))) *
        (float)(0.5 / M_PI);
    turns = across > up ? 0.25F - turns : turns;
    turns = v > 0 ? 0.5F - turns : turns;
    return u < 0 ? 1 - turns : turns;
}

static void sample_clock(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    for (int i = 0; i < BATCH; i++)
        batch->value[i] = turns_from_noon(u_of(shape, batch->x[i], batch->y[i]),
                                          v_of(shape, batch->x[i], batch->y[i]));
}

static void sample_box(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float scale =
        1 / MAX_OF(MAX_OF(shape->high_u, -shape->low_u), MAX_OF(shape->high_v, -shape->low_v));
    for (int i = 0; i < BATCH; i++) {
        float u = fabsf(u_of(shape, batch->x[i], batch->y[i]));
        float v = fabsf(v_of(shape, batch->x[i], batch->y[i]));
        batch->value[i] = MAX_OF(u, v) * scale;
    }
}

static void sample_barn_door(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float scale = 1 / MAX_OF(shape->high_u, -shape->low_u);
    for (int i = 0; i < BATCH; i++)
        batch->value[i] = fabsf(u_of(shape, batch->x[i], batch->y[i])) * scale;
}

static void sample_blinds(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    for (int i = 0; i < BATCH; i++) {
        float u = u_of(shape, batch->x[i], batch->y[i]) - shape->low_u;
        batch->value[i] = fraction(u / shape->cell);
    }
}

static void sample_checker(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    for (int i = 0; i < BATCH; i++) {
        float u = (u_of(shape, batch->x[i], batch->y[i]) - shape->low_u) / shape->cell;
        float v = (v_of(shape, batch->x[i], batch->y[i]) - shape->low_v) / shape->cell;
        batch->value[i] = (fraction(u) + (float)((floor_int(u) + floor_int(v)) & 1)) / 2;
    }
}

/* The angle turns the sweep and leaves the squares alone; at 0 it is x / width + y / height. */
static void sample_diamonds(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float right = shape->cosine - shape->sine, down = shape->cosine + shape->sine;
    float scale = 2 / (fabsf(right) + fabsf(down));
    float start = 1 - (right + down) * scale / 2, per_cell = 1 / shape->cell;
    right *= scale / (float)field->size.width;
    down *= scale / (float)field->size.height;
    for (int i = 0; i < BATCH; i++) {
        float x = batch->x[i], y = batch->y[i];
        float distance =
            fabsf(fraction(x * per_cell) - 0.5F) + fabsf(fraction(y * per_cell) - 0.5F);
        batch->value[i] = (distance + start + x * right + y * down) * (1.0F / 3);
    }
}

static void sample_dissolve(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    float per_cell = 1 / shape->cell;
    for (int i = 0; i < BATCH; i++)
        batch->value[i] =
            noise_at(shape->seed, (int)(batch->x[i] * per_cell), (int)(batch->y[i] * per_cell));
}

static void sample_gradient(const struct field *field, struct batch *restrict batch)
{
    const struct shape *shape = (const struct shape *)field;
    shape->ramp(field, batch);
    for (int i = 0; i < BATCH; i++)
        batch->value[i] = (float)shape->curve[level_of(batch->value[i])] * (1.0F / UINT16_MAX);
}

static const struct {
    void (*sample)(const struct field *field, struct batch *restrict batch);
    int cells; /* along the longer side, unless `cell` is given; 0 for cells of one pixel */
} formulas[] = {
    [MASK_WIPE] = {sample_wipe, 0},           [MASK_IRIS] = {sample_iris, 0},
    [MASK_CLOCK] = {sample_clock, 0},         [MASK_BOX] = {sample_box, 0},
    [MASK_BARN_DOOR] = {sample_barn_door, 0}, [MASK_BLINDS] = {sample_blinds, 16},
    [MASK_CHECKER] = {sample_checker, 16},    [MASK_DIAMONDS] = {sample_diamonds, 30},
    [MASK_DISSOLVE] = {sample_dissolve, 0},   [MASK_GRADIENT] = {sample_gradient, 0},
};

static void shape_measure(struct shape *shape)
{
    shape->low_u = shape->low_v = INFINITY;
    shape->high_u = shape->high_v = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        float x = corner & 1 ? (float)shape->field.size.width : 0;
        float y = corner & 2 ? (float)shape->field.size.height : 0;
        float u = u_of(shape, x, y), v = v_of(shape, x, y);
        shape->low_u = fminf(shape->low_u, u);
        shape->high_u = fmaxf(shape->high_u, u);
        shape->low_v = fminf(shape->low_v, v);
        shape->high_v = fmaxf(shape->high_v, v);
        shape->radius = fmaxf(shape->radius, hypotf(u, v));
    }
}

struct field *shape_create(const struct mask_spec *spec, struct size size)
{
    if (spec->shape == MASK_BRUSH)
        return brush_create(spec, size);
    int levels = spec->shape == MASK_GRADIENT ? UINT16_MAX + 1 : 0;
    struct shape *shape = malloc(sizeof(*shape) + levels * sizeof(*shape->curve));
    if (!shape)
        return NULL;
    int cells = formulas[spec->shape].cells;
    int cell =
        spec->cell || !cells ? spec->cell : (MAX_OF(size.width, size.height) - 1) / cells + 1;
    struct point along = direction_of(spec->angle);
    *shape = (struct shape){
        .field = {size, formulas[spec->shape].sample},
        .origin_x = (float)(spec->origin.x * size.width),
        .origin_y = (float)(spec->origin.y * size.height),
        .cosine = (float)along.x,
        .sine = (float)along.y,
        .cell = (float)MAX_OF(cell, 1),
        .seed = spec->seed,
        .ramp = spec->along == ALONG_RADIUS ? sample_iris : sample_wipe,
    };
    shape_measure(shape);
    for (int level = 0; level < levels; level++)
        shape->curve[level] =
            level_of((float)(spec->join == JOIN_SMOOTH ? stops_smooth_at : stops_at)(
                &spec->stops, (double)level / UINT16_MAX));
    return &shape->field;
}
