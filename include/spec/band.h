/* The bands of tickers along the top and the bottom, which a slide's words keep clear of. */
#pragma once

#include "spec/geometry.h"

#define BAND_LIMIT 4

/* Pixels, or percent of the screen's height. */
struct length {
    float value;
    bool is_percent;
};

enum band_edge { BAND_NONE, BAND_TOP, BAND_BOTTOM };

/* The keys of an overlay's style that decide how far it reaches from its edge. */
struct band {
    enum band_edge edge;
    struct length size, margin;
    char font[128];
};

/* Zeroed, there are none. */
struct bands {
    struct band at[BAND_LIMIT];
};

/* How many rows of a frame lie under bands. A number below 0 counts as 0. */
struct covered_rows {
    int top, bottom;
};

/* The same for a part of a frame that is `height` rows high. */
static inline struct covered_rows covered_rows_of_part(struct covered_rows rows, int height,
                                                       struct rect part)
{
    return (struct covered_rows){rows.top - part.y, rows.bottom - (height - part.y - part.height)};
}
