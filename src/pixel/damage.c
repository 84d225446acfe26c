#include "damage.h"

#include "tile.h"

/* The screen is cut into bands, each with a few rectangles side by side. */
#define BANDS 16
#define RECTS_PER_BAND (DAMAGE_LIMIT / BANDS)

/* A rectangle that continues one from the band above makes that one taller. */
static void add_rect(struct damage *damage, struct rect rect)
{
    for (int i = 0; i < damage->count; i++) {
        struct rect *above = &damage->rects[i];
        if (above->x == rect.x && above->width == rect.width &&
            above->y + above->height == rect.y) {
            above->height += rect.height;
            return;
        }
    }
    damage->rects[damage->count++] = rect;
}

static void add_band(struct damage *damage, const uint64_t *changed, struct size size, int first,
                     int end)
{
    int groups = tile_grid_of(size).groups, top = end, bottom = first;
    uint64_t columns[GROUP_LIMIT] = {0};
    for (int row = first; row < end; row++)
        for (int group = 0; group < groups; group++) {
            uint64_t bits = changed[row * groups + group];
            columns[group] |= bits;
            if (bits) {
                top = MIN_OF(top, row);
                bottom = row + 1;
            }
        }

    int y = top * TILE_HEIGHT, height = MIN_OF(bottom * TILE_HEIGHT, size.height) - y, count = 0;
    struct rect runs[RECTS_PER_BAND];
    for (int group = 0; group < groups; group++)
        for (uint64_t bits = columns[group]; bits; bits &= bits - 1) {
            int x = (group * GROUP_TILES + __builtin_ctzll(bits)) * TILE_WIDTH;
            if (count == 0 ||
                (count < RECTS_PER_BAND && x > runs[count - 1].x + runs[count - 1].width))
                runs[count++] = (struct rect){x, y, 0, height};
            runs[count - 1].width = MIN_OF(x + TILE_WIDTH, size.width) - runs[count - 1].x;
        }
    for (int i = 0; i < count; i++)
        add_rect(damage, runs[i]);
}

void damage_from_tiles(struct damage *damage, const uint64_t *changed, struct size size)
{
    int rows = tile_grid_of(size).rows;
    damage->count = 0;
    for (int band = 0; band < BANDS; band++)
        add_band(damage, changed, size, rows * band / BANDS, rows * (band + 1) / BANDS);
}
