/* What the show does by itself: which playlist plays, and which slide comes next. */
#include "clip.h"
#include "clock.h"
#include "pan_zoom.h"
#include "planner.h"
#include "show/schedule.h"
#include "sync.h"

/* How long a folder may be empty, or not listed yet, before the show gives up on it. */
#define GRACE_PERIOD (5 * SECOND)

bool plan_deck_is_known(struct plan *plan, const struct deck *deck)
{
    return deck->listed || plan_time_reached(plan, plan->player->configured_at + GRACE_PERIOD);
}

/* Has the player plan again when the next of the deck's failed slides may be retried. */
static void replan_at_next_retry(struct plan *plan, const struct deck *deck)
{
    plan->replan_at = MIN_OF(plan->replan_at, faults_next_retry(&deck->faults, plan->at.now));
}

bool plan_deck_can_play(struct plan *plan, const struct deck *deck)
{
    for (size_t i = 0; i < deck->listing.count; i++)
        if (deck_can_play(deck, i, plan->at))
            return true;
    replan_at_next_retry(plan, deck);
    return false;
}

/*
 * Whether the slide that is up may stay although its deck has none that can play. It may while it
 * is still listed and in its hours, while its folder cannot be reached, and for the grace period
 * after its file has been deleted.
 */
static bool picture_may_stay(struct plan *plan, const struct deck *deck)
{
    const struct step *base = plan->base;
    if (base->role != ROLE_SLIDE || base->failed || base->cursor.deck != deck)
        return false;
    size_t index = deck_find(deck, &base->cursor);
    if (index != NO_SLIDE)
        return deck_in_hours(deck, index, plan->at.wall);
    if (!deck->listed || deck->listing.unreachable & base->cursor.line_bit) {
        plan->empty_since = FOREVER;
        return true;
    }
    plan->empty_since = MIN_OF(plan->empty_since, plan->at.now);
    return !plan_time_reached(plan, plan->empty_since + GRACE_PERIOD);
}

void plan_choose_deck(struct plan *plan)
{
    const struct player *player = plan->player;
    plan->deck = plan->chosen;
    if (plan->deck)
        return;
    const struct deck *scheduled =
        player_deck(player, schedule_playlist(player->config, plan->at.wall));
    if (scheduled && (!plan_deck_is_known(plan, scheduled) || plan_deck_can_play(plan, scheduled) ||
                      picture_may_stay(plan, scheduled)))
        plan->deck = scheduled;
    else
        plan->deck = player_deck(player, player->display->playlist);
}

/*
 * Treats the planned step as a fresh copy of the one that is up, and returns whether its picture
 * differs. A new hold applies to the step that is up either way, once its transition has ended.
 */
static bool mark_as_refresh(struct plan *plan)
{
    plan->step.keeps_hold = true;
    if (plan->base == &plan->player->current) {
        plan->base_hold = plan->step.hold;
        plan->base_own_hold = plan->step.own_hold;
    }
    return !step_same_picture(plan->base, &plan->step);
}

/* Plans the slide that is up once more, if its file or its settings have changed. */
static bool refresh_slide(struct plan *plan, size_t index)
{
    plan_slide(plan, index, plan->base->cursor.round, plan->base->origin);
    if (mark_as_refresh(plan) && deck_can_play(plan->deck, index, plan->at))
        return true;
    plan_drop_step(plan);
    return false;
}

/* Plans the message that is up once more, if a reload has changed its scene. It gets one try. */
static bool refresh_message(struct plan *plan)
{
    const struct step *base = plan->base;
    const struct scene *scene = change_scene(base->origin, plan->player->config);
    if (scene && plan->message_stale) {
        plan_message(plan, base->origin, scene);
        if (mark_as_refresh(plan))
            return true;
        plan_drop_step(plan);
    }
    /* A message that is still in its transition is checked again afterwards, for its hold. */
    plan->message_stale &= base != &plan->player->current;
    return false;
}

/*
 * Times the clip that is up from the start of its slot, which is a later one after a pause or a new
 * listing. A lone clip that is in step already goes on counting its passes.
 */
static void align_clip(struct plan *plan, const struct sync_slot *slot)
{
    const struct step_clip *clip = &plan->base->clip;
    plan->base_synced = true;
    if (step_pans(plan->base) ||
        (clip->info.kind != CLIP_NONE &&
         (!slot->alone || (slot->start - clip->wall_origin) % clip->info.length != 0)))
        plan->base_wall_origin = slot->start;
}

/*
 * Plans a slide of a playlist with `sync = yes`; false if none can play. A show that is `in_sync`
 * changes slides as a slot begins. Any other joins at `start`, with the slide of the slot by then.
 */
