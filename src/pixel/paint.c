#include "paint.h"

#include <string.h>

#include "paint_covered.h"

/* About how many tiles lie between a prefetch and its use. */
#define PREFETCH_TILES 32

static bool has_video(const struct pass *pass)
{
    return pass->before.video || pass->after.video;
}

/* Whether a picture or the mask has to be computed first, which is done a span at a time. */
static bool needs_spans(const struct painter *painter, const struct pass *pass)
{
    return has_video(pass) || (pass->operation >= OP_HARD && painter->job->recipe->mask.sampler);
}

bool format_same(struct pixel_format a, struct pixel_format b)
{
    return memcmp(&a, &b, sizeof(a)) == 0;
}

static pack_fn *pack_kernel(const struct kernels *kernels, struct pixel_format format)
{
    for (enum packing packing = 0; packing < PACK_COUNT; packing++)
        if (format_same(format, packing_formats[packing]))
            return kernels->pack[packing];
    return NULL;
}

ALWAYS_INLINE void paint_whole_tiles(const struct painter *painter, enum operation operation,
                                     const struct strip *strip, int y)
{
    kernel_fn *kernel = painter->job->kernels->blend[operation];
    if (painter->native) {
        kernel(painter->job->recipe, strip);
    } else if (operation == OP_COPY) {
        pack_strip(painter, strip, y);
    } else {
        uint32_t *line = painter->workspace->line;
        struct strip blend = *strip, pack = *strip;
        blend.to = (uint8_t *)line;
        blend.pitch = 0;
        pack.before = (struct rows){line, 0};
        blend.rows = pack.rows = 1;
        for (int row = 0; row < strip->rows; row++) {
            if (row > 0) {
                strip_descend(&blend, 1, blend.mask);
                pack.to += pack.pitch;
            }
            kernel(painter->job->recipe, &blend);
            pack_strip(painter, &pack, y + row);
        }
    }
}

/* Paints the first `count` of the workspace's columns, which count from the span's corner. */
ALWAYS_INLINE void paint_columns(const struct painter *painter, const struct pass *pass,
                                 struct span span, int count)
{
    uint16_t *columns = painter->workspace->columns;
    columns[count] = columns[count + 1] = columns[0];
    struct strip strip = strip_in(painter, pass, span);
    strip.columns = columns;
    strip.count = count;
    /* In a span, all of a tile's rows are read at once, after a pause for computing them. */
    int ahead =
        needs_spans(painter, pass) ? TILE_HEIGHT : MIN_OF(1 + PREFETCH_TILES / count, TILE_HEIGHT);
    strip.ahead = MIN_OF(ahead, painter->job->to->size.height - span.y - strip.rows);
    paint_whole_tiles(painter, pass->operation, &strip, span.y);
}

/* Lists the first tiles of a span in the workspace's columns, as a strip needs them. */
static const uint16_t *first_columns(const struct painter *painter, int count)
{
    uint16_t *columns = painter->workspace->columns;
    for (int i = 0; i < count; i++)
        columns[i] = i * TILE_WIDTH;
    columns[count] = columns[count + 1] = 0;
    return columns;
}

/* A kernel would run past the pictures' rows in the tile that the screen's edge cuts short. */
static void paint_cut_tile(const struct painter *painter, const struct pass *pass, int x, int top)
{
    const struct paint_job *job = painter->job;
    int width = job->to->size.width - x;
    bool masked = pass->operation >= OP_HARD;
    struct strip strip = strip_in(painter, pass, (struct span){x, top, TILE_WIDTH});
    for (int row = 0; row < strip.rows; row++) {
        const uint32_t *before = pixel_at(&strip.before, 0, row);
        const uint32_t *after = pixel_at(&strip.after, 0, row);
        uint32_t *line = painter->workspace->panes.pixels + (size_t)row * SPAN_STRIDE;
        for (int i = 0; i < width; i++)
            line[i] = recipe_pixel(job->recipe, pass->operation, before[i], after[i],
                                   masked ? strip.mask[row * strip.mask_stride + i] : 0);
    }
    finish_cut_tile(painter, (struct rect){x, top, width, strip.rows});
}

ALWAYS_INLINE void paint_stills(const struct painter *painter, const struct pass *pass,
                                const uint64_t *tiles, int y)
{
    uint16_t *columns = painter->workspace->columns;
    int count = 0;
    for (int group = 0; group < painter->grid.groups; group++)
        for (uint64_t bits = tiles[group]; bits; bits &= bits - 1)
            columns[count++] = (group * GROUP_TILES + __builtin_ctzll(bits)) * TILE_WIDTH;
    if (count == 0)
        return;

    int width = painter->job->to->size.width, last = columns[count - 1];
    bool cut = last + TILE_WIDTH > width;
    if (count > cut)
        paint_columns(painter, pass, (struct span){0, y, width}, count - cut);
    if (cut)
        paint_cut_tile(painter, pass, last, y);
}

