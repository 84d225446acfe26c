/* One overlay on one screen: the sheet that it shows, and the one that is to follow. */
#pragma once

#include "compose/overlays.h"
#include "source/overlay.h"

/* When the next sheet is to be shown. */
enum sheet_turn {
    TURN_AT_ONCE,
    TURN_IN_PASS,   /* when the ticker has moved on to it */
    TURN_NEXT_PASS, /* when the ticker's text has left the screen */
};

/* Zeroed, it has nothing. */
struct overlay_view {
    uint64_t id;
    struct viewport viewport; /* that the sheets are for */
    struct sheet *current, *next;
    enum sheet_turn next_turn;
    struct source source; /* of `current` */
    bool is_shown;

    struct overlay_content *failed; /* what could not be drawn last */
    char *fault;                    /* why, once that is worth telling */
    usec_t retry_at, retry_delay;

    long zone, next_zone; /* a clock: the offset from UTC at the start of each sheet */
    usec_t wrong_since;   /* a clock: since when it has had no face for the time; else 0 */
    int64_t pass_start;   /* a ticker on a wall: see wall_distance() */
};

struct overlay_context {
    struct loader *loader;
    const struct viewport *viewport;
    usec_t period; /* of the screen's refresh */
    struct moment at;
    bool asleep;
};

/* Sets `is_shown`, and returns when it is next needed, or FOREVER. */
usec_t overlay_view_update(struct overlay_view *view, const struct overlay_wish *wish,
                           const struct overlay_context *context);

/* Leaves it zeroed. */
void overlay_view_finish(struct overlay_view *view);
