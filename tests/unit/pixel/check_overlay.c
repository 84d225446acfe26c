/* Overlays and dimming against their formula in floating point, and what they make the renderer
 * draw. */
#include "fixture.h"

#include <math.h>
#include <string.h>

static uint32_t over(uint32_t above, uint32_t below)
{
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        double sum = (above >> shift & 255) + (below >> shift & 255) * (1 - (above >> 24) / 255.0);
        result |= (uint32_t)lround(MIN_OF(sum, 255)) << shift;
    }
    return result;
}

/* The frame at a place between its pixels, interpolated bilinearly. */
static uint32_t sample(const struct frame *frame, double x, double y)
{
    double sums[4] = {0};
    for (int row = (int)floor(y); row <= (int)ceil(y); row++)
        for (int column = (int)floor(x); column <= (int)ceil(x); column++) {
            if (row < 0 || column < 0 || row >= frame->size.height || column >= frame->size.width)
                continue;
            double share = (1 - fabs(column - x)) * (1 - fabs(row - y));
            for (int i = 0; i < 4; i++)
                sums[i] += share * (frame_row(frame, row)[column] >> 8 * i & 255);
        }
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result |= (uint32_t)lround(sums[i]) << 8 * i;
    return result;
}

static void add_overlay(const struct frame *frame, const struct overlay *overlay)
{
    struct rect rect = overlay->rect;
    const struct picture *picture = &overlay->picture;
    double left = rect.x + overlay->x / (double)OVERLAY_SUBPIXELS;
    double top = rect.y + overlay->y / (double)OVERLAY_SUBPIXELS;
    for (int y = MAX_OF(rect.y, 0); y < MIN_OF(rect.y + rect.height, frame->size.height); y++)
        for (int x = MAX_OF(rect.x, 0); x < MIN_OF(rect.x + rect.width, frame->size.width); x++) {
            uint32_t above = picture->frame.pixels ? sample(&picture->frame, x - left, y - top)
                                                   : picture->color | 0xff000000;
            frame_row(frame, y)[x] = over(above, over(overlay->band, frame_row(frame, y)[x]));
        }
}

/* Every instruction set has to give the formula's pixels, in the format too. */
static bool draws_as_formula(const struct layers *layers, struct size size,
                             struct pixel_format format, struct error *error)
{
    struct blender *reference = make_blender(SIMD_NONE, 1);
    struct picture picture = make_picture(size);
    struct surface plain_surface = surface_of(&picture.frame), wanted = make_surface(size, format);
    blender_draw(reference, &layers->base, &plain_surface);
    for (size_t i = 0; i < layers->overlay_count; i++)
        add_overlay(&picture.frame, &layers->overlays[i]);
    for (int y = 0; layers->dim && y < size.height; y++)
        for (uint32_t *pixel = frame_row(&picture.frame, y), *end = pixel + size.width; pixel < end;
             pixel++)
            *pixel = over((uint32_t)layers->dim << 24, *pixel);
    struct blend still = blend_still(picture);
    blender_draw(reference, &still, &wanted);

    for (enum simd simd = SIMD_NONE; simd <= SIMD_NEON; simd++) {
        if (!simd_supported(simd))
            continue;
        struct surface got = make_surface(size, format);
        blender_draw_layers(make_blender(simd, 1), layers, &got);
        if (!surfaces_equal(&got, &wanted, error))
            return error_set(error, "instruction set %d: %s", simd, error->text);
    }
    return true;
}