/* Takes the first tiles that lie side by side out of a group's set, which is not empty. */
static struct span take_span(uint64_t *tiles, int row, int group)
{
    int first = __builtin_ctzll(*tiles);
    int count = __builtin_ctzll(~(*tiles >> first) | (uint64_t)1 << SPAN_LIMIT / TILE_WIDTH);
    *tiles &= ~tiles_between(first, first + count, 0);
    return (struct span){(group * GROUP_TILES + first) * TILE_WIDTH, row * TILE_HEIGHT,
                         count * TILE_WIDTH};
}

/* The same with the gaps between them, as far as a span reaches. */
static struct span take_span_with_gaps(uint64_t *tiles, int row, int group)
{
    int first = __builtin_ctzll(*tiles);
    uint64_t taken = *tiles & first_tiles(SPAN_LIMIT) << first;
    *tiles &= ~taken;
    return (struct span){(group * GROUP_TILES + first) * TILE_WIDTH, row * TILE_HEIGHT,
                         (GROUP_TILES - __builtin_clzll(taken) - first) * TILE_WIDTH};
}

/* Converts straight into the surface the tiles that show one layer alone. Returns the others. */
static uint64_t paint_bare_layers(const struct painter *painter, const struct video_plan *video,
                                  uint64_t tiles, int row, int group)
{
    const struct surface *to = painter->job->to;
    for (size_t i = 0; i < video->picture->layer_count; i++) {
        uint64_t bare = tiles & video_tiles_of_layer(video->picture, i, row, group);
        tiles &= ~bare;
        while (bare) {
            struct span span = take_span(&bare, row, group);
            struct tile_target target = {to->bytes + span.y * to->pitch + (size_t)span.x * 4,
                                         to->pitch, painter->stream};
            layer_draw(&video->layers[i], &painter->scratch->layer, span, &target);
        }
    }
    return tiles;
}

static void paint_spans(const struct painter *painter, const struct pass *pass, uint64_t tiles,
                        int row, int group, bool covered)
{
    if (painter->native && pass->operation == OP_COPY && !covered)
        tiles = paint_bare_layers(painter, pass->before.video, tiles, row, group);
    /* Gaps cost nothing unless the whole span has to be computed first. */
    bool gaps = covered && !needs_spans(painter, pass);
    while (tiles) {
        uint64_t from_first = tiles >> __builtin_ctzll(tiles);
        struct span span =
            gaps ? take_span_with_gaps(&tiles, row, group) : take_span(&tiles, row, group);
        bool cut = span.x + span.width > painter->job->to->size.width;
        int count = span.width / TILE_WIDTH - cut;
        span.width = count * TILE_WIDTH;
        if (count > 0 && covered) {
            paint_covered_span(painter, pass, span, from_first & first_tiles(span.width));
        } else if (count > 0) {
            first_columns(painter, count);
            paint_columns(painter, pass, span, count);
        }
        if (cut)
            paint_cut_tile(painter, pass, span.x + span.width, span.y);
    }
}

ALWAYS_INLINE void paint_pass(const struct painter *painter, const struct pass *pass,
                              const uint64_t *tiles, int row)
{
    if (!needs_spans(painter, pass)) {
        paint_stills(painter, pass, tiles, row * TILE_HEIGHT);
        return;
    }
    for (int group = 0; group < painter->grid.groups; group++)
        if (tiles[group])
            paint_spans(painter, pass, tiles[group], row, group, false);
}

/* Paints a row's `tiles` that lie under an overlay, and takes them out. Not 0 if any are left. */
static uint64_t paint_covered_tiles(const struct painter *painter, const struct pass *pass,
                                    uint64_t *tiles, int row)
{
    uint64_t any = 0;
    for (int group = 0; group < painter->grid.groups; group++) {
        uint64_t covered =
            tiles[group] ? tiles[group] & panes_tiles(painter->job->panes, row, group) : 0;
        if (covered)
            paint_spans(painter, pass, covered, row, group, true);
        tiles[group] &= ~covered;
        any |= tiles[group];
    }
    return any;
}

static struct painter painter_of(const struct paint_job *job, struct workspace *workspace,
                                 struct video_scratch *scratch)
{
    const struct surface *to = job->to;
    struct painter painter = {
        .job = job,
        .workspace = workspace,
        .scratch = scratch,
        .grid = tile_grid_of(to->size),
        .native = format_same(to->format, FORMAT_XRGB8888),
        .pack = pack_kernel(job->kernels, to->format),
    };
    painter.stream = painter.native && ((uintptr_t)to->bytes | to->pitch) % 64 == 0;
    return painter;
}

/*
 * Has the CPU look up the surface's pages for a row of tiles, around column `x`. A store waits for
 * such a look-up, and a prefetch does not. It must be inlined: gcc takes a function that only
 * prefetches for one with no effect, and drops the calls.
 */
ALWAYS_INLINE void prefetch_pages(const struct surface *to, size_t x, int top)
{
#pragma GCC unroll 4
    for (int y = 0; y < TILE_HEIGHT; y++)
        prefetch_ahead(to->bytes, (top + y) * to->pitch + x * to->format.bytes);
}

