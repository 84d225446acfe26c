/* From a place in a picture to where that is on the screen, for buttons. All of it is upright. */
#pragma once

#include "spec/placement.h"

/* How large a slide's picture is. Zeroed, the slide has none, and the screen stands in for it. */
struct picture_extent {
    struct size fitted; /* as placement_fit() was given it, which for a drawing is in other units */
    struct point pixels; /* the file's own width and height */
};

/* Which part of a picture is on the canvas, and where. Zeroed, nothing is. */
struct picture_view {
    struct point pixels; /* the picture's own width and height */
    /* `from` is in fractions of the picture, and `to` counts from inside the margins. */
    struct placement placement;
};

/* A distance in a picture: its own pixels, or a fraction of its width or height. */
struct picture_length {
    double value;
    bool is_fraction;
};

struct picture_area {
    struct picture_length left, top, width, height;
};

static inline struct picture_extent picture_extent_of(struct size size)
{
    return (struct picture_extent){size, {size.width, size.height}};
}

/* The extent itself, or that of `room` where it is zeroed or makes no sense. */
struct picture_extent picture_extent_or(struct picture_extent extent, struct size room);

/* The view of a picture that stands still. */
struct picture_view picture_view_fitted(enum fit fit, struct picture_extent extent,
                                        const struct viewport *viewport);

/* The view in which the part `from` of the fitted picture fills `to`. */
struct picture_view picture_view_placed(struct picture_extent extent, struct placement placement);

/* The area in fractions of a picture that has so many pixels. */
struct area picture_area_fractions(const struct picture_area *area, struct point pixels);

/*
 * Finds what the viewport's window shows of an area, in pixels from the window's corner. False if
 * that is nothing.
 */
bool picture_view_locate(const struct picture_view *view, const struct viewport *viewport,
                         const struct picture_area *area, struct area *on_screen);
