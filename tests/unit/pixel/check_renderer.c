/* Tile skipping against a full blend in C, and the damage against the pixels. */
#include "fixture.h"

#include <string.h>

struct play {
    struct picture pictures[5];
    struct mask masks[3];
    struct layers layers;
};

/* Changes one thing about an overlay, each of which the renderer has to notice. */
static void change_overlay(struct overlay *overlay)
{
    bool across = overlay->y % OVERLAY_SUBPIXELS == 0;
    switch (random_below(8)) {
    case 0:
        overlay->band = random_band();
        break;
    case 1:
        *(random_below(2) ? &overlay->rect.x : &overlay->rect.width) += random_below(9) - 4;
        break;
    case 2:
        if (overlay->picture.frame.pixels)
            overlay->picture = make_picture(overlay->picture.frame.size);
        break;
    case 3:
        *(across ? &overlay->y : &overlay->x) += OVERLAY_SUBPIXELS;
        break;
    default:
        *(across ? &overlay->x : &overlay->y) += random_below(81) - 40;
    }
}

/* What a show can do next: mostly go on, but also drop frames, go back, or break off. */
static void play_step(struct play *play)
{
    struct blend *blend = &play->layers.base;
    struct picture other = play->pictures[random_below(COUNT_OF(play->pictures))];
    switch (random_below(20)) {
    case 0:
        *blend = blend_still(random_below(2) ? other : blend->after);
        break;
    case 1:
        *blend =
            (struct blend){blend->after, other, play->masks[random_below(3)], random_edge(), 0};
        break;
    case 2:
        *(random_below(2) ? &blend->before : &blend->after) = other;
        break;
    case 3:
        blend->mask = random_below(4) ? play->masks[random_below(3)] : (struct mask){.tiles = NULL};
        break;
    case 4:
        *blend = (struct blend){blend->after, blend->before, blend->mask, random_edge(),
                                1 - blend->progress};
        break;
    case 5:
        blend->progress = random_unit();
        break;
    case 6:
        /* New pixels at an old address, as when a freed slide's memory is used again. */
        frame_fill(&play->pictures[0].frame, random_below(1 << 24));
        play->pictures[0].id += (uint64_t)1 << 32;
        if (blend->before.frame.pixels == play->pictures[0].frame.pixels)
            blend->before = play->pictures[0];
        blend->after = play->pictures[0];
        break;
    case 7:
        play->layers.overlay_count = random_below(2) ? random_below(4) : 0;
        for (size_t i = 0; i < play->layers.overlay_count; i++)
            play->layers.overlays[i] = make_overlay(play->pictures[0].frame.size);
        break;
    case 8:
    case 9:
    case 10:
        change_overlay(&play->layers.overlays[random_below(2)]);
        break;
    case 11:
        play->layers.dim = random_below(2) ? random_below(256) : 0;
        break;
    default:
        blend->progress += random_unit() * 0.15 - 0.03;
        blend->progress = CLAMP_TO(blend->progress, 0, 1);
    }
}

static bool play_frames(struct size size, enum simd simd, int frames, struct error *error)
{
    struct pixel_format format = test_formats[random_below(2) ? 0 : random_below(4)];
    struct play play = {.pictures = {make_picture(size), make_picture(size), make_picture(size),
                                     plain(0), plain(0x3080ff)}};
    for (size_t i = 0; i < COUNT_OF(play.masks); i++)
        play.masks[i] = make_mask(size, random_below(PATTERN_COUNT));
    play.layers.base =
        (struct blend){play.pictures[0], play.pictures[1], play.masks[0], random_edge(), 0};

    struct blender *reference = make_blender(SIMD_NONE, 1), *blender = make_blender(simd, 4);
    struct renderer *renderer = make_renderer(size);
    struct surface wanted = make_surface(size, format), screen = make_surface(size, format);
    struct surface buffers[] = {make_surface(size, format), make_surface(size, format),
                                make_surface(size, format)};
    int buffer_count = 1 + random_below(3);
    for (int frame = 0; frame < frames; frame++, play_step(&play)) {
        const struct surface *to = &buffers[(random_below(8) ? frame : 0) % buffer_count];
        struct damage damage;
        renderer_draw(renderer, blender, &play.layers, to, &damage);
        blender_draw_layers(reference, &play.layers, &wanted);
        if (!surfaces_equal(to, &wanted, error))
            return error_set(error, "frame %d: %s", frame, error->text);
        if (!apply_damage(&screen, to, &damage, error))
            return error_set(error, "damage of frame %d: %s", frame, error->text);
    }
    return true;
}

