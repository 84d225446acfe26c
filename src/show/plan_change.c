/* The step that the first queued command asks for. */
#include <string.h>

#include "planner.h"

static bool take_message(struct plan *plan, struct change *change)
{
    struct player *player = plan->player;
    const struct scene *scene = change->scene ? config_scene(player->config, change->scene) : NULL;
    if (change->scene && !scene)
        return error_set(&plan->error, "there is no scene %s any more", change->scene);
    plan_compose_message(plan, change, scene);
    return true;
}

static bool take_goto(struct plan *plan, struct change *change)
{
    struct deck *deck = plan->player->deck;
    size_t index = deck_numbered(deck, change->number, plan->at.wall);
    if (index == NO_SLIDE)
        return error_set(&plan->error, "there is no slide %zu: playlist %s has %zu", change->number,
                         deck->playlist->name,
                         deck_count_before(deck, deck->listing.count, plan->at.wall));
    plan_take_slide(plan, index, plan->base->place.round, change);
    return true;
}

static bool take_playlist(struct plan *plan, const struct change *change)
{
    struct player *player = plan->player;
    const struct playlist *playlist =
        change->playlist ? config_playlist(player->config, change->playlist) : NULL;
    if (change->playlist && !playlist)
        return error_set(&plan->error, "there is no playlist %s any more", change->playlist);
    player->chosen = playlist ? &player->decks[playlist - player->config->playlists] : NULL;
    plan_choose_deck(plan);
    plan_take_due(plan, true, player->cover && plan_is_known(plan, player->deck));
    return true;
}

/* Leaves ROLE_NONE where the change finds all as it should be, or the playlist not yet known. */
static bool take_change(struct plan *plan, struct change *change)
{
    struct player *player = plan->player;
    bool known = plan_is_known(plan, player->deck);
    switch (change->kind) {
    case CHANGE_NEXT:
    case CHANGE_PREV:
        if (!known || plan_take_neighbour(plan, change->kind == CHANGE_NEXT ? 1 : -1, change) ||
            plan_can_play_any(plan, player->deck))
            return true;
        return error_set(&plan->error, "playlist %s has no slide that can play",
                         player->deck->playlist->name);
    case CHANGE_GOTO:
        return !known || take_goto(plan, change);
    case CHANGE_PLAY:
        return take_playlist(plan, change);
    case CHANGE_COVER:
        if (!plan->base->id || plan->base->lost)
            plan_take_due(plan, false, false);
        else if (!player->cover)
            plan_take_same(plan);
        return true;
    case CHANGE_REVEAL:
        if (!player->cover)
            return error_set(&plan->error, "the screen is not covered");
        if (!change_has_scene(change)) {
            plan_take_due(plan, false, true);
            return true;
        }
        return take_message(plan, change);
    case CHANGE_SHOW:
        return take_message(plan, change);
    }
    return true;
}

void plan_drop_change(struct player *player, const char *error)
{
    struct change *change = player->queue[0];
    memmove(player->queue, player->queue + 1, --player->queued * sizeof(struct change *));
    player->listener->done(player->data, change, error);
    change_unref(change);
}

void plan_serve_queue(struct plan *plan)
{
    struct player *player = plan->player;
    while (player->queued) {
        struct change *change = player->queue[0];
        bool ok = take_change(plan, change);
        if (ok && plan->step.role != ROLE_NONE) {
            plan->step.change = change_ref(change);
            ok = plan_transition(player, &plan->step, &plan->error);
            if (ok)
                return;
        }
        step_clear(&plan->step);
        /* Even a change with nothing to show ends in its turn, after the running transition. */
        if (player->incoming.id || (ok && !plan_is_known(plan, player->deck)))
            return;
        plan_drop_change(player, ok ? NULL : plan->error.text);
    }
}
