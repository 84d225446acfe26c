#include "spec/overlay.h"

#include <math.h>
#include <string.h>

#include "spec/placement.h"
#include "util/base.h"

bool overlay_style_equal(const struct overlay_style *a, const struct overlay_style *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): styles are zeroed, padding and all */
    return memcmp(a, b, sizeof(*a)) == 0;
}

int length_pixels(struct length length, struct size screen)
{
    return (int)lround(length.is_percent ? length.value * (double)screen.height / 100
                                         : length.value);
}

struct rect overlay_room(const struct overlay_style *style, const struct viewport *viewport)
{
    struct rect inner = viewport_inner(viewport);
    int margin = length_pixels(style->margin, (struct size){inner.width, inner.height});
    /* A ticker runs from edge to edge. */
    int x = style->scroll > 0 ? 0 : MIN_OF(margin, inner.width * 9 / 20);
    int y = MIN_OF(margin, inner.height * 9 / 20);
    return (struct rect){inner.x + x, inner.y + y, inner.width - 2 * x, inner.height - 2 * y};
}

struct rect anchor_place(enum anchor anchor, struct size size, struct rect room)
{
    int column = (int)anchor % 3, row = (int)anchor / 3;
    return (struct rect){room.x + (room.width - size.width) * column / 2,
                         room.y + (room.height - size.height) * row / 2, size.width, size.height};
}

struct rect viewport_turn(const struct viewport *viewport, struct rect rect)
{
    int left = rect.x - viewport->window.x, top = rect.y - viewport->window.y;
    int right = viewport->window.width - left - rect.width;
    int bottom = viewport->window.height - top - rect.height;
    switch (viewport->rotate) {
    case 90:
        return (struct rect){bottom, left, rect.height, rect.width};
    case 180:
        return (struct rect){right, bottom, rect.width, rect.height};
    case 270:
        return (struct rect){top, right, rect.height, rect.width};
    default:
        return (struct rect){left, top, rect.width, rect.height};
    }
}