void paint_copy(const struct paint_job *job, struct workspace *workspace, struct rows from,
                struct rect to, int ahead)
{
    const struct painter painter = painter_of(job, workspace, NULL);
    const struct surface *surface = job->to;
    struct strip strip = {
        .before = from,
        .after = from,
        .to = surface_at(surface, to.x, to.y),
        .pitch = surface->pitch,
        .columns = workspace->columns,
        .rows = to.height,
        .ahead = ahead,
        .stream = painter.stream,
    };
    bool overlaid = panes_touch(job->panes, to);
    if (painter.native && !overlaid && to.height == TILE_HEIGHT && to.width % TILE_WIDTH == 0 &&
        to.width < surface->size.width) {
        strip.count = to.width / TILE_WIDTH;
        job->kernels->copy_tiles(job->recipe, &strip);
        return;
    }
    strip.ahead = MIN_OF(ahead, 1);
    for (int x = 0; x < to.width; x += GROUP_TILES * TILE_WIDTH)
        prefetch_pages(surface, to.x + x, to.y + TILE_HEIGHT);
    int whole = to.width / TILE_WIDTH * TILE_WIDTH;
    if (whole < to.width) {
        for (int row = 0; row < to.height; row++)
            memcpy(workspace->panes.pixels + (size_t)row * SPAN_STRIDE, pixel_at(&from, whole, row),
                   (to.width - whole) * sizeof(uint32_t));
        finish_cut_tile(&painter, (struct rect){to.x + whole, to.y, to.width - whole, to.height});
    }
    if (overlaid) {
        for (int x = 0; x < whole; x += SPAN_LIMIT) {
            struct rect area = {to.x + x, to.y, MIN_OF(SPAN_LIMIT, whole - x), to.height};
            finish_tiles(&painter, (struct rows){pixel_at(&from, x, 0), from.stride}, ahead, area,
                         first_tiles(area.width));
        }
        return;
    }
    strip.count = whole / TILE_WIDTH;
    if (strip.count == 0)
        return;
    first_columns(&painter, strip.count);
    paint_whole_tiles(&painter, OP_COPY, &strip, to.y);
}

static bool any_stale(const struct paint_job *job, int first, int count)
{
    struct tile_grid grid = tile_grid_of(job->to->size);
    uint64_t any = !job->stale;
    for (int at = first * grid.groups; !any && at < MIN_OF(first + count, grid.rows) * grid.groups;
         at++)
        any = job->stale[at];
    return any;
}

void paint_rows(const struct paint_job *job, struct workspace *workspace,
                struct video_scratch *scratch, int first, int count)
{
    if (!any_stale(job, first, count))
        return;
    const struct painter painter = painter_of(job, workspace, scratch);
    const struct pass passes[] = {
        {job->recipe->operation, job->before, job->after},
        {OP_COPY, job->after, job->after},
        {OP_COPY, job->before, job->before},
    };
    /* With a video the front is quicker last, once the long copies have touched its pages. */
    bool front_last = has_video(&passes[0]);
    uint64_t tiles[COUNT_OF(passes)][GROUP_LIMIT] = {0};

    for (int row = first; row < MIN_OF(first + count, painter.grid.rows); row++) {
        uint64_t any[COUNT_OF(passes)] = {0};
        for (int group = 0; group < painter.grid.groups; group++) {
            int at = row * painter.grid.groups + group;
            struct tile_group shows = job->shows ? job->shows[at] : (struct tile_group){0};
            uint64_t stale = job->stale ? job->stale[at] : tile_grid_bits(painter.grid, group);
            uint64_t next = job->stale && row + 1 < painter.grid.rows
                                ? job->stale[at + painter.grid.groups]
                                : stale;
            /* Just past the next row's tiles: a line in the cache is slower to stream to. */
            if (next) {
                size_t end = (size_t)(group + 1) * GROUP_TILES - __builtin_clzll(next);
                prefetch_pages(job->to, (end + 1) * TILE_WIDTH, (row + 1) * TILE_HEIGHT);
            }
            tiles[0][group] = stale & ~(shows.before | shows.after);
            tiles[1][group] = stale & shows.after;
            tiles[2][group] = stale & shows.before;
            any[0] |= tiles[0][group];
            any[1] |= tiles[1][group];
            any[2] |= tiles[2][group];
        }
        for (size_t i = 0; job->panes->count > 0 && i < COUNT_OF(passes); i++)
            if (any[i])
                any[i] = paint_covered_tiles(&painter, &passes[i], tiles[i], row);
        if (any[0] && !front_last)
            paint_pass(&painter, &passes[0], tiles[0], row);
        for (size_t i = 1; i < COUNT_OF(passes); i++)
            if (any[i])
                paint_pass(&painter, &passes[i], tiles[i], row);
        if (any[0] && front_last)
            paint_pass(&painter, &passes[0], tiles[0], row);
    }
    if (job->kernels->flush)
        job->kernels->flush();
}
