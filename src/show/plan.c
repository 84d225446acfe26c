/* Makes a plan: for the first queued change if there is one, else for the playlist. */
#include <string.h>

#include "clip.h"
#include "clock.h"
#include "planner.h"
#include "show/schedule.h"

/* With less hold than this, the next slide is loaded during the transition, not after it. */
#define SHORT_HOLD (3 * SECOND)
/* How long before a schedule changes its slide is loaded: a Pi takes seconds for a photo. */
#define LOOK_AHEAD (15 * SECOND)

bool plan_time_reached(struct plan *plan, usec_t time)
{
    if (time > plan->at.now)
        plan->replan_at = MIN_OF(plan->replan_at, time);
    return time <= plan->at.now;
}

usec_t plan_remaining(const struct plan *plan, struct moment at)
{
    return hold_remaining(plan->player, plan->base_hold, at);
}

void plan_drop_step(struct plan *plan)
{
    memset(&plan->step, 0, sizeof(plan->step));
}

/* How long until the planned step is due, or FOREVER. */
static usec_t plan_time_to_step(const struct plan *plan)
{
    const struct step *step = &plan->step;
    return step->start == START_AT_ONCE   ? 0
           : step->start == START_ON_WALL ? step->wall_start - plan->at.wall
                                          : plan_remaining(plan, plan->at);
}

/*
 * Shortly before a schedule or a scene's hours begin or end, plans for that wall time as well, so
 * that its slide loads in advance. That step replaces one whose transition would not end in time.
 */
static void look_ahead(struct plan *plan)
{
    const struct player *player = plan->player;
    const struct step *step = &plan->step;
    if (plan->replan_wall == FOREVER || player->incoming.id || !player->current.id)
        return;
    usec_t until_edge = plan->replan_wall - plan->at.wall;
    usec_t until_step = plan_time_to_step(plan);
    if (!plan_time_reached(plan, plan->at.now + until_edge - LOOK_AHEAD) ||
        (step->role != ROLE_NONE &&
         (!until_step || until_step < until_edge - step->transition.duration)))
        return;

    struct plan later = *plan;
    later.at.wall = plan->replan_wall;
    plan_drop_step(&later);
    plan_choose_deck(&later);
    plan_due_step(&later, WAIT_FOR_MESSAGE);
    if (later.step.role != ROLE_NONE && !later.step.keeps_hold && plan_transition(&later)) {
        later.step.start = START_NOT_YET;
        memcpy(&plan->step, &later.step, sizeof(plan->step));
    }
}

/* Plays a clip that has broken off once more, unless another step is about to take its place. */
static void restart_broken_clip(struct plan *plan)
{
    const struct step *base = plan->base, *step = &plan->step;
    if (!base->clip.over || base->clip.info.kind == CLIP_LIVE || base->failed ||
        plan->player->incoming.id)
        return;
    if (step->role != ROLE_NONE && plan_time_to_step(plan) < SHORT_HOLD)
        return;
    if (plan_time_reached(plan, base->clip.restart_at))
        plan_clip_again(plan);
}

/* How long the incoming step will stay once its transition has ended. */
static usec_t incoming_stay(const struct plan *plan)
{
    const struct step *incoming = &plan->player->incoming;
    if (!clip_sets_hold(incoming))
        return incoming->hold;
    return incoming->clip.info.length - incoming->clip.playback.position -
           2 * incoming->transition.duration;
}

/* Plans the show's own next step with its transition, unless it is too early to load it. */
static void plan_without_commands(struct plan *plan)
{
    const struct step *step = &plan->step, *incoming = &plan->player->incoming;
    plan_automatic(plan, WAIT_FOR_MESSAGE);
    restart_broken_clip(plan);
    /* Decoding competes with a transition for the memory bus, so it waits where it can. */
    bool can_wait =
        step->start != START_AT_ONCE && incoming->id && incoming_stay(plan) >= SHORT_HOLD;
    if (step->role != ROLE_NONE && (can_wait || !plan_transition(plan)))
        plan_drop_step(plan);
    look_ahead(plan);
}

void plan_make(struct plan *plan, const struct player *player, struct moment at)
{
    memset(plan, 0, sizeof(*plan));
    plan->player = player;
    plan->at = at;
    plan->base = player_latest_step(player);
    plan->base_hold = plan->base->hold;
    plan->base_own_hold = plan->base->own_hold;
    plan->base_wall_origin = plan->base->clip.wall_origin;
    plan->base_synced = plan->base->clip.synced;
    plan->chosen = player->chosen;
    plan->empty_since = player->empty_since;
    plan->message_stale = player->message_stale;
    plan->replan_at = FOREVER;
    plan->replan_wall = schedule_next_edge(player->config, at.wall);
    for (size_t i = 0; i < player->config->playlist_count; i++)
        plan->replan_wall =
            sooner(plan->replan_wall, listing_next_edge(&player->decks[i].listing, at.wall));

    plan_choose_deck(plan);
    if (player->queued)
        plan_first_change(plan);
    else if (!player->cover)
        plan_without_commands(plan);
}
