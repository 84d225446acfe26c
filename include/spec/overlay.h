/* How an overlay looks, and where it lies. Pointer-free and zeroed first. */
#pragma once

#include "spec/geometry.h"
#include "spec/reserved.h"
#include "spec/slide.h"

#define OVERLAY_TEXT_LIMIT 65536 /* bytes of UTF-8 in a text file */

enum overlay_kind { OVERLAY_IMAGE, OVERLAY_CLOCK, OVERLAY_TEXT };

/* Row by row, so that `% 3` is the column and `/ 3` the row. */
enum anchor {
    ANCHOR_TOP_LEFT,
    ANCHOR_TOP,
    ANCHOR_TOP_RIGHT,
    ANCHOR_LEFT,
    ANCHOR_CENTER,
    ANCHOR_RIGHT,
    ANCHOR_BOTTOM_LEFT,
    ANCHOR_BOTTOM,
    ANCHOR_BOTTOM_RIGHT,
};

struct overlay_style {
    enum overlay_kind kind;
    enum anchor position;
    struct length size;   /* its height; for words, 0 leaves that to the font */
    bool keeps_to_corner; /* a picture is less high where it would reach past CORNER_WIDTH */
    struct length margin;
    float opacity; /* from 0 to 1 */
    float scroll;  /* pixels a second, for a ticker; else 0 */

    bool has_background; /* else words get a plate that sets them off, and an image gets none */
    uint32_t background; /* 0xaarrggbb, not premultiplied */

    char font[128];      /* a pango description */
    bool has_text_color; /* else black or white, whichever reads on the background */
    uint32_t text_color;
    enum text_align text_align;
};

bool overlay_style_equal(const struct overlay_style *a, const struct overlay_style *b);

/* `screen` is the size of the canvas within the display's margin. */
int length_pixels(struct length length, struct size screen);

/* The part of the canvas in which the overlay may lie. It is never empty. */
struct rect overlay_room(const struct overlay_style *style, const struct viewport *viewport);

/* Where something of that size lies in `room`. */
struct rect anchor_place(enum anchor anchor, struct size size, struct rect room);

/* A rectangle of the canvas in the panel's pixels. It may lie outside the panel. */
struct rect viewport_turn(const struct viewport *viewport, struct rect rect);
