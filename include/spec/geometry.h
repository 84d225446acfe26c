/* Sizes, rectangles, and which part of the picture a panel shows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The longest side of a screen or a video wall. */
#define SIDE_LIMIT 16384

struct size {
    int width, height;
};

struct point {
    double x, y;
};

struct rect {
    int x, y, width, height;
};

static inline bool rect_is_empty(struct rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

/* It is empty where they do not meet. */
static inline struct rect rect_intersection(struct rect a, struct rect b)
{
    int x = a.x > b.x ? a.x : b.x, y = a.y > b.y ? a.y : b.y;
    int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return (struct rect){x, y, right - x, bottom - y};
}

static inline bool rects_meet(struct rect a, struct rect b)
{
    return !rect_is_empty(rect_intersection(a, b));
}

static inline bool rect_contains(struct rect outer, struct rect inner)
{
    struct rect shared = rect_intersection(outer, inner);
    return shared.width == inner.width && shared.height == inner.height;
}

/* A rectangle whose edges may lie between pixels. */
struct area {
    double x, y, width, height;
};

/*
 * Slides and masks are laid out upright on `canvas`. `window` is cut from that and turned
 * clockwise by `rotate` degrees, which gives the panel's pixels in scan-out order.
 */
struct viewport {
    struct size canvas;
    struct rect window; /* the whole canvas, except on a video wall */
    int rotate;         /* 0, 90, 180 or 270 */
    struct size margin; /* background at each side of the canvas; masks ignore it */
};

static inline struct viewport viewport_plain(struct size size)
{
    return (struct viewport){.canvas = size, .window = {0, 0, size.width, size.height}};
}

static inline struct size size_turned(struct size size, int degrees)
{
    return degrees % 180 ? (struct size){size.height, size.width} : size;
}

static inline struct size viewport_panel(const struct viewport *viewport)
{
    return size_turned((struct size){viewport->window.width, viewport->window.height},
                       viewport->rotate);
}
