/*
 * A span is cut into runs of tiles that have the same panes above them. Each pane is one pass of
 * the kernel over a run, through scratch memory, and the highest one's pass stores the result.
 */
#include "overlay.h"

#include <string.h>

#define OPAQUE 0xff000000U
#define SCRATCH_PITCH (SPAN_STRIDE * sizeof(uint32_t))

/* lerp_rows() stays within its rows for multiples of this many pixels. */
#define LERP_PIXELS 8

_Static_assert(OVERLAY_SUBPIXELS == LERP_ONE, "a subpixel is a step of the weight");

static struct pane pane_of(const struct overlay *overlay, struct rect screen)
{
    const struct picture *picture = &overlay->picture;
    struct rect window = rect_intersection(overlay->rect, screen);
    if (!picture->frame.pixels)
        return (struct pane){.window = window, .band = picture->color | OPAQUE};

    int left = -overlay->x, top = -overlay->y;
    int across = left & (LERP_ONE - 1), down = across ? 0 : top & (LERP_ONE - 1);
    struct pane pane = {
        .band = overlay->band,
        .x = overlay->rect.x - (left >> LERP_BITS),
        .y = overlay->rect.y - (top >> LERP_BITS),
        .weight = across + down,
        .next_x = across > 0,
        .next_y = down > 0,
        .frame = picture->frame,
        .id = picture->id,
        .map = overlay->map,
    };
    struct rect reach = {pane.x - pane.next_x, pane.y - pane.next_y,
                         pane.frame.size.width + pane.next_x, pane.frame.size.height + pane.next_y};
    pane.ink = rect_intersection(reach, window);
    pane.inner =
        rect_intersection((struct rect){pane.x, pane.y, pane.frame.size.width - pane.next_x,
                                        pane.frame.size.height - pane.next_y},
                          window);
    pane.window = pane.band ? window : pane.ink;
    return pane;
}

void panes_init(struct panes *panes, const struct layers *layers, struct size screen)
{
    struct rect whole = {0, 0, screen.width, screen.height};
    panes->count = panes->overlay_count = layers->overlay_count;
    panes->dim = layers->dim;
    for (size_t i = 0; i < layers->overlay_count; i++)
        panes->list[i] = pane_of(&layers->overlays[i], whole);
    if (layers->dim)
        panes->list[panes->count++] =
            (struct pane){.window = whole, .band = (uint32_t)layers->dim << 24};
}

uint64_t panes_tiles(const struct panes *panes, int row, int group)
{
    uint64_t tiles = 0;
    for (size_t i = 0; i < panes->count; i++)
        tiles |= tiles_touching(panes->list[i].window, row, group);
    return tiles;
}

static void mark_rect(struct rect rect, struct size screen, uint64_t *tiles)
{
    if (rect_is_empty(rect))
        return;
    int groups = tile_grid_of(screen).groups;
    int first = rect.y / TILE_HEIGHT, last = (rect.y + rect.height - 1) / TILE_HEIGHT;
    for (int group = 0; group < groups; group++) {
        uint64_t bits = tiles_touching(rect, first, group);
        for (int row = first; row <= last; row++)
            tiles[row * groups + group] |= bits;
    }
}

static bool rect_same(struct rect a, struct rect b)
{
    return memcmp(&a, &b, sizeof(a)) == 0;
}

static bool ink_same(const struct pane *a, const struct pane *b)
{
    return a->id == b->id && a->id != 0 && rect_same(a->ink, b->ink) && a->x == b->x &&
           a->y == b->y && a->weight == b->weight && a->next_x == b->next_x;
}

static bool share_a_map(const struct pane *a, const struct pane *b)
{
    return a->id == b->id && a->id != 0 && pane_is_mapped(a) && pane_is_mapped(b);
}

void panes_mark_changes(const struct panes *old, const struct panes *new, struct size screen,
                        enum ink_detail detail, uint64_t *tiles)
{
    static const struct pane none;
    if (old->dim != new->dim)
        mark_rect((struct rect){0, 0, screen.width, screen.height}, screen, tiles);
    for (size_t i = 0; i < MAX_OF(old->overlay_count, new->overlay_count); i++) {
        const struct pane *was = i < old->overlay_count ? &old->list[i] : &none;
        const struct pane *is = i < new->overlay_count ? &new->list[i] : &none;
        if (was->band != is->band || (is->band && !rect_same(was->window, is->window))) {
            mark_rect(was->window, screen, tiles);
            mark_rect(is->window, screen, tiles);
        } else if (ink_same(was, is)) {
            continue;
        } else if (detail == INK_TILES && share_a_map(was, is)) {
            pane_mark_ink(was, is->map.lines, tile_grid_of(screen).groups, tiles);
            pane_mark_ink(is, is->map.lines, tile_grid_of(screen).groups, tiles);
        } else {
            mark_rect(was->ink, screen, tiles);
            mark_rect(is->ink, screen, tiles);
        }
    }
}

