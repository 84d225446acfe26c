/* Applies a plan to the player. Every side effect of planning is here. */
#include <string.h>

#include "plan.h"
#include "queue.h"

/* Whether two steps are for the same command and need the same slide and masks. */
static bool same_step(const struct step *a, const struct step *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): specs are zeroed, padding and all */
    bool same_transition = memcmp(&a->transition, &b->transition, sizeof(a->transition)) == 0;
    return same_transition && a->change == b->change && step_same_picture(a, b);
}

/* Whether the upcoming step has a play of its own that `step` can take over, as a `next` does. */
static bool can_take_play(const struct player *player, const struct step *step)
{
    const struct step *upcoming = &player->upcoming;
    return upcoming->id && upcoming->clip.id != player_latest_step(player)->clip.id &&
           upcoming->clip.playback.position == step->clip.playback.position &&
           step_same_picture(step, upcoming);
}

/* Makes the planned step the upcoming one. An unchanged step keeps its id and stays loaded. */
static void set_upcoming(struct player *player, const struct step *planned)
{
    struct step step, *upcoming = &player->upcoming;
    step_copy(&step, planned);
    /* A plan does not know the length of a matte, which an unchanged step may have been given. */
    if (step.transition.default_duration && upcoming->transition.default_duration)
        step.transition.duration = upcoming->transition.duration;
    if (step.role != ROLE_NONE && upcoming->id && same_step(&step, upcoming)) {
        step.id = upcoming->id;
        step.slide_ready = upcoming->slide_ready;
        step.masks_ready = upcoming->masks_ready;
        step.ready_at = upcoming->ready_at;
        step.clip.id = upcoming->clip.id;
        step.clip.info = upcoming->clip.info;
        step.clip.fault_position = step.clip.playback.position;
    } else if (step.role != ROLE_NONE) {
        step.id = ++player->last_id;
        step.transition.duration = planned->transition.duration;
        if (!step.clip.id)
            step.clip.id = can_take_play(player, &step) ? upcoming->clip.id : step.id;
    }
    step_move(upcoming, &step);
}

/* Once the round's last slide is up, the pictures that were passed over can pair. */
static void pair_for_next_round(struct player *player, const struct plan *plan)
{
    struct deck *deck = &player->decks[plan->deck - player->decks];
    const struct cursor *from = &plan->base->cursor, *to = &plan->step.cursor;
    if (!deck->pairs.waiting || from->deck != deck || to->deck != deck || to->round <= from->round)
        return;
    pairs_add(deck, player->screen_aspect, from, false);
    player->replan = true;
}

void plan_commit(struct player *player, const struct plan *plan)
{
    bool switches = plan->deck != player->deck || player->deck_removed;
    player->deck_removed = false;
    player->deck = plan->deck;
    player->chosen = plan->chosen;
    player->replan = false;
    player->replan_at = plan->replan_at;
    player->replan_wall = plan->replan_wall;
    player->empty_since = plan->empty_since;
    player->message_stale = plan->message_stale;
    if (plan->base == &player->current) {
        player->current.hold = plan->base_hold;
        player->current.own_hold = plan->base_own_hold;
        player->current.clip.wall_origin = plan->base_wall_origin;
        player->current.clip.synced = plan->base_synced;
    }

    if (switches)
        player_emit(player, SHOW_PLAYLIST, plan->at.now, NULL);
    if (plan->ended)
        queue_end(player, plan->ended, plan->ended_in_error ? plan->error.text : NULL);
    else
        set_upcoming(player, &plan->step);
    pair_for_next_round(player, plan);
}
