/* The payload of an overlay's job: a `struct sheet_layout`, a ticker's ink map, and the frames. */
#pragma once

#include "loader/overlay.h"

#define SHEET_MAP_OFFSET 1024
_Static_assert(sizeof(struct sheet_layout) <= SHEET_MAP_OFFSET, "the layout fits");

/* The frames start on a cache line. */
static inline size_t sheet_pixels_offset(const struct sheet_layout *layout)
{
    size_t map = layout->dx || layout->dy ? ink_map_bytes(layout->size, layout->dy) : 0;
    return SHEET_MAP_OFFSET + (map + 63) / 64 * 64;
}

/* Where a ticker's frame lies on the panel, across its way. */
static inline int sheet_across(const struct sheet_layout *layout)
{
    return layout->dy ? layout->rect.x + layout->x : layout->rect.y + layout->y;
}

/* The longest side of a frame, which is just below cairo's. */
#define SHEET_SIDE_LIMIT 32000
