#pragma once

#include "spec/geometry.h"
#include "util/base.h"

/*
 * The columns and rows of a grid on a screen, where no cell is smaller than a pixel. A grid without
 * a height has near-square cells, `width` of them along the screen's longer side.
 */
static inline struct size grid_on(struct size grid, struct size screen)
{
    if (!grid.height) {
        int longer = MAX_OF(screen.width, screen.height), count = MIN_OF(grid.width, longer);
        grid = (struct size){(screen.width * count + longer / 2) / longer,
                             (screen.height * count + longer / 2) / longer};
    }
    return (struct size){CLAMP_TO(grid.width, 1, screen.width),
                         CLAMP_TO(grid.height, 1, screen.height)};
}
