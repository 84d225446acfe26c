/* Where a frame that slides along one axis is not clear, so that the renderer can skip the rest. */
#pragma once

#include "pixel/blend.h"

/*
 * `lines` has a word for each column of a frame that slides sideways, or for each row of one that
 * slides up or down. Its bit n % 64 is set if that line has ink in the screen's nth row, or column,
 * of tiles.
 */
struct ink_map {
    const uint64_t *lines; /* NULL for no map */
    bool vertical;
    int across; /* the map holds while this is the frame's y on the screen, or its x if vertical */
};

static inline size_t ink_map_bytes(struct size frame, bool vertical)
{
    return (size_t)(vertical ? frame.height : frame.width) * sizeof(uint64_t);
}

void ink_map_fill(uint64_t *lines, const struct frame *frame, bool vertical, int across);
