/* Each kernel against the C one, and the C one against the formula in real numbers. */
#include "fixture.h"

#include <math.h>

static const struct size square = {256, 256};

static bool kernels_agree(const struct blend *blend, struct size size, struct pixel_format format,
                          struct error *error)
{
    struct surface wanted = make_surface(size, format);
    blender_draw(make_blender(SIMD_NONE, 1), blend, &wanted);
    for (enum simd simd = SIMD_NONE; simd <= SIMD_NEON; simd++) {
        if (!simd_supported(simd))
            continue;
        struct surface got = make_surface(size, format);
        blender_draw(make_blender(simd, 1), blend, &got);
        if (!surfaces_equal(&got, &wanted, error))
            return error_set(error, "%s, softness %g, progress %g: %s", simd_name(simd),
                             blend->edge.softness, blend->progress, error->text);
    }
    return true;
}

/* One time in four a plain colour, as on either side of a curtain. */
static struct picture random_picture(struct size size)
{
    return random_below(4) ? make_picture(size) : plain(random_below(1 << 24));
}

static struct blend random_blend(struct size size, struct mask mask)
{
    struct blend blend = {.before = random_picture(size)};
    blend.after = random_picture(size);
    if (random_below(6))
        blend.mask = mask;
    blend.edge = random_edge();
    blend.progress = random_below(20) ? random_unit() : random_below(2);
    return blend;
}