bool panes_touch(const struct panes *panes, struct rect area)
{
    for (size_t i = 0; i < panes->count; i++)
        if (rects_meet(panes->list[i].window, area))
            return true;
    return false;
}

bool panes_hide(const struct panes *panes, struct rect area)
{
    for (size_t i = 0; i < panes->count; i++)
        if (panes->list[i].band >= OPAQUE && rect_contains(panes->list[i].window, area))
            return true;
    return false;
}

static uint32_t frame_pixel(const struct frame *frame, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < frame->size.width && y < frame->size.height;
    return inside ? frame_row(frame, y)[x] : 0;
}

/* What the pane's frame gives the screen's pixel (x, y). */
static uint32_t ink_pixel(const struct pane *pane, int x, int y)
{
    x -= pane->x;
    y -= pane->y;
    uint32_t a = frame_pixel(&pane->frame, x, y), result = 0;
    uint32_t b = frame_pixel(&pane->frame, x + pane->next_x, y + pane->next_y);
    for (int shift = 0; shift < 32; shift += 8)
        result |= (uint32_t)sample_lerp(a >> shift & 255, b >> shift & 255, pane->weight) << shift;
    return result;
}

/* The frame from the screen's pixel (x, y) on, which must show one of its pixels. */
static struct samples ink_at(const struct pane *pane, int x, int y)
{
    size_t pitch = pane->frame.stride * sizeof(uint32_t);
    return (struct samples){(const uint8_t *)(frame_row(&pane->frame, y - pane->y) + x - pane->x),
                            pitch, TILE_HEIGHT * pitch};
}

/* The bytes from a pixel of the frame to the one that it is mixed with. */
static size_t next_offset(const struct pane *pane)
{
    return (pane->next_x + pane->next_y * pane->frame.stride) * sizeof(uint32_t);
}

/* ink_pixel() for at least LERP_PIXELS of a row, none of which is mixed with the frame's outside.
 */
static void shift_pixels(const struct pane *pane, const struct video_kernels *kernels, int x, int y,
                         int count, uint32_t *to)
{
    struct samples pair = ink_at(pane, x, y);
    pair.stride = next_offset(pane);
    int bulk = count / LERP_PIXELS * LERP_PIXELS, last = count - LERP_PIXELS;
    kernels->lerp_rows(&pair, pane->weight, (uint8_t *)to, bulk * (int)sizeof(*to));
    if (bulk == count)
        return;
    pair.bytes += last * sizeof(*to);
    kernels->lerp_rows(&pair, pane->weight, (uint8_t *)(to + last), LERP_PIXELS * sizeof(*to));
}

/* The frame as a picture in `above`, for a run that has an edge of it in each tile. */
static struct samples ink_in(const struct pane *pane, const struct video_kernels *kernels,
                             struct rect run, uint32_t *above)
{
    struct rect part = rect_intersection(pane->ink, run);
    struct rect inner = rect_intersection(pane->inner, run);
    for (int y = run.y; y < run.y + run.height; y++) {
        uint32_t *row = above + (size_t)(y - run.y) * SPAN_STRIDE;
        if (y < part.y || y >= part.y + part.height) {
            memset(row, 0, run.width * sizeof(*row));
            continue;
        }
        memset(row, 0, TILE_WIDTH * sizeof(*row));
        memset(row + run.width - TILE_WIDTH, 0, TILE_WIDTH * sizeof(*row));
        int x = part.x;
        if (inner.width >= LERP_PIXELS && y >= inner.y && y < inner.y + inner.height) {
            for (; x < inner.x; x++)
                row[x - run.x] = ink_pixel(pane, x, y);
            shift_pixels(pane, kernels, x, y, inner.width, row + (x - run.x));
            x += inner.width;
        }
        for (; x < part.x + part.width; x++)
            row[x - run.x] = ink_pixel(pane, x, y);
    }
    return (struct samples){(const uint8_t *)above, SCRATCH_PITCH, 0};
}

