/* An input, fitted onto a frame. */
#pragma once

#include "image_input.h"
#include "pixel/frame.h"
#include "spec/picture_view.h"
#include "spec/placement.h"

struct drawn {
    struct rect covered; /* the part of the frame that the picture takes up */
    bool translucent;    /* some pixel there is not opaque */
};

/* Draws an open input in sRGB with premultiplied alpha, and leaves the rest of `out` as it was. */
bool picture_draw(struct image_input *input, enum fit fit, const struct frame *out,
                  struct drawn *drawn, struct error *error);

/* The upright size by which an open input is placed with this fit. */
struct size picture_size(const struct image_input *input, enum fit fit);

/* That size, with the file's own in pixels. */
struct picture_extent picture_extent(const struct image_input *input, enum fit fit);

/* As picture_draw(), with any placement of a picture of that size. */
bool picture_draw_placed(struct image_input *input, enum fit fit, struct placement placement,
                         const struct frame *out, struct drawn *drawn, struct error *error);
