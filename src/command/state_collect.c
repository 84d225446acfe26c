#include "command/state_collect.h"

#include <stdlib.h>

#include "command/presses.h"
#include "deferred.h"
#include "overlay.h"

/*
 * The message that a restart brings back: an alert, a lasting one, or one that is being retried. A
 * live stream ends with the daemon.
 */
static struct saved_message collect_message(const struct sign *sign, struct moment at)
{
    const struct change *message = sign_alert(sign);
    if (!message)
        message = player_lasting_message(sign->player);
    if (!message)
        message = sign->retry.change;
    if (!message || change_is_live(message))
        return (struct saved_message){0};
    usec_t until = sign->retry.until;
    return (struct saved_message){
        .request = {message->words, message->folder, message->attachment},
        .is_scene = message->scene,
        .is_alert = message->alert,
        .last_cue = message->last_cue,
        .remaining = message != sign->retry.change ? player_remaining(sign->player, at)
                     : until == FOREVER            ? FOREVER
                                                   : MAX_OF(until - at.now, 0),
    };
}

/* One sign's record. A pause that ends by itself is not saved. */
static struct saved_display collect_sign(const struct sign *sign, struct moment at)
{
    struct player_position position = player_position(sign->player);
    struct saved_display saved = {
        .name = sign_name(sign),
        .has_seed = true,
        .seed = position.seed,
        .power = power_words[sign->power_mode],
        .brightness = sign->dimmer.manual,
        .paused = player_paused(sign->player) && !sign->paused_by_press,
        .chosen = position.chosen ? position.chosen->name : NULL,
        .playlist = position.playlist ? position.playlist->name : NULL,
        .slide = position.slide,
        .round = position.round,
        .counted = position.counted,
        .message = collect_message(sign, at),
    };
    overlays_collect(sign, &saved);
    return saved;
}

/* Appends one cue's record to a struct saved_state. */
static void collect_cue(void *data, const struct cue_view *cue)
{
    struct saved_state *state = data;
    const struct call *call = cue->call;
    state->cues[state->cue_count++] = (struct saved_cue){
        .request = {call->request.words, call->folder, call->attachment},
        .id = call->cue,
        .restricted = call->restricted,
        .on_wall = cue->on_wall,
        .time = cue->on_wall ? cue->due : cue->remaining,
        .given = call->timing.given,
        .untrusted = call->timing.untrusted,
    };
}

/*
 * Whether the call is a cue that has fallen due, but whose lasting effect is not in its signs'
 * records yet. If it were saved as neither, a restart at that moment would lose it.
 */
static bool is_taking_effect(const struct call *call)
{
    const struct change *change = call->operands.change;
    if (!call->cue || call->state != CALL_PLAYING || !(call->lasting || change->alert))
        return false;
    struct error ignored;
    struct targets targets = call_targets(call, &ignored);
    for (size_t i = 0; i < targets.count; i++)
        if (player_message(targets.at[i]->player) != change)
            return true;
    return false;
}

/* Of the cues that are taking effect, the one that fell due next after `previous`, or NULL. */
static const struct call *next_taking_effect(const struct dispatcher *dispatcher,
                                             const struct call *previous)
{
    const struct call *next = NULL;
    for (const struct call *call = dispatcher->calls; call; call = call->next) {
        if (!is_taking_effect(call))
            continue;
        uint64_t serial = call->operands.change->serial;
        if ((!previous || serial > previous->operands.change->serial) &&
            (!next || serial < next->operands.change->serial))
            next = call;
    }
    return next;
}

bool state_collect(struct dispatcher *dispatcher, struct saved_state *state)
{
    const struct sign_set *signs = dispatcher->signs;
    struct moment at = moment_now();
    size_t calls = 0;
    for (const struct call *call = dispatcher->calls; call; call = call->next)
        calls++;
    *state = (struct saved_state){
        .saved_at = at.wall,
        .displays = calloc(signs->count + 1, sizeof(*state->displays)),
        .cues = calloc(calls + 1, sizeof(*state->cues)),
        .last_cue = dispatcher->last_cue,
        .awaits_idle = dispatcher->presses->awaits_idle,
    };
    if (!state->displays || !state->cues)
        return false;
    for (size_t i = 0; i < signs->count; i++)
        state->displays[state->display_count++] = collect_sign(signs->at[i], at);
    for (const struct call *call = NULL; (call = next_taking_effect(dispatcher, call));) {
        bool on_wall = options_get(&call->request.options, "at");
        collect_cue(state, &(struct cue_view){call, on_wall, call->due, .remaining = 0});
    }
    deferred_for_each(dispatcher, collect_cue, state);
    return true;
}

void state_note_countdown(struct dispatcher *dispatcher)
{
    if (deferred_counts_down(dispatcher))
        state_file_mark_dirty(dispatcher->signs->context.state_file, STATE_PROGRESS);
}
