/* The slides and masks that one screen holds for the player's three steps. */
#pragma once

#include "show/player.h"
#include "source/source.h"

/* What one step needs. A screen has an array of these, indexed by enum step_slot. Starts zeroed. */
struct step_assets {
    uint64_t step_id, play_id; /* the ids of the step, and of its clip's play */
    struct source slide;
    struct source masks[2]; /* one for each sweep; no source where it needs none */
    usec_t opened_at;       /* when they were first asked for */

    /* Of the current step's slide, after its load has failed. */
    usec_t retry_at; /* 0 if no retry is planned */
    int retries;
};

/* The screen that the assets are for. */
struct asset_target {
    const struct source_context *sources;
    const struct viewport *viewport;
    bool has_snapshot; /* it has a frozen frame to start from */
    bool is_first;     /* of its group. A live stream can be read only once, and is this one's. */
    /* The slots of an earlier screen with the same viewport, whose decoders it shares; or NULL. */
    const struct step_assets *twin;
};

/* Loads what the player's steps need, and drops the rest. Returns when it is next due. */
usec_t step_assets_update(struct step_assets slots[STEP_SLOT_COUNT], const struct player *player,
                          const struct asset_target *target, usec_t now);

void step_assets_drop(struct step_assets slots[STEP_SLOT_COUNT]);

/* What the slots hold for this step, or NULL. */
const struct step_assets *step_assets_find(const struct step_assets *slots,
                                           const struct step *step);

/* Whether the slide has failed in a way that counts against the step in this slot. */
bool step_assets_failed(const struct step_assets *assets, const struct step *step,
                        enum step_slot slot);
