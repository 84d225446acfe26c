/* The masks among a step's assets: which ones it needs, and for how long it waits for them. */
#pragma once

#include "compose/mask_faults.h"
#include "step_assets.h"

/* Gives `assets` references to the step's masks: those in `slots` where it can, else new ones. */
void step_masks_acquire(struct step_assets *assets, const struct step_assets slots[STEP_SLOT_COUNT],
                        const struct player *player, const struct step *step,
                        const struct asset_target *target);

/* A transition that has begun as a fade stays one, even if its mask loads later. */
void step_masks_drop_late(struct step_assets *assets);

/* The next time after `now` at which the step stops waiting for a track matte, or FOREVER. */
usec_t step_masks_deadline(const struct step_assets *assets, usec_t now);

/*
 * Whether the step need wait no longer for its masks. A mask that fails or hangs is noted in
 * `faults`, and a fade takes its place. One that a command named sets `error` instead.
 */
bool step_masks_ready(const struct step_assets *assets, const struct step *step,
                      struct mask_faults *faults, struct error *error);
