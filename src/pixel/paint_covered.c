#include "paint_covered.h"

#include <string.h>

/* Lists any of a span's tiles in the strip, by way of the workspace's columns. */
static void list_columns(const struct painter *painter, uint64_t tiles, struct strip *strip)
{
    uint16_t *columns = painter->workspace->columns;
    int count = 0;
    for (; tiles; tiles &= tiles - 1)
        columns[count++] = __builtin_ctzll(tiles) * TILE_WIDTH;
    columns[count] = columns[count + 1] = 0;
    strip->columns = columns;
    strip->count = count;
}

/* The workspace's span, in which pixels wait for the overlays or for another format. */
static struct tile_target scratch_target(const struct painter *painter)
{
    return (struct tile_target){(uint8_t *)painter->workspace->panes.pixels,
                                SPAN_STRIDE * sizeof(uint32_t), false};
}

static struct rows scratch_rows(const struct painter *painter)
{
    return (struct rows){painter->workspace->panes.pixels, SPAN_STRIDE};
}

static void draw_panes(const struct painter *painter, struct rows below, int ahead,
                       struct rect area, uint64_t tiles, struct tile_target to)
{
    size_t pitch = below.stride * sizeof(uint32_t);
    panes_draw(painter->job->panes, painter->job->kernels->video, &painter->workspace->panes, area,
               tiles, (struct samples){(const uint8_t *)below.pixels, pitch, ahead * pitch}, to);
}

void finish_tiles(const struct painter *painter, struct rows below, int ahead, struct rect area,
                  uint64_t tiles)
{
    const struct surface *surface = painter->job->to;
    struct tile_target to = {surface_at(surface, area.x, area.y), surface->pitch, painter->stream};
    if (painter->native) {
        draw_panes(painter, below, ahead, area, tiles, to);
        return;
    }
    draw_panes(painter, below, ahead, area, tiles, scratch_target(painter));
    struct strip strip = {
        .before = scratch_rows(painter),
        .to = to.bytes,
        .pitch = to.pitch,
        .rows = area.height,
    };
    list_columns(painter, tiles, &strip);
    pack_strip(painter, &strip, area.y);
}

void finish_cut_tile(const struct painter *painter, struct rect area)
{
    const struct surface *surface = painter->job->to;
    struct rows rows = scratch_rows(painter);
    if (painter->job->panes->count > 0)
        draw_panes(painter, rows, 0, (struct rect){area.x, area.y, TILE_WIDTH, area.height}, 1,
                   scratch_target(painter));
    for (int row = 0; row < area.height; row++) {
        uint8_t *to = surface_at(surface, area.x, area.y + row);
        if (painter->native)
            memcpy(to, pixel_at(&rows, 0, row), area.width * sizeof(uint32_t));
        else
            pack_pixels(surface->format, pixel_at(&rows, 0, row), to, area.width, area.y + row);
    }
}

void paint_covered_span(const struct painter *painter, const struct pass *pass, struct span span,
                        uint64_t tiles)
{
    const struct paint_job *job = painter->job;
    int rows_left = job->to->size.height - span.y;
    struct rect area = {span.x, span.y, span.width, MIN_OF(TILE_HEIGHT, rows_left)};
    if (panes_hide(job->panes, area)) {
        finish_tiles(painter, scratch_rows(painter), 0, area, tiles);
        return;
    }
    struct strip strip = strip_in(painter, pass, span);
    strip.ahead = MIN_OF(TILE_HEIGHT, rows_left - area.height);
    if (pass->operation == OP_COPY) {
        finish_tiles(painter, strip.before, pass->before.video ? 0 : strip.ahead, area, tiles);
        return;
    }
    struct tile_target scratch = scratch_target(painter);
    strip.to = scratch.bytes;
    strip.pitch = scratch.pitch;
    strip.stream = false;
    list_columns(painter, tiles, &strip);
    job->kernels->blend[pass->operation](job->recipe, &strip);
    finish_tiles(painter, scratch_rows(painter), 0, area, tiles);
}
