/* Shows that a button has been pressed: a layer above its slide, for a moment. */
#pragma once

#include "compose/composition.h"
#include "step_assets.h"

/* Zeroed, nothing is lit. */
struct highlight {
    struct overlay_source layer;
    uint64_t step_id; /* of the slide that it lies on */
};

/*
 * Lights an area of the viewport's window, which is upright; of one that takes most of the window,
 * only a spot around `finger`, which is in fractions of it. `length` counts from the first frame
 * that has it, so that a busy screen shows it too. Without memory, nothing is lit.
 */
void highlight_set(struct highlight *highlight, uint64_t step_id, struct area area,
                   struct point finger, const struct viewport *viewport, usec_t length);

void highlight_clear(struct highlight *highlight);

/*
 * Puts it on top of the frame for `time`, if that shows its slide, and takes it along in a push.
 * It is cleared once its time is up or its slide has gone.
 */
void highlight_compose(struct highlight *highlight, struct composition *composition,
                       struct pose pose, const struct step_assets steps[STEP_SLOT_COUNT],
                       struct size panel, usec_t time);
