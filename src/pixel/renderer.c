/*
 * A buffer is remembered as two pictures and, for each, the tiles that show it alone. Nothing
 * about the mask or the progress is kept, so the record stays true whatever is drawn next.
 * Its overlays are remembered too, so a tile under one is redrawn only when either side changes.
 * Each frame of a video is a new picture, but the bars around it are kept.
 */
#include "pixel/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "damage.h"
#include "mask_sampler.h"
#include "paint.h"

struct record {
    struct surface surface;
    struct picture before, after; /* compared, never read: their pixels may be gone */
    struct tile_group *shows;
    struct panes *panes; /* their pixels may be gone too */
    struct bars before_bars, after_bars;
};

struct renderer {
    struct size size;
    struct record records[2]; /* the latest frame, then the other buffer's */
    struct tile_group *spare;
    struct panes panes[3], *spare_panes;
    uint64_t *tiles;
    uint64_t memory[];
};

struct renderer *renderer_create(struct size size)
{
    struct tile_grid grid = tile_grid_of(size);
    size_t groups = (size_t)grid.rows * grid.groups;
    size_t bytes =
        sizeof(struct renderer) + groups * (sizeof(uint64_t) + 3 * sizeof(struct tile_group));
    struct renderer *renderer = malloc(bytes);
    if (!renderer)
        return NULL;
    /* Unlike calloc(), this leaves no page for a frame to fault in. */
    explicit_bzero(renderer, bytes);
    renderer->size = size;
    renderer->tiles = renderer->memory;
    renderer->spare = (struct tile_group *)(renderer->memory + groups);
    renderer->records[0].shows = renderer->spare + groups;
    renderer->records[1].shows = renderer->spare + 2 * groups;
    renderer->spare_panes = &renderer->panes[0];
    renderer->records[0].panes = &renderer->panes[1];
    renderer->records[1].panes = &renderer->panes[2];
    return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
    free(renderer);
}

static uint64_t at_least(const struct kernels *kernels, const uint16_t *values, int limit)
{
    return limit > UINT16_MAX ? 0 : kernels->at_least(values, limit);
}

static void classify_tiles(const struct kernels *kernels, const struct recipe *recipe,
                           struct tile_grid grid, struct tile_group *shows)
{
    if (recipe->operation >= OP_HARD && recipe->mask.sampler) {
        recipe->mask.sampler->classify(recipe, kernels, grid, shows);
        return;
    }
    const struct tile_ranges *ranges = recipe->mask.tiles;
    for (int at = 0; at < grid.rows * grid.groups; at++) {
        if (recipe->operation >= OP_HARD) {
            uint64_t before = at_least(kernels, ranges[at].lowest, recipe->before_from);
            uint64_t after = ~at_least(kernels, ranges[at].highest, recipe->after_below);
            /* A corrupt index could claim both, and the record would then outlive the mask. */
            shows[at] = (struct tile_group){before, after & ~before};
        } else {
            shows[at] = (struct tile_group){recipe->operation == OP_COPY ? UINT64_MAX : 0, 0};
        }
    }
}

static uint64_t all_if_same(const struct picture *a, const struct picture *b)
{
    return picture_same(a, b) ? UINT64_MAX : 0;
}

/* Unmarks the tiles that show a video's background alone in both frames. */
static void keep_bars(const struct record *old, const struct record *new, struct tile_grid grid,
                      uint64_t *differ)
{
    for (int row = 0, at = 0; row < grid.rows; row++)
        for (int group = 0; group < grid.groups; group++, at++) {
            struct tile_group was = old->shows[at], is = new->shows[at];
            const struct {
                uint64_t tiles;
                const struct bars *was, *is;
            } pairs[] = {
                {was.before & is.before, &old->before_bars, &new->before_bars},
                {was.before & is.after, &old->before_bars, &new->after_bars},
                {was.after & is.before, &old->after_bars, &new->before_bars},
                {was.after & is.after, &old->after_bars, &new->after_bars},
            };
            for (size_t i = 0; i < COUNT_OF(pairs); i++)
                if (pairs[i].tiles)
                    differ[at] &=
                        ~(pairs[i].tiles & bars_shared(pairs[i].was, pairs[i].is, row, group));
        }
}

/* Marks the tiles in which two frames may differ. */
static void compare(const struct record *old, const struct record *new, struct tile_grid grid,
                    enum ink_detail detail, uint64_t *differ)
{
    struct tile_group before = {all_if_same(&new->before, &old->before),
                                all_if_same(&new->before, &old->after)};
    struct tile_group after = {all_if_same(&new->after, &old->before),
                               all_if_same(&new->after, &old->after)};
    for (int row = 0, at = 0; row < grid.rows; row++)
        for (int group = 0; group < grid.groups; group++, at++) {
            struct tile_group was = old->shows[at], is = new->shows[at];
            uint64_t same =
                (is.before & ((was.before & before.before) | (was.after & before.after))) |
                (is.after & ((was.before & after.before) | (was.after & after.after)));
            differ[at] = ~same & tile_grid_bits(grid, group);
        }
    if (new->before_bars.exist || new->after_bars.exist)
        keep_bars(old, new, grid, differ);
    panes_mark_changes(old->panes, new->panes, new->surface.size, detail, differ);
}

static int count_tiles(const uint64_t *tiles, struct tile_grid grid)
{
    int count = 0;
    for (int at = 0; at < grid.rows * grid.groups; at++)
        if (tiles[at])
            count += __builtin_popcountll(tiles[at]);
    return count;
}

static bool surface_same(const struct surface *a, const struct surface *b)
{
    return a->bytes == b->bytes && a->pitch == b->pitch && format_same(a->format, b->format);
}

void renderer_draw(struct renderer *renderer, struct blender *blender, const struct layers *layers,
                   const struct surface *to, struct damage *damage)
{
    const struct kernels *kernels = blender_kernels(blender);
    struct tile_grid grid = tile_grid_of(renderer->size);
    struct recipe recipe = recipe_of(&layers->base);
    struct record new = {
        .surface = *to,
        .before = recipe.before,
        .after = recipe.after,
        .shows = renderer->spare,
        .panes = renderer->spare_panes,
        .before_bars = bars_of(recipe.before.video, renderer->size),
        .after_bars = bars_of(recipe.after.video, renderer->size),
    };
    classify_tiles(kernels, &recipe, grid, new.shows);
    panes_init(new.panes, layers, renderer->size);

    compare(&renderer->records[0], &new, grid, INK_BOX, renderer->tiles);
    damage_from_tiles(damage, renderer->tiles, renderer->size);

    struct record *old = &renderer->records[to->bytes != renderer->records[0].surface.bytes];
    if (!surface_same(&old->surface, to))
        memset(old->shows, 0, (size_t)grid.rows * grid.groups * sizeof(*old->shows));
    compare(old, &new, grid, INK_TILES, renderer->tiles);
    int stale = count_tiles(renderer->tiles, grid);
    if (stale > 0)
        blender_paint(
            blender,
            (struct paint_job){new.panes, &recipe, to, new.shows, .stale = renderer->tiles}, stale);

    renderer->spare = old->shows;
    renderer->spare_panes = old->panes;
    *old = renderer->records[0];
    renderer->records[0] = new;
}
