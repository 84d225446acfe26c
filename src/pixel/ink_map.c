#include "pixel/ink_map.h"

#include <string.h>

#include "overlay.h"

void ink_map_fill(uint64_t *lines, const struct frame *frame, bool vertical, int across)
{
    memset(lines, 0, ink_map_bytes(frame->size, vertical));
    for (int y = 0; y < frame->size.height; y++) {
        const uint32_t *row = frame_row(frame, y);
        for (int x = 0; x < frame->size.width; x++) {
            unsigned tile = vertical ? (unsigned)(across + x) / TILE_WIDTH
                                     : (unsigned)(across + y) / TILE_HEIGHT;
            lines[vertical ? y : x] |= (uint64_t)(row[x] != 0) << tile % 64;
        }
    }
}

bool pane_is_mapped(const struct pane *pane)
{
    const struct ink_map *map = &pane->map;
    return map->lines && (map->vertical ? pane->x == map->across && !pane->next_x
                                        : pane->y == map->across && !pane->next_y);
}

/* The union of `count` lines from `first` on, as far as they are among the map's `length`. */
static uint64_t lines_union(const uint64_t *lines, int length, int first, int count)
{
    uint64_t any = 0;
    for (int i = MAX_OF(first, 0); i < MIN_OF(first + count, length); i++)
        any |= lines[i];
    return any;
}

_Static_assert(GROUP_TILES == 64, "a vertical map's line is a group's set of tiles");

void pane_mark_ink(const struct pane *pane, const uint64_t *lines, int groups, uint64_t *tiles)
{
    struct rect ink = pane->ink;
    if (rect_is_empty(ink))
        return;
    struct size size = pane->frame.size;
    int top = ink.y / TILE_HEIGHT, bottom = (ink.y + ink.height - 1) / TILE_HEIGHT;
    int left = ink.x / TILE_WIDTH, right = (ink.x + ink.width - 1) / TILE_WIDTH;
    if (pane->map.vertical) {
        for (int group = left / GROUP_TILES; group <= right / GROUP_TILES; group++) {
            uint64_t box = tiles_between(left, right + 1, group);
            for (int row = top; row <= bottom; row++)
                tiles[row * groups + group] |=
                    box & lines_union(lines, size.height, row * TILE_HEIGHT - pane->y,
                                      TILE_HEIGHT + pane->next_y);
        }
        return;
    }
    for (int column = left; column <= right; column++) {
        uint64_t rows = lines_union(lines, size.width, column * TILE_WIDTH - pane->x,
                                    TILE_WIDTH + pane->next_x);
        for (int row = top; rows && row <= bottom; row++)
            tiles[row * groups + column / GROUP_TILES] |= (rows >> row % 64 & 1)
                                                          << column % GROUP_TILES;
    }
}
