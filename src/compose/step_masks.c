#include "step_masks.h"

#include "source/mask.h"

/* For how long a slide waits for the first frame of its track matte. */
#define MATTE_PATIENCE (3 * SECOND)

static bool command_names_mask(const struct step *step)
{
    return step->change && change_names_mask(step->change);
}

static bool needs_mask(const struct step *step, size_t sweep)
{
    const struct transition *transition = &step->transition;
    bool is_drawn = transition->duration > 0 && (sweep == 0 || transition->curtain);
    /* A mask that a command names is read even where it has no effect, to tell if it is faulty. */
    return (is_drawn || command_names_mask(step)) &&
           transition->sweeps[sweep].mask.shape != MASK_NONE;
}

/*
 * A command replaces the upcoming step. Where it brings the same matte, it takes over the decoder,
 * so that `next` need not wait for a new one. A mask that it names is read afresh.
 */
static const struct step_assets *find_spare_matte(const struct step_assets *slots,
                                                  const struct player *player,
                                                  const struct step *step, size_t sweep)
{
    const struct step_assets *spare = &slots[STEP_UPCOMING];
    for (enum step_slot slot = 0; slot < STEP_SLOT_COUNT; slot++)
        if (player_step(player, slot)->id == spare->step_id)
            return NULL;
    bool fits = source_is_matte_for(spare->masks[sweep], &step->transition.sweeps[sweep].mask);
    return fits && !command_names_mask(step) ? spare : NULL;
}

void step_masks_acquire(struct step_assets *assets, const struct step_assets slots[STEP_SLOT_COUNT],
                        const struct player *player, const struct step *step,
                        const struct asset_target *target)
{
    const struct step_assets *own = step_assets_find(slots, step);
    for (size_t i = 0; i < COUNT_OF(assets->masks); i++) {
        if (!needs_mask(step, i))
            continue;
        const struct step_assets *old = own ? own : find_spare_matte(slots, player, step, i);
        assets->masks[i] =
            old ? source_ref(old->masks[i])
                : source_mask(target->sources, &step->transition.sweeps[i].mask, target->viewport);
    }
}

void step_masks_drop_late(struct step_assets *assets)
{
    for (size_t i = 0; i < COUNT_OF(assets->masks); i++)
        if (source_status(assets->masks[i]).state == ASSET_LOADING) {
            source_unref(assets->masks[i]);
            assets->masks[i] = (struct source){0};
        }
}

/* When the step stops waiting for a matte that is being opened; FOREVER for any other mask. */
static usec_t matte_deadline(const struct step_assets *assets, size_t sweep)
{
    usec_t since = source_matte_opening_since(assets->masks[sweep]);
    return since == FOREVER ? FOREVER : since + MATTE_PATIENCE;
}

usec_t step_masks_deadline(const struct step_assets *assets, usec_t now)
{
    usec_t due = FOREVER;
    for (size_t i = 0; i < COUNT_OF(assets->masks); i++)
        if (matte_deadline(assets, i) > now)
            due = sooner(due, matte_deadline(assets, i));
    return due;
}

bool step_masks_ready(const struct step_assets *assets, const struct step *step,
                      struct mask_faults *faults, struct error *error)
{
    bool ready = true, named = command_names_mask(step);
    for (size_t i = 0; i < COUNT_OF(assets->masks); i++) {
        struct asset *mask = source_mask_asset(assets->masks[i]);
        const struct mask_spec *spec = &step->transition.sweeps[i].mask;
        if (!mask)
            continue;
        struct source_status status = source_status(assets->masks[i]);
        if (asset_state(mask) == ASSET_LOADING)
            ready &= !named && !mask_faults_wait_for(faults, spec, mask);
        else if (status.state == ASSET_LOADING &&
                 (named || clock_now() < matte_deadline(assets, i)))
            ready = false;
        else if (status.state == ASSET_LOADING)
            mask_faults_add(faults, spec, "its first frame is slow to come");
        else if (status.state == ASSET_FAILED && named)
            ready = error_set(error, "%s: %s: %s", spec->shape == MASK_FILE ? "mask" : "particle",
                              mask_source(spec), status.error);
        else if (!step->masks_ready && status.state == ASSET_FAILED)
            mask_faults_add(faults, spec, status.error);
        else if (!step->masks_ready && status.clip.kind == CLIP_NONE)
            mask_faults_remove(faults, spec);
    }
    return ready;
}