bool check_skipping_changes_nothing(struct error *error)
{
    /* The last is large enough to be shared between threads. */
    static const struct size notable[] = {{1, 1},          {1024, 8},       {1025, 9},
                                          {SIDE_LIMIT, 5}, {3, SIDE_LIMIT}, {1366, 400}};
    for (int seed = 0; seed < 80; seed++) {
        fixture_reset(seed);
        bool listed = seed < (int)COUNT_OF(notable);
        struct size size = {1 + random_below(260), 1 + random_below(70)};
        enum simd simd = random_below(SIMD_NEON + 1);
        if (!play_frames(listed ? notable[seed] : size, simd_supported(simd) ? simd : SIMD_AUTO,
                         listed ? 20 : 60, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

/* Mostly a small step along its way. Anything else may leave the map wrong for where it lies. */
static void move_ticker(struct overlay *ticker)
{
    bool vertical = ticker->map.vertical;
    int *along = vertical ? &ticker->y : &ticker->x, *across = vertical ? &ticker->x : &ticker->y;
    *across -= *across % OVERLAY_SUBPIXELS;
    switch (random_below(24)) {
    case 0:
        *along += random_below(4001) - 2000;
        break;
    case 1:
        *(random_below(2) ? &ticker->rect.width : &ticker->rect.height) += random_below(41) - 20;
        break;
    case 2:
        *across += (random_below(3) - 1) * OVERLAY_SUBPIXELS;
        break;
    case 3:
        map_ink(ticker, vertical);
        ticker->picture.id += (uint64_t)1 << 32;
        break;
    case 4:
        *along -= *along % OVERLAY_SUBPIXELS;
        *across += *across < 0 ? -random_below(OVERLAY_SUBPIXELS) : random_below(OVERLAY_SUBPIXELS);
        break;
    case 5:
        *along -= *along % OVERLAY_SUBPIXELS;
        break;
    default:
        *along += random_below(601) - 300;
    }
}

static bool play_ticker(struct size size, bool vertical, int frames, struct error *error)
{
    struct pixel_format format = test_formats[random_below(2) ? 0 : random_below(4)];
    struct layers layers = {
        .base = {make_picture(size), make_picture(size), make_mask(size, RINGS), random_edge(),
                 random_below(2) * random_unit()},
        .overlay_count = 1 + random_below(2),
        .overlays = {make_ticker(size, vertical), make_overlay(size)},
        .dim = random_below(4) ? 0 : 100,
    };
    struct blender *reference = make_blender(SIMD_NONE, 1), *blender = make_blender(SIMD_AUTO, 1);
    struct renderer *renderer = make_renderer(size);
    struct surface wanted = make_surface(size, format);
    struct surface buffers[] = {make_surface(size, format), make_surface(size, format)};
    for (int frame = 0; frame < frames; frame++) {
        struct damage damage;
        renderer_draw(renderer, blender, &layers, &buffers[frame % 2], &damage);
        blender_draw_layers(reference, &layers, &wanted);
        if (!surfaces_equal(&buffers[frame % 2], &wanted, error))
            return error_set(error, "frame %d: %s", frame, error->text);
        if (random_below(30))
            move_ticker(&layers.overlays[0]);
        else
            layers.overlays[0] = make_ticker(size, random_below(2));
    }
    return true;
}

bool check_skipping_by_ink_changes_nothing(struct error *error)
{
    /* The first ones have more than 64 tiles each way, which share the bits of a map. */
    static const struct size notable[] = {{2100, 10}, {20, 600}};
    for (int seed = 0; seed < 48; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(200), 1 + random_below(40)};
        if (!play_ticker(seed < 8 ? notable[seed / 4] : size, seed % 2, 24, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

/* Draws over guard bytes that the renderer knows nothing of, to see how much of them it leaves. */
static bool draws_within(struct renderer *renderer, struct blender *blender, struct blend blend,
                         const struct surface *to, double least, double most, struct error *error)
{
    struct damage damage;
    memset(to->bytes, GUARD, to->pitch * to->size.height);
    renderer_draw(renderer, blender, &(struct layers){.base = blend}, to, &damage);
    double area = to->size.width * to->size.height, drawn = 0, damaged = 0;
    for (int y = 0; y < to->size.height; y++)
        for (int x = 0; x < to->size.width; x++)
            drawn += surface_pixel(to, x, y) >> 24 != GUARD;
    for (int i = 0; i < damage.count; i++)
        damaged += damage.rects[i].width * damage.rects[i].height;
    if (drawn < least * area || drawn > most * area || damaged > most * area)
        return error_set(error, "at progress %g, %.3f is drawn and %.3f damaged, not %g to %g",
                         blend.progress, drawn / area, damaged / area, least, most);
    return true;
}

bool check_skipping_skips(struct error *error)
{
    struct size size = {800, 128};
    for (int buffers = 1; buffers <= 2; buffers++) {
        fixture_reset(buffers);
        struct renderer *renderer = make_renderer(size);
        struct blender *blender = make_blender(SIMD_AUTO, 1);
        struct surface to[] = {make_surface(size, FORMAT_XRGB8888),
                               make_surface(size, FORMAT_XRGB8888)};
        /* A still, a curtain that closes and opens, and a still: only the first frames are whole.
         */
        struct picture scenes[] = {make_picture(size), plain(0x102030), make_picture(size)};
        struct mask mask = make_mask(size, RAMP_ACROSS);
        struct sweep sweeps[] = {{.edge.softness = 0.1}, {.edge.softness = 0.1, .backward = true}};
        for (int frame = -4; frame <= 64; frame++) {
            int half = frame > 30;
            struct blend blend = blend_sweep(&sweeps[half], &mask, scenes[half], scenes[half + 1],
                                             frame / 30.0 - half);
            bool first = frame<buffers - 4, moving = frame> 0 && frame < 60 + buffers;
            if (!draws_within(renderer, blender, blend, &to[(frame + 4) % buffers], first,
                              first ? 1 : moving * 0.22, error))
                return error_set(error, "%d buffers: %s", buffers, error->text);
        }
    }
    return true;
}

/* The block comes from another process. Whatever it holds, the last frame is right. */
bool check_corrupt_index(struct error *error)
{
    for (int seed = 0; seed < 20; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(1100), 1 + random_below(20)};
        struct blend blend = {make_picture(size), make_picture(size), make_mask(size, NOISE),
                              random_edge(), 0};
        for (size_t i = 0; i < mask_bytes(size); i++)
            ((uint8_t *)blend.mask.plane.values)[i] = random_below(256);
        struct renderer *renderer = make_renderer(size);
        struct blender *blender = make_blender(SIMD_AUTO, 1);
        struct surface got = make_surface(size, FORMAT_XRGB8888);
        struct surface wanted = surface_of(&blend.after.frame);
        for (int step = 0; step <= 8; step++) {
            struct damage damage;
            blend.progress = step / 8.0;
            renderer_draw(renderer, blender, &(struct layers){.base = blend}, &got, &damage);
        }
        if (!surfaces_equal(&got, &wanted, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}
