#include "load_timing.h"

/* A load is given half as long again as the slower of the last two took, and at least this. */
#define LEAST_LEAD (250 * MSEC)

/*
 * Once the incoming slide is ready, the current one is not needed if the sweep starts from a
 * snapshot. Nor is it loaded for a screen that does not have it yet, since it is about to leave.
 */
static bool can_skip_current(const struct step_assets *slots, const struct player *player,
                             bool has_snapshot)
{
    return player_step(player, STEP_INCOMING)->slide_ready &&
           ((player_starts_from_frozen(player) && has_snapshot) ||
            !step_assets_find(slots, player_step(player, STEP_CURRENT)));
}

/* How long the step in this slot took to load. */
static usec_t load_time(const struct step_assets *slots, const struct step *step)
{
    const struct step_assets *assets = step_assets_find(slots, step);
    return assets ? MAX_OF(step->ready_at - assets->opened_at, 0) : 0;
}

/*
 * Before a short hold, the upcoming step is planned while the transition runs. Its load begins no
 * sooner than it must, so that it seldom takes a third slide's memory. It does not wait while
 * someone steps through the show by hand, since their next command may come at once.
 */
static bool can_skip_upcoming(const struct step_assets *slots, const struct player *player,
                              usec_t now)
{
    const struct step *current = player_step(player, STEP_CURRENT);
    const struct step *incoming = player_step(player, STEP_INCOMING);
    const struct step *upcoming = player_step(player, STEP_UPCOMING);
    if (!player_moving(player) || !current->id || incoming->change || upcoming->change)
        return false;
    /* A clip or a `sync` slot may end before the hold does, and a stream is slow to connect. */
    if (upcoming->start != START_AFTER_HOLD || incoming->clip.info.kind != CLIP_NONE ||
        upcoming->slide.live)
        return false;
    if (step_assets_find(slots, upcoming) || step_same_picture(upcoming, current))
        return false;
    usec_t lead = MAX_OF(load_time(slots, current), load_time(slots, incoming)) * 3 / 2;
    usec_t overlap = MAX_OF(lead, LEAST_LEAD) - (incoming->hold - incoming->hold_spent);
    return overlap <= 0 || player_pose(player, now + overlap).time < 1;
}

bool load_can_wait(const struct step_assets slots[STEP_SLOT_COUNT], const struct player *player,
                   enum step_slot slot, bool has_snapshot, usec_t now)
{
    if (slot == STEP_CURRENT)
        return can_skip_current(slots, player, has_snapshot);
    return slot == STEP_UPCOMING && can_skip_upcoming(slots, player, now);
}
