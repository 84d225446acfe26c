/* When a screen loads its steps, so that it seldom holds more than two slides. */
#pragma once

#include "step_assets.h"

/* Whether a screen that holds `slots` can do without the step in this slot for now. */
bool load_can_wait(const struct step_assets slots[STEP_SLOT_COUNT], const struct player *player,
                   enum step_slot slot, bool has_snapshot, usec_t now);
