/* The places of the overlays along the top and the bottom, which a slide's words keep clear of. */
#pragma once

#include "spec/geometry.h"

#define RESERVED_LIMIT 16
#define CORNER_WIDTH 0.45 /* of the screen's: what is reserved for an overlay in a corner */

/* Pixels, or percent of the screen's height. */
struct length {
    float value;
    bool is_percent;
};

enum reserved_side { RESERVED_LEFT, RESERVED_ACROSS, RESERVED_RIGHT };

/*
 * What the ini file says of an overlay's place. Its width depends on its file or its words, which
 * can change at any time, so one in a corner gets nearly half of the screen's.
 */
struct reservation {
    int lines;   /* of words, and 1 for a picture; 0 where the entry is unused */
    int columns; /* how wide its typed words are in all, counted in Latin letters */
    enum reserved_side side;
    bool at_bottom;
    struct length size, margin;
    char font[128];
};

/* Zeroed, there are none. */
struct reservations {
    struct reservation at[RESERVED_LIMIT];
};

/* The same places in a frame's pixels. Unused ones are empty. */
struct obstacles {
    struct rect at[RESERVED_LIMIT];
};

/* The obstacles as seen from a part of the frame. */
struct obstacles obstacles_of_part(struct obstacles obstacles, struct rect part);

/* Cuts rows off `room` until it is `gap` rows clear of each obstacle, or only one row is left. */
struct rect obstacles_avoid(const struct obstacles *obstacles, struct rect room, int gap);