bool check_kernels_on_any_layout(struct error *error)
{
    for (int seed = 0; seed < 1500; seed++) {
        fixture_reset(seed);
        struct size size = {1 + seed % 131, 1 + random_below(11)};
        struct blend blend = random_blend(size, make_mask(size, NOISE));
        int format = random_below(random_below(2) ? 2 : COUNT_OF(test_formats));
        if (!kernels_agree(&blend, size, test_formats[format], error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

bool check_kernels_on_every_value(struct error *error)
{
    for (int seed = 0; seed < 80; seed++) {
        fixture_reset(seed);
        struct blend blend = random_blend(square, make_mask_of_every_value());
        if (!kernels_agree(&blend, square, FORMAT_XRGB8888, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

static double channel_at(const struct picture *picture, int x, int y, int shift)
{
    return (picture->frame.pixels ? frame_row(&picture->frame, y)[x] : picture->color) >> shift &
           0xff;
}

static double formula(const struct blend *blend, int x, int y, int shift)
{
    double before = channel_at(&blend->before, x, y, shift);
    double after = channel_at(&blend->after, x, y, shift);
    double p = blend->progress, softness = blend->edge.softness;
    if (!blend->mask.plane.values)
        return before + (after - before) * p;
    double m = plane_row(&blend->mask.plane, y)[x] / 65535.0;
    if (softness == 0)
        return p > 0 && m <= p ? after : before;
    double u = CLAMP_TO((p * (1 + softness) - m) / softness, 0, 1);
    if (!blend->edge.halo)
        return before +
               (after - before) * (blend->edge.kind == EDGE_LINEAR ? u : u * u * (3 - 2 * u));
    double under = u < 0.5 ? before : after;
    return under + ((blend->edge.halo_color >> shift & 0xff) - under) * (1 - fabs(2 * u - 1));
}

static bool follows_formula(const struct blend *blend, const struct surface *got,
                            struct error *error)
{
    double limit = blend->mask.plane.values && blend->edge.softness == 0 ? 0 : 2;
    for (int y = 0; y < got->size.height; y++)
        for (int x = 0; x < got->size.width; x++) {
            uint32_t pixel = surface_pixel(got, x, y);
            for (int shift = 0; shift < 24; shift += 8) {
                double wanted = formula(blend, x, y, shift);
                if (pixel >> 24 != 0xff || fabs((pixel >> shift & 0xff) - wanted) > limit)
                    return error_set(error, "(%d, %d) is %08x; bits %d up should be %.2f", x, y,
                                     pixel, shift, wanted);
            }
        }
    return true;
}

bool check_formula(struct error *error)
{
    for (int seed = 0; seed < 100; seed++) {
        fixture_reset(seed);
        struct blend blend = random_blend(square, make_mask_of_every_value());
        if (blend.edge.softness > 0 && blend.edge.softness < 0.01)
            blend.edge.softness = 0.01 + blend.edge.softness / 10;
        struct surface got = make_surface(square, FORMAT_XRGB8888);
        blender_draw(make_blender(SIMD_NONE, 1), &blend, &got);
        if (!follows_formula(&blend, &got, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

bool check_ends(struct error *error)
{
    struct size size = {37, 9};
    for (int seed = 0; seed < 100; seed++) {
        fixture_reset(seed);
        struct picture pictures[] = {make_picture(size), make_picture(size)};
        struct mask mask = make_mask(size, NOISE);
        struct sweep sweep = {.edge = random_edge(), .backward = seed % 2};
        for (int time = 0; time <= 1; time++) {
            struct blend blend =
                blend_sweep(&sweep, seed % 5 ? &mask : NULL, pictures[0], pictures[1], time);
            struct surface got = make_surface(size, FORMAT_XRGB8888);
            struct surface wanted = surface_of(&pictures[time].frame);
            blender_draw(make_blender(SIMD_AUTO, 1), &blend, &got);
            if (!surfaces_equal(&got, &wanted, error))
                return error_set(error, "seed %d, time %d: %s", seed, time, error->text);
        }
    }
    return true;
}

/*
 * From black to white a pixel is its weight. A weight depends only on how far the front has passed
 * the mask value, so one frame that holds every value shows every step that a pixel can take.
 */
bool check_never_back(struct error *error)
{
    for (int seed = 0; seed < 24; seed++) {
        fixture_reset(seed);
        struct blend blend = {plain(0), plain(0xffffff), make_mask_of_every_value(), random_edge(),
                              0};
        blend.edge.halo = false;
        struct blender *blender = make_blender(SIMD_AUTO, 1);
        struct surface frames[] = {make_surface(square, FORMAT_XRGB8888),
                                   make_surface(square, FORMAT_XRGB8888)};
        blender_draw(blender, &blend, &frames[0]);
        for (int step = 1; step <= 8; step++) {
            blend.progress += step % 2 ? random_unit() / 3 : random_unit() / 30000;
            blender_draw(blender, &blend, &frames[step % 2]);
            uint32_t darker = UINT32_MAX;
            for (int value = 0; value <= UINT16_MAX; value++) {
                uint32_t now = surface_pixel(&frames[step % 2], value % 256, value / 256);
                if (now > darker ||
                    now < surface_pixel(&frames[1 - step % 2], value % 256, value / 256))
                    return error_set(error, "seed %d: mask value %d goes back at progress %g", seed,
                                     value, blend.progress);
                darker = now;
            }
        }
    }
    return true;
}

static unsigned field_of(uint32_t pixel, struct pixel_channel channel)
{
    return pixel >> channel.shift & ((1U << channel.bits) - 1);
}

/* Each corner of the colour cube comes out flat, with its bits where the format has them. */
bool check_formats(struct error *error)
{
    struct size size = {21, 5};
    for (size_t i = 0; i < COUNT_OF(test_formats) * 8; i++) {
        fixture_reset(i);
        struct pixel_format format = test_formats[i / 8];
        struct pixel_channel channels[] = {format.blue, format.green, format.red};
        struct blend blend =
            blend_still(plain((i & 1) * 0xff + (i & 2) * 0x7f80 + (i & 4) * 0x3fc000));
        struct surface got = make_surface(size, format);
        blender_draw(make_blender(SIMD_AUTO, 1), &blend, &got);
        for (int at = 0; at < size.width * size.height; at++)
            for (int c = 0; c < 3; c++) {
                uint32_t pixel = surface_pixel(&got, at % size.width, at / size.width);
                if (field_of(pixel, channels[c]) !=
                    field_of(i >> c & 1 ? UINT32_MAX : 0, channels[c]))
                    return error_set(error, "format %zu shows %06x as %08x", i / 8,
                                     blend.before.color, pixel);
            }
    }
    return true;
}

/* Over any 4x4 block, RGB565 averages within 1 of the grey that it stands for. */
bool check_dither(struct error *error)
{
    struct pixel_channel channels[] = {FORMAT_RGB565.red, FORMAT_RGB565.green, FORMAT_RGB565.blue};
    for (int grey = 0; grey < 256; grey++) {
        fixture_reset(grey);
        struct blend blend = blend_still(plain(grey * 0x010101));
        struct surface got = make_surface((struct size){23, 9}, FORMAT_RGB565);
        blender_draw(make_blender(SIMD_AUTO, 1), &blend, &got);
        int left = random_below(20), top = random_below(6);
        for (int c = 0; c < 3; c++) {
            unsigned sum = 0;
            for (int at = 0; at < 16; at++)
                sum += field_of(surface_pixel(&got, left + at % 4, top + at / 4), channels[c]);
            double mean = sum / 16.0 * 255 / ((1 << channels[c].bits) - 1);
            if (fabs(mean - grey) > 1)
                return error_set(error, "grey %d averages %.2f in channel %d", grey, mean, c);
        }
    }
    return true;
}
