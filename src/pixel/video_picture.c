#include "video_picture.h"

#include <string.h>

#include "kernel_over.h"

void video_plan_init(struct video_plan *plan, const struct video_picture *picture,
                     const struct video_kernels *kernels)
{
    plan->picture = picture;
    plan->kernels = kernels;
    for (size_t i = 0; i < picture->layer_count; i++)
        layer_plan_init(&plan->layers[i], &picture->layers[i], kernels);
}

static struct rect words_rect(const struct video_picture *picture)
{
    struct rect rect = picture->words_rect;
    if (!picture->words.pixels)
        return (struct rect){0};
    return (struct rect){rect.x, rect.y, MIN_OF(rect.width, picture->words.size.width),
                         MIN_OF(rect.height, picture->words.size.height)};
}

static struct tile_target target_of(uint32_t *pixels)
{
    return (struct tile_target){(uint8_t *)pixels, SPAN_STRIDE * sizeof(*pixels), false};
}

/* `pixels` holds the part `area` of the screen, of which the layer may cover any share. */
static void add_layer(const struct layer_plan *plan, struct video_scratch *scratch,
                      struct rect area, uint32_t *pixels)
{
    struct rect part = rect_intersection(area, plan->layer->to);
    if (part.width <= 0 || part.height <= 0)
        return;
    int margin = part.x % TILE_WIDTH, tiles = (margin + part.width + TILE_WIDTH - 1) / TILE_WIDTH;
    struct tile_target whole_tiles = target_of(scratch->pixels[2]);
    layer_draw(plan, &scratch->layer, (struct span){part.x - margin, area.y, tiles * TILE_WIDTH},
               &whole_tiles);
    for (int y = part.y; y < part.y + part.height; y++) {
        size_t row = (size_t)(y - area.y) * SPAN_STRIDE;
        memcpy(pixels + row + (part.x - area.x), scratch->pixels[2] + row + margin,
               part.width * sizeof(*pixels));
    }
}

static void add_words(const struct video_plan *plan, struct rect area, uint32_t *pixels)
{
    struct rect words = words_rect(plan->picture), part = rect_intersection(area, words);
    if (part.width <= 0)
        return;
    int bulk = part.width / TILE_WIDTH * TILE_WIDTH;
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint32_t *above = frame_row(&plan->picture->words, y - words.y) + (part.x - words.x);
        uint32_t *below = pixels + (size_t)(y - area.y) * SPAN_STRIDE + (part.x - area.x);
        if (bulk > 0)
            plan->kernels->over(&(struct over_job){.below = {(const uint8_t *)below, 0, 0},
                                                   .above = {(const uint8_t *)above, 0, 0},
                                                   .to = target_of(below),
                                                   .tiles = tiles_between(0, bulk / TILE_WIDTH, 0),
                                                   .rows = 1});
        for (int x = bulk; x < part.width; x++)
            below[x] = pixel_over(above[x], below[x]);
    }
}

static void fill_tiles(uint32_t *pixels, int width, uint32_t color)
{
    /* A loop of a fixed length is one that the compiler vectorises at -O2. */
    for (size_t row = 0; row < TILE_HEIGHT; row++)
        for (size_t x = 0; x < (size_t)width; x += TILE_WIDTH)
            for (size_t i = 0; i < TILE_WIDTH; i++)
                pixels[row * SPAN_STRIDE + x + i] = 0xff000000U | color;
}

void video_draw(const struct video_plan *plan, struct video_scratch *scratch, struct span span,
                int side)
{
    const struct video_picture *picture = plan->picture;
    struct rect area = {span.x, span.y, span.width, TILE_HEIGHT};
    uint32_t *pixels = scratch->pixels[side];

    /* Nothing is drawn below the highest layer that covers the whole span. */
    size_t above = picture->layer_count;
    while (above > 0 && !rect_contains(picture->layers[above - 1].to, area))
        above--;
    if (above > 0) {
        struct tile_target target = target_of(pixels);
        layer_draw(&plan->layers[above - 1], &scratch->layer, span, &target);
    } else {
        fill_tiles(pixels, span.width, picture->background);
    }
    for (; above < picture->layer_count; above++)
        add_layer(&plan->layers[above], scratch, area, pixels);
    add_words(plan, area, pixels);
}

uint64_t video_tiles_of_layer(const struct video_picture *picture, size_t layer, int row, int group)
{
    uint64_t tiles = tiles_within(picture->layers[layer].to, row, group);
    while (++layer < picture->layer_count)
        tiles &= ~tiles_touching(picture->layers[layer].to, row, group);
    return tiles & ~tiles_touching(words_rect(picture), row, group);
}

struct bars bars_of(const struct video_picture *picture, struct size screen)
{
    if (!picture)
        return (struct bars){.exist = false};
    struct bars bars = {true, picture->background, {words_rect(picture)}};
    for (size_t i = 0; i < picture->layer_count; i++) {
        bars.content[1 + i] = picture->layers[i].to;
        if (rect_contains(picture->layers[i].to, (struct rect){0, 0, screen.width, screen.height}))
            bars.exist = false;
    }
    return bars;
}

uint64_t bars_shared(const struct bars *a, const struct bars *b, int row, int group)
{
    if (!a->exist || !b->exist || a->color != b->color)
        return 0;
    uint64_t content = 0;
    for (size_t i = 0; i < COUNT_OF(a->content); i++)
        content |=
            tiles_touching(a->content[i], row, group) | tiles_touching(b->content[i], row, group);
    return ~content;
}
