/* Keeps each screen's overlays loaded, renews them without a gap, and hands them to the screen. */
#pragma once

#include "compose/screen.h"
#include "loader/overlay.h"

/* One overlay as the sign wants it. */
struct overlay_wish {
    uint64_t id;                     /* not 0, and the same for as long as it is the same overlay */
    struct overlay_content *content; /* NULL while it has nothing to show */
    bool hidden;                     /* it stays loaded, and a ticker waits where it is */
};

struct overlay_wishes {
    struct overlay_wish at[OVERLAY_LIMIT]; /* the lowest first */
    size_t count;
    bool asleep; /* nothing is drawn, as when the screen is off, so nothing need be renewed */
};

/* Call it on each pass, before the screen draws. Returns when it is next needed, or FOREVER. */
usec_t screen_update_overlays(struct screen *screen, const struct overlay_wishes *wishes,
                              struct moment at);

/* Whether the overlay with that id is among the screen's layers. */
bool screen_shows_overlay(const struct screen *screen, uint64_t id);

/* Why it could not be drawn for this screen, or NULL. */
const char *screen_overlay_fault(const struct screen *screen, uint64_t id);
