#include "step_assets.h"

#include <string.h>

#include "load_timing.h"
#include "step_masks.h"

#define RETRY_LIMIT 3

static struct source_status spent_stream_status(struct source source)
{
    (void)source;
    return (struct source_status){.state = ASSET_FAILED,
                                  .error = "a live stream ends when the screen's size changes",
                                  .refused = true};
}

static struct source open_slide(const struct step *step, const struct asset_target *target)
{
    if (step->slide.live && !target->is_first)
        return source_color(step->slide.background);
    /* A second decoder would search the rest of the pipe for a header, with the screen frozen. */
    static const struct source_type spent_stream = {.status = spent_stream_status};
    if (step->clip.info.kind == CLIP_LIVE)
        return (struct source){.type = &spent_stream};
    struct slide_spec spec;
    memcpy(&spec, &step->slide, sizeof(spec)); /* with its padding, since it is a cache key */
    int fd = attachment_apply(step->role == ROLE_MESSAGE ? step->origin->attachment : NULL, &spec);
    usec_t start = playback_position(&step->clip.playback, clock_now());
    return source_open(target->sources,
                       &(struct slide_request){&spec, step->version, fd, target->viewport, start});
}

/* The slide that these slots, which may be NULL, hold for the step's play; else no source. */
static struct source find_play(const struct step_assets *slots, const struct step *step)
{
    for (size_t i = 0; slots && i < STEP_SLOT_COUNT; i++)
        if (slots[i].play_id == step->clip.id && slots[i].slide.type)
            return slots[i].slide;
    return (struct source){0};
}

/* A reference to the step's slide: the one that this screen or its twin has, else a new one. */
static struct source acquire_slide(const struct step_assets *slots, const struct step *step,
                                   const struct step_assets *old, const struct asset_target *target)
{
    struct source slide = old ? old->slide : find_play(slots, step);
    /* A slide that failed for the step before gets a try of its own. */
    if (!old && source_status(slide).state == ASSET_FAILED)
        slide = (struct source){0};
    if (!slide.type)
        slide = find_play(target->twin, step);
    return slide.type ? source_ref(slide) : open_slide(step, target);
}

const struct step_assets *step_assets_find(const struct step_assets *slots, const struct step *step)
{
    for (size_t i = 0; i < STEP_SLOT_COUNT; i++)
        if (slots[i].step_id == step->id)
            return &slots[i];
    return NULL;
}

/* Takes references to the step's assets: those in `slots` where it has them, else new ones. */
static struct step_assets acquire(const struct step_assets *slots, const struct player *player,
                                  const struct step *step, bool with_masks,
                                  const struct asset_target *target)
{
    const struct step_assets *old = step_assets_find(slots, step);
    struct step_assets assets = {
        .step_id = step->id,
        .play_id = step->clip.id,
        .slide = acquire_slide(slots, step, old, target),
        .opened_at = old ? old->opened_at : clock_now(),
        .retry_at = old ? old->retry_at : 0,
        .retries = old ? old->retries : 0,
    };
    if (with_masks)
        step_masks_acquire(&assets, slots, player, step, target);
    source_prioritize(assets.slide);
    for (size_t i = 0; i < COUNT_OF(assets.masks); i++)
        source_prioritize(assets.masks[i]);
    return assets;
}

void step_assets_drop(struct step_assets slots[STEP_SLOT_COUNT])
{
    for (size_t i = 0; i < STEP_SLOT_COUNT; i++) {
        source_unref(slots[i].slide);
        source_unref(slots[i].masks[0]);
        source_unref(slots[i].masks[1]);
        slots[i] = (struct step_assets){0};
    }
}

/*
 * The current slide is loaded again when the screen's size changes. It may be an alert, which a
 * killed loader must not take away, so a failed load is retried. The screen has nothing to show
 * meanwhile, so the retries are few, and there are none for a file that was refused.
 */
static bool can_retry(const struct step_assets *assets)
{
    return !source_status(assets->slide).refused && assets->retries < RETRY_LIMIT;
}

static void retry_current(struct step_assets *assets, usec_t now)
{
    if (source_status(assets->slide).state != ASSET_FAILED || !can_retry(assets))
        return;
    if (!assets->retry_at)
        assets->retry_at = now + SECOND;
    if (now >= assets->retry_at) {
        source_unref(assets->slide);
        assets->slide = (struct source){0};
        assets->retry_at = 0;
        assets->retries++;
    }
}

usec_t step_assets_update(struct step_assets slots[STEP_SLOT_COUNT], const struct player *player,
                          const struct asset_target *target, usec_t now)
{
    /* Acquire before dropping, so that a slide that is still wanted is not loaded again. */
    struct step_assets wanted[STEP_SLOT_COUNT] = {0};
    retry_current(&slots[STEP_CURRENT], now);
    for (enum step_slot slot = 0; slot < STEP_SLOT_COUNT; slot++) {
        const struct step *step = player_step(player, slot);
        if (step->id && !load_can_wait(slots, player, slot, target->has_snapshot, now))
            wanted[slot] = acquire(slots, player, step, slot != STEP_CURRENT, target);
    }
    step_masks_drop_late(&wanted[STEP_INCOMING]);
    step_assets_drop(slots);
    memcpy(slots, wanted, sizeof(wanted));
    usec_t due = slots[STEP_CURRENT].retry_at ? slots[STEP_CURRENT].retry_at : FOREVER;
    return sooner(due, step_masks_deadline(&slots[STEP_UPCOMING], now));
}

bool step_assets_failed(const struct step_assets *assets, const struct step *step,
                        enum step_slot slot)
{
    if (source_status(assets->slide).state != ASSET_FAILED)
        return false;
    if (slot == STEP_CURRENT)
        return !can_retry(assets);
    /* A screen that is plugged in during a transition cannot fail a slide that the others show. */
    return slot == STEP_UPCOMING || !step->slide_ready;
}
