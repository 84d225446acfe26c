/* A whole frame, as pixels: a blend that fills the screen, and the overlays on top of it. */
#pragma once

#include "pixel/blend.h"
#include "pixel/ink_map.h"

#define OVERLAY_LIMIT 17

/* An overlay's frame is placed in steps of which this many make a pixel. */
#define OVERLAY_SUBPIXELS 64

/*
 * A window on the panel, filled with `band`, in which a picture lies. Colours are ARGB with
 * premultiplied alpha.
 *
 * A frame may have any size. It is clear beyond its edges, and is cut off at the window's, so a
 * ticker is one long frame whose `x` or `y` changes. A plain colour is opaque, and fills the
 * window. The picture is never a video.
 */
struct overlay {
    struct picture picture;
    struct rect rect; /* the window, which may reach beyond the screen */
    uint32_t band;    /* 0 for none */

    /* From the window's corner to the frame's, in subpixels. Only one may be between two pixels. */
    int x, y;
    struct ink_map map; /* optional, and the same for as long as the picture is */
};

struct layers {
    struct blend base;
    size_t overlay_count;
    struct overlay overlays[OVERLAY_LIMIT]; /* the lowest first */
    uint8_t dim; /* the opacity of a black veil over all of it; 0 costs nothing */
};