static bool plan_sync_slot(struct plan *plan, bool in_sync, enum step_start start)
{
    const struct deck *deck = plan->deck;
    const struct cursor *cursor = &plan->base->cursor;
    struct moment at = plan->at;
    if (start == START_AFTER_HOLD) {
        usec_t remaining = plan_remaining(plan, at);
        at.wall += remaining == FOREVER ? 0 : remaining;
    }
    struct sync_slot slot = sync_slot_at(deck, at);
    bool playable = deck_can_play(deck, slot.index, at);
    bool is_up = in_sync && slot.index == deck_find(deck, cursor);
    if (is_up)
        align_clip(plan, &slot);
    if (!playable || is_up)
        slot = sync_next_slot(deck, at, in_sync ? cursor->id : 0);
    if (slot.index == NO_SLIDE)
        return false;
    plan_slide(plan, slot.index, slot.round, NULL);
    plan->step.transition_turn = slot.turn;
    plan->step.start = in_sync ? START_ON_WALL : start;
    plan->step.wall_start = slot.start;
    plan->step.clip.synced = true;
    plan->step.clip.wall_origin = slot.start;
    plan->step.clip.playback.position = MAX_OF(at.wall - slot.start, 0);
    return true;
}

/* Whether the slide that is up has had its time. Each new copy of a video starts from the top. */
static bool has_had_its_turn(const struct plan *plan)
{
    const struct step *base = plan->base;
    return plan_remaining(plan, plan->at) == 0 ||
           (clip_sets_hold(base) &&
            hold_spent(plan->player, plan->at.now) >= base->clip.info.length);
}

/* Plans what follows the slide that is up, which is at `index` in the deck. */
static void continue_playlist(struct plan *plan, size_t index)
{
    bool commanded = plan->base->origin;
    /* A file that is rewritten without end must not keep the others from their turn. */
    bool overdue = has_had_its_turn(plan);
    bool refreshed = refresh_slide(plan, index);
    plan->base_synced &= plan->deck->playlist->sync;
    if (refreshed)
        plan_keep_clip_in_sync(plan);
    if (refreshed && !overdue)
        return;
    if (plan->deck->playlist->sync)
        plan_sync_slot(plan, !commanded, commanded ? START_AFTER_HOLD : START_AT_ONCE);
    else if (plan_neighbour(plan, 1, NULL))
        plan->step.start = refreshed ? START_AT_ONCE : START_AFTER_HOLD;
}

/*
 * Plans the slide that follows a message, the fallback, another playlist or a slide that is gone.
 * False if none can play.
 */
static bool enter_playlist(struct plan *plan, enum step_start start)
{
    const struct deck *deck = plan->deck;
    const struct step *base = plan->base;
    struct step *step = &plan->step;
    if (deck->playlist->sync)
        return plan_sync_slot(plan, false, start);
    size_t index = deck_find(deck, &base->cursor);
    if (deck_can_play(deck, index, plan->at)) {
        plan_slide(plan, index, base->cursor.round, NULL);
        step->hold_spent = CLAMP_TO(step->hold - SHORTEST_RETURN, 0, base->resume_spent);
        step->clip.playback.position = base->resume_position;
    } else if (!plan_neighbour(plan, 1, NULL)) {
        return false;
    }
    step->start = start;
    return true;
}

/*
 * Whether the screen is still black after the grace period because one file after another fails.
 * That may go on for minutes, so the fallback is shown meanwhile.
 */
static bool first_picture_is_overdue(const struct plan *plan)
{
    const struct player *player = plan->player;
    return !plan->base->id && player->upcoming.role != ROLE_SLIDE && plan->deck->faults.count &&
           !player->fallback_failures && plan->at.now >= player->configured_at + GRACE_PERIOD;
}

void plan_automatic(struct plan *plan, enum message_policy policy)
{
    const struct deck *deck = plan->deck;
    const struct step *base = plan->base;
    bool waits = base->role == ROLE_MESSAGE && !base->failed && policy == WAIT_FOR_MESSAGE;
    if ((waits && refresh_message(plan)) || !plan_deck_is_known(plan, deck) ||
        (waits && clip_lets_step_stay(base, plan->base_hold)))
        return;

    enum step_start start = waits ? START_AFTER_HOLD : START_AT_ONCE;
    size_t index = deck_find(deck, &base->cursor);
    if (base->role == ROLE_SLIDE && !base->failed && index != NO_SLIDE &&
        deck_in_hours(deck, index, plan->at.wall)) {
        plan->empty_since = FOREVER;
        continue_playlist(plan, index);
    } else if (!first_picture_is_overdue(plan) && enter_playlist(plan, start)) {
        plan->empty_since = FOREVER;
    } else if (!picture_may_stay(plan, deck)) {
        plan_fallback(plan);
        plan->step.start = start;
    }
    if (plan->step.role != ROLE_SLIDE)
        replan_at_next_retry(plan, deck);
}

void plan_due_step(struct plan *plan, enum message_policy policy)
{
    plan_automatic(plan, policy);
    if (plan->step.start != START_AT_ONCE)
        plan_drop_step(plan);
}
