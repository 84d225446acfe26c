/* What the player does when it hears that a step's slide has loaded, or has failed to. */
#include <string.h>

#include "queue.h"

/* Of the wait of a second before a broken clip is played again. */
#define MOST_RESTART_DOUBLINGS 6

/* Notes that a step failed to load, so that it is not planned again at once. */
static void record_fault(struct player *player, const struct step *step, const char *cause,
                         bool refused, usec_t now)
{
    struct listing_entry entry = step_entry(step);
    if (step_playlist(step))
        faults_add(player_faults(player, step_playlist(step)), &entry, cause, refused, now);
    if (step->role == ROLE_FALLBACK && player->fallback_failures++)
        player->fallback_retry = now + SECOND;
    if (step->role == ROLE_MESSAGE && !step->change)
        player->message_stale = false;
    struct step_clip *up = &player->current.clip;
    if (up->over && step_same_picture(step, &player->current)) {
        up->failed_restarts = MIN_OF(up->failed_restarts + 1, MOST_RESTART_DOUBLINGS);
        up->restart_at = now + (SECOND << up->failed_restarts);
    }
}

/* Gives up the upcoming step, and fails its command unless that can go on with another slide. */
static void fail_upcoming(struct player *player, const char *error)
{
    struct step *step = &player->upcoming;
    struct change *change = step->change;
    bool is_message = step->role == ROLE_MESSAGE;
    if (change && change->kind == CHANGE_REVEAL && is_message) {
        step->failed = true; /* the curtain opens all the same, on the old scene */
        step->change = NULL;
        queue_end(player, change, error);
        change_unref(change);
        return;
    }
    /* A curtain must not go on asking for the picture that it was to close over or open on. */
    if (change && !is_message && step->keeps_hold && step_same_picture(step, &player->current))
        player->current.failed = true;
    /* Where one picture of a pair fails, a `goto` goes on with the other. */
    if (change && ((change->kind == CHANGE_GOTO && !step->slide.partner[0]) || is_message))
        queue_end(player, change, error);
    step_clear(step);
}

void player_fail_step(struct player *player, uint64_t id, const char *error, bool refused,
                      usec_t now)
{
    struct step *step = id == player->upcoming.id   ? &player->upcoming
                        : id == player->incoming.id ? &player->incoming
                                                    : &player->current;
    if (!id || step->id != id || step->failed)
        return;
    error = pairs_blame(step, error);
    record_fault(player, step, error, refused, now);
    struct error cause, named;
    /* A scene's name does not say which file is at fault. */
    if (step->slide.image[0] &&
        strncmp(step->slide.image, step->name, strlen(step->slide.image)) != 0) {
        error_set(&cause, "%s: %s", step->slide.image, error);
        error = cause.text;
    }
    error_set(&named, "%s: %s", step->name, error);
    player->listener->event(player->data, SHOW_SKIPPED, now, step, error);
    player->replan = true;

    if (step == &player->upcoming)
        fail_upcoming(player, named.text);
    else
        step->failed = true;
    if (step == &player->incoming)
        player_end_incoming_change(player, named.text);
}

void player_reject_upcoming(struct player *player, const char *error)
{
    if (player->upcoming.change)
        queue_end(player, player->upcoming.change, error);
    step_clear(&player->upcoming);
    player->replan = true;
}

bool player_set_ready(struct player *player, uint64_t id, bool slide, bool masks, usec_t now)
{
    struct step *step = id == player->upcoming.id ? &player->upcoming : &player->incoming;
    if (!id || step->id != id || (step->slide_ready == slide && step->masks_ready == masks))
        return false;
    /* A screen that is plugged in during a transition does not make it unready again. */
    if (step == &player->incoming && step->slide_ready)
        return false;
    step->slide_ready = slide;
    step->masks_ready = masks;
    step->ready_at = now;
    return true;
}