bool check_overlays(struct error *error)
{
    for (int seed = 0; seed < 120; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(seed % 8 ? 200 : 2200), 1 + random_below(20)};
        struct layers layers = {.base = {make_picture(size), make_picture(size),
                                         make_mask(size, RINGS), random_edge(), random_unit()}};
        if (seed % 5 == 0)
            layers.base.after = make_video(size, 256);
        if (seed % 3 == 0)
            layers.base = blend_still(layers.base.after);
        else if (seed % 3 == 1 && random_below(2))
            layers.base.edge.push = PUSH_RIGHT + random_below(4);
        layers.overlay_count = random_below(OVERLAY_LIMIT + 1);
        layers.dim = random_below(3) ? 0 : random_below(256);
        for (size_t i = 0; i < layers.overlay_count; i++)
            layers.overlays[i] = make_overlay(size);
        struct pixel_format format = test_formats[seed % 2 ? 0 : random_below(8)];
        if (!draws_as_formula(&layers, size, format, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

/* Each opacity of a picture, and then of a band, over each value of a channel. */
bool check_overlays_on_every_value(struct error *error)
{
    fixture_reset(0);
    struct size size = {256, 256};
    struct picture below = make_picture(size), above = make_picture(size);
    for (uint32_t y = 0; y < 256; y++)
        for (uint32_t x = 0; x < 256; x++) {
            frame_row(&below.frame, (int)y)[x] = 0xff000000 | x * 0x010101;
            frame_row(&above.frame, (int)y)[x] = y << 24 | y << 8 | y / 2;
        }
    struct layers layers = {blend_still(below), .overlay_count = 1,
                            .overlays = {{.picture = above, .rect = {0, 0, 256, 256}}}};
    if (!draws_as_formula(&layers, size, FORMAT_XRGB8888, error))
        return false;

    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        fixture_reset(alpha);
        size = (struct size){256, 1};
        below = make_picture(size);
        for (uint32_t x = 0; x < 256; x++)
            below.frame.pixels[x] = 0xff000000 | x * 0x010101;
        layers.base = blend_still(below);
        /* The frame lies outside the window, which leaves the band alone. */
        layers.overlays[0] = (struct overlay){below,
                                              {0, 0, 256, 1},
                                              .band = alpha << 24 | alpha << 8 | alpha / 2,
                                              .y = OVERLAY_SUBPIXELS};
        if (!draws_as_formula(&layers, size, FORMAT_XRGB8888, error))
            return error_set(error, "a band of %u: %s", alpha, error->text);
    }
    return true;
}

struct watch {
    struct renderer *renderer;
    struct blender *blender;
    struct surface to;
};

/* Draws over guard bytes, of which exactly those in `tiles` have to go. */
static bool draws_and_damages(const struct watch *watch, const struct layers *layers,
                              struct rect tiles, struct rect most_damage, const char *what,
                              struct error *error)
{
    const struct surface *to = &watch->to;
    struct damage damage;
    memset(to->bytes, GUARD, to->pitch * to->size.height);
    renderer_draw(watch->renderer, watch->blender, layers, to, &damage);
    for (int y = 0; y < to->size.height; y++)
        for (int x = 0; x < to->size.width; x++) {
            bool drawn = surface_pixel(to, x, y) >> 24 != GUARD;
            if (drawn != rect_contains(tiles, (struct rect){x, y, 1, 1}))
                return error_set(error, "%s: (%d, %d) is %s", what, x, y, drawn ? "drawn" : "left");
        }
    for (int i = 0; i < damage.count; i++)
        if (!rect_contains(most_damage, damage.rects[i]))
            return error_set(error, "%s: the damage is too large", what);
    return true;
}

static bool draws_just(const struct watch *watch, const struct layers *layers, struct rect tiles,
                       const char *what, struct error *error)
{
    return draws_and_damages(watch, layers, tiles, tiles, what, error);
}

bool check_overlays_draw_their_own_tiles(struct error *error)
{
    const struct size size = {320, 64};
    const struct rect none = {0}, all = {0, 0, size.width, size.height};
    for (int dim = 0; dim <= 100; dim += 100) {
        fixture_reset(dim);
        struct watch watch = {make_renderer(size), make_blender(SIMD_AUTO, 1),
                              make_surface(size, FORMAT_XRGB8888)};
        struct layers layers = {blend_still(make_picture(size)), .overlay_count = 2, .dim = dim};
        struct overlay *ticker = &layers.overlays[0], *logo = &layers.overlays[1];
        *ticker = (struct overlay){make_picture((struct size){1000, 6}),
                                   {0, 40, 320, 24},
                                   .band = 0xa0000000,
                                   .y = 9 * OVERLAY_SUBPIXELS};
        *logo = (struct overlay){make_picture((struct size){20, 6}), .rect = {30, 3, 20, 6}};
        if (!draws_just(&watch, &layers, all, "the first frame", error) ||
            !draws_just(&watch, &layers, none, "the same again", error))
            return false;
        ticker->x--;
        if (!draws_just(&watch, &layers, (struct rect){0, 48, 320, 8}, "the ticker's step", error))
            return false;
        logo->picture = make_picture((struct size){20, 6});
        if (!draws_just(&watch, &layers, (struct rect){16, 0, 48, 12}, "a new logo", error))
            return false;
        layers.overlay_count = 1;
        if (!draws_just(&watch, &layers, (struct rect){16, 0, 48, 12}, "no logo", error))
            return false;
        layers.dim++;
        if (!draws_just(&watch, &layers, all, "another brightness", error))
            return false;
    }
    return true;
}

/* One speck of ink moves over a tile's boundary, and no other tile of the band is drawn. */
bool check_tickers_draw_their_ink(struct error *error)
{
    const struct size size = {320, 64};
    const struct rect all = {0, 0, size.width, size.height};
    for (int vertical = 0; vertical < 2; vertical++) {
        fixture_reset(vertical);
        struct watch watch = {make_renderer(size), make_blender(SIMD_AUTO, 1),
                              make_surface(size, FORMAT_XRGB8888)};
        struct layers layers = {blend_still(make_picture(size)), .overlay_count = 1,
                                .overlays = {{make_picture(size), all, .band = 0xa0000000}}};
        struct overlay *ticker = &layers.overlays[0];
        for (int y = 0; y < size.height; y++)
            memset(frame_row(&ticker->picture.frame, y), 0, size.width * sizeof(uint32_t));
        frame_row(&ticker->picture.frame, 20)[96] = 0xffffffff;
        map_ink(ticker, vertical);
        if (!draws_and_damages(&watch, &layers, all, all, "the first frame", error))
            return false;
        *(vertical ? &ticker->y : &ticker->x) -= OVERLAY_SUBPIXELS / 2;
        struct rect tiles = vertical ? (struct rect){96, 16, 16, 8} : (struct rect){80, 20, 32, 4};
        if (!draws_and_damages(&watch, &layers, tiles, all, "half a step", error))
            return false;
    }
    return true;
}
