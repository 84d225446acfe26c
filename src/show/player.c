/* The player's phases: when a transition starts, and what happens as each part of it ends. */
#include <stdlib.h>

#include "clip.h"
#include "clock.h"
#include "pan_zoom.h"
#include "plan.h"
#include "queue.h"

/* How long a curtain stays closed for a slide that is still loading. */
#define CURTAIN_TIMEOUT (5 * SECOND)
/* If the wall clock moves by more than this against the monotonic clock, it has been set. */
#define CLOCK_STEP (20 * MSEC)

void player_emit(const struct player *player, enum show_event event, usec_t time,
                 const struct step *step)
{
    player->listener->event(player->data, event, time, step, NULL);
}

/* Begins a phase, which counts as having started at `start`. */
static void enter_phase(struct player *player, enum phase phase, usec_t start)
{
    player->phase = phase;
    player->phase_start = start;
    player->phase_serial++;
    player->replan = true;
}

/* The kind of sweep that is running. */
static enum sweep_kind running_sweep(const struct player *player)
{
    if (player->phase == PHASE_CLOSING)
        return SWEEP_CLOSING;
    return player->phase == PHASE_OPENING ? SWEEP_OPENING : SWEEP_DIRECT;
}

/* How long the running sweep takes. A curtain gives half of its duration to each of its two. */
static usec_t phase_length(const struct player *player)
{
    return sweep_length(&player->incoming.transition, running_sweep(player));
}

struct pose player_pose(const struct player *player, usec_t time)
{
    if (!player_moving(player))
        return pose_still(player->phase == PHASE_CLOSED ? POSE_COLOR : POSE_CURRENT);
    struct pose pose =
        sweep_pose(&player->incoming.transition, running_sweep(player), time - player->phase_start);
    if (player->from_frozen)
        pose.from = POSE_FROZEN;
    if (player->incoming.failed && pose.to == POSE_INCOMING)
        pose.to = POSE_CURRENT;
    return pose;
}

void player_end_incoming_change(struct player *player, const char *error)
{
    struct step *step = &player->incoming;
    if (step->change)
        player->listener->done(player->data, step->change, error);
    change_unref(step->change);
    step->change = NULL;
}

/* Ends the incoming step's change, and makes that step the current one unless it has failed. */
static void finish_incoming(struct player *player)
{
    if (!player->incoming.failed)
        clip_leave(player);
    player_end_incoming_change(player, NULL);
    player->has_played |= !player->incoming.failed && player->incoming.role != ROLE_FALLBACK;
    if (player->incoming.failed)
        step_clear(&player->incoming);
    else
        step_move(&player->current, &player->incoming);
}

void player_end_phase(struct player *player, uint64_t serial, usec_t time, usec_t now)
{
    if (serial != player->phase_serial || !player_moving(player))
        return;
    usec_t end = player->visible ? player->phase_start + phase_length(player) : now;
    struct step *incoming = &player->incoming;
    player->from_frozen = false;
    if (player->phase == PHASE_CLOSING) {
        enter_phase(player, PHASE_CLOSED, end);
        player_emit(player, SHOW_HALFWAY, time, incoming);
        if (player->cover)
            finish_incoming(player);
        return;
    }
    enter_phase(player, PHASE_STILL, end);
    player_emit(player, SHOW_TRANSITION_END, time, incoming->failed ? &player->current : incoming);
    finish_incoming(player);
    hold_begin(player, end, now);
}

/* Cuts the running transition short for a change with --now. */
static void interrupt_transition(struct player *player, usec_t now)
{
    if (!player->incoming.slide_ready && !player->incoming.failed) {
        player->incoming.failed = true;
        player_end_incoming_change(player, "a change with --now came before the slide was ready");
    }
    player_emit(player, SHOW_INTERRUPTED, now, &player->incoming);
    player->from_frozen = player->phase != PHASE_CLOSED;
    finish_incoming(player);
}

/* Whether enough of the upcoming step has loaded for its transition to start. */
static bool upcoming_is_ready(const struct player *player)
{
    const struct step *step = &player->upcoming;
    /* Only for a slide that a command asked for may a curtain close while it is still loading. */
    bool may_close = step->transition.curtain && step->change && player->current.id &&
                     !player->cover && !step->change->alert &&
                     (step->change->kind == CHANGE_SHOW || step->change->kind == CHANGE_GOTO);
    return step->id && step->masks_ready && (step->slide_ready || step->failed || may_close);
}

/* When the upcoming step is to start, on the monotonic clock; FOREVER if that is not known yet. */
static usec_t upcoming_due(const struct player *player, struct moment at)
{
    const struct step *step = &player->upcoming;
    if (!upcoming_is_ready(player) || step->start == START_NOT_YET)
        return FOREVER;
    if (player->incoming.id)
        return step->change && queue_may_interrupt(player) ? at.now : FOREVER;
    if (step->start == START_AT_ONCE)
        return player->visible || player->current.id || step->change ? at.now : FOREVER;
    if (!hold_is_running(player))
        return FOREVER;

    usec_t wait = step->start == START_AFTER_HOLD ? hold_left(player, player->current.hold, at.now)
                                                  : step->wall_start - at.wall;
    if (wait == FOREVER)
        return FOREVER;
    usec_t earliest = MAX_OF(step->ready_at, player->clock_since);
    return MAX_OF(at.now + wait, earliest);
}