/* The band as a picture in `above`, for a run that it covers in part. */
static struct samples band_in(const struct pane *pane, struct rect run, uint32_t *above)
{
    struct rect part = rect_intersection(pane->window, run);
    for (int y = run.y; y < run.y + run.height; y++) {
        uint32_t *row = above + (size_t)(y - run.y) * SPAN_STRIDE;
        memset(row, 0, run.width * sizeof(*row));
        for (int x = 0; y >= part.y && y < part.y + part.height && x < part.width; x++)
            row[part.x - run.x + x] = pane->band;
    }
    return (struct samples){(const uint8_t *)above, SCRATCH_PITCH, 0};
}

/* The passes over one run. The latest is held back, until it is known whether it is the last. */
struct passes {
    const struct video_kernels *kernels;
    struct tile_target between; /* where all but the last one store */
    struct over_job job;
};

/* Carries out the pass that is held back, so that the next one starts from its result. */
static void finish_pass(struct passes *passes)
{
    struct over_job *job = &passes->job;
    job->to = passes->between;
    passes->kernels->over(job);
    job->below = (struct samples){job->to.bytes, job->to.pitch, 0};
    job->above.bytes = NULL;
    job->weight = 0;
    job->band = 0;
}

static void add_pane(struct passes *passes, const struct pane *pane, struct rect run,
                     uint32_t *above)
{
    struct over_job *job = &passes->job;
    if (pane->band && (job->band || job->above.bytes))
        finish_pass(passes);
    if (pane->band && rect_contains(pane->window, run))
        job->band = pane->band;
    else if (pane->band)
        job->above = band_in(pane, run, above);

    if (!rects_meet(pane->ink, run))
        return;
    if (job->above.bytes)
        finish_pass(passes);
    if (rect_contains(pane->inner, run)) {
        job->above = ink_at(pane, run.x, run.y);
        job->weight = pane->weight;
        job->next = next_offset(pane);
    } else {
        job->above = ink_in(pane, passes->kernels, run, above);
    }
}

/* Ends the run at the tiles' boundary `x`, if that lies within it. */
static void cut_run(struct rect *run, int x)
{
    if (x > run->x && x < run->x + run->width)
        run->width = x - run->x;
}

/* The first tiles of `area`, such that each band and frame has an edge in all or none of them. */
static struct rect first_run(const struct panes *panes, struct rect area)
{
    const int down = ~(TILE_WIDTH - 1), up = TILE_WIDTH - 1;
    for (const struct pane *pane = panes->list; pane < panes->list + panes->count; pane++) {
        struct rect window = pane->window, ink = pane->ink, inner = pane->inner;
        if (pane->band && rects_meet(window, area)) {
            cut_run(&area, window.x & down);
            cut_run(&area, (window.x + up) & down);
            cut_run(&area, (window.x + window.width) & down);
            cut_run(&area, (window.x + window.width + up) & down);
        }
        if (rects_meet(ink, area)) {
            cut_run(&area, ink.x & down);
            cut_run(&area, (inner.x + up) & down);
            cut_run(&area, (inner.x + inner.width) & down);
            cut_run(&area, (ink.x + ink.width + up) & down);
        }
    }
    return area;
}

static struct samples samples_after(struct samples samples, size_t bytes)
{
    samples.bytes += bytes;
    return samples;
}

void panes_draw(const struct panes *panes, const struct video_kernels *kernels,
                struct pane_scratch *scratch, struct rect area, uint64_t tiles,
                struct samples below, struct tile_target to)
{
    while (tiles) {
        int first = __builtin_ctzll(tiles), x = first * TILE_WIDTH;
        struct rect run =
            first_run(panes, (struct rect){area.x + x, area.y, area.width - x, area.height});
        uint64_t own = tiles & tiles_between(first, first + run.width / TILE_WIDTH, 0);
        tiles &= ~own;

        size_t bytes = x * sizeof(uint32_t);
        struct passes passes = {
            kernels,
            {(uint8_t *)scratch->pixels + bytes, SCRATCH_PITCH, false},
            {.below = samples_after(below, bytes), .tiles = own >> first, .rows = run.height},
        };
        for (size_t i = 0; i < panes->count; i++)
            if (rects_meet(panes->list[i].window, run))
                add_pane(&passes, &panes->list[i], run, scratch->above);
        passes.job.to = (struct tile_target){to.bytes + bytes, to.pitch, to.stream};
        kernels->over(&passes.job);
    }
}