/* Makes the upcoming step the incoming one, with a transition that counts from `start`. */
static void start_upcoming(struct player *player, usec_t start, usec_t now)
{
    struct step *step = &player->incoming, *current = &player->current;
    if (step->id)
        interrupt_transition(player, now);
    else
        current->hold_spent = hold_spent(player, now);
    bool covered = player->cover || player->phase == PHASE_CLOSED;
    step_move(step, &player->upcoming);

    if (step->keeps_hold)
        step->hold_spent = current->hold_spent;
    if (step->clip.id == current->clip.id)
        step->clip = current->clip;
    pan_zoom_begin(player, now);
    if (step->role == ROLE_MESSAGE && current->role == ROLE_SLIDE) {
        step->resume_spent = current->hold_spent;
        step->resume_position = clip_resume_position(current, now);
    }
    struct listing_entry entry = step_entry(step);
    if (step_playlist(step) && step->slide_ready) {
        faults_remove(player_faults(player, step_playlist(step)), &entry);
        faults_remove(player_faults(player, step_playlist(step)), &step->pictures[1]);
    }

    bool covers = step->change && step->change->kind == CHANGE_COVER;
    /* A step whose slide has failed only opens the curtain again, on the old slide. */
    bool reveals = step->failed || (step->change && step->change->kind == CHANGE_REVEAL);
    change_unref(player->cover);
    player->cover = covers ? change_ref(step->change) : NULL;
    /* A `play` that had to wait for its mask takes effect only now. */
    if (step->change && step->change->kind == CHANGE_PLAY)
        player->chosen = player_deck_named(player, step->change->playlist);
    if (step->change)
        queue_start(player, step->change);

    if (covered && !covers && (step->slide_ready || step->failed)) {
        enter_phase(player, PHASE_OPENING, start);
    } else if (step->transition.curtain) {
        player->from_frozen |= covered;
        player->color = step->transition.color;
        enter_phase(player, PHASE_CLOSING, start);
    } else {
        enter_phase(player, PHASE_SWEEP, start);
    }
    if (!reveals)
        player_emit(player, SHOW_TRANSITION_START, start, step);
}

/*
 * Opens a closed curtain once the incoming slide has loaded, failed or timed out. True if it did.
 */
static bool open_curtain(struct player *player, usec_t now)
{
    struct step *step = &player->incoming;
    if (player->phase != PHASE_CLOSED || !step->id)
        return false;
    if (!step->slide_ready && !step->failed && now >= player->phase_start + CURTAIN_TIMEOUT)
        player_fail_step(player, step->id, "not ready within five seconds", false, now);
    if (!step->slide_ready && !step->failed)
        return false;
    enter_phase(player, PHASE_OPENING,
                effective_start(player, MAX_OF(player->phase_start, step->ready_at), now));
    return true;
}

/* Whether the loaded slide's sync slot began too long ago, so that the player has to plan again. */
static bool has_missed_slot(const struct player *player, struct moment at)
{
    const struct step *step = &player->upcoming;
    return step->start == START_ON_WALL && upcoming_due(player, at) < at.now - LONGEST_SLACK;
}

void player_advance(struct player *player, struct moment at)
{
    usec_t offset = at.wall - at.now;
    player->replan |= at.now >= player->replan_at || at.wall >= player->replan_wall ||
                      llabs(offset - player->wall_offset) > CLOCK_STEP ||
                      has_missed_slot(player, at);
    player->wall_offset = offset;
    for (;;) {
        if (!player->visible)
            player_end_phase(player, player->phase_serial, at.now, at.now);
        if (open_curtain(player, at.now))
            continue;
        /* An upcoming step that has failed still has to open the curtain, so it is kept. */
        while (player->replan && !player->upcoming.failed) {
            struct plan plan;
            plan_make(&plan, player, at);
            plan_commit(player, &plan);
        }
        clips_update(player, at);
        usec_t due = upcoming_due(player, at);
        if (due > at.now)
            return;
        start_upcoming(player, effective_start(player, due, at.now), at.now);
    }
}

usec_t player_deadline(const struct player *player, struct moment at)
{
    usec_t deadline = upcoming_due(player, at);
    if (player->phase == PHASE_CLOSED && player->incoming.id)
        deadline = MIN_OF(deadline, player->phase_start + CURTAIN_TIMEOUT);
    if (player->upcoming.failed)
        return deadline;
    if (player->replan_wall != FOREVER)
        deadline = MIN_OF(deadline, at.now + player->replan_wall - at.wall);
    return MIN_OF(deadline, player->replan_at);
}
