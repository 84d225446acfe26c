/* The player's answers to other folders' questions. */
#include <string.h>

#include "clip.h"

const struct step *player_step(const struct player *player, enum step_slot slot)
{
    const struct step *steps[] = {&player->current, &player->incoming, &player->upcoming};
    return steps[slot];
}

const struct step *player_latest_step(const struct player *player)
{
    return player->incoming.id && !player->incoming.failed ? &player->incoming : &player->current;
}

enum phase player_phase(const struct player *player)
{
    return player->phase;
}

uint64_t player_phase_serial(const struct player *player)
{
    return player->phase_serial;
}

bool player_moving(const struct player *player)
{
    return player->phase != PHASE_STILL && player->phase != PHASE_CLOSED;
}

bool player_starts_from_frozen(const struct player *player)
{
    return player->from_frozen;
}

uint32_t player_curtain_color(const struct player *player)
{
    return player->color;
}

const struct display_config *player_display(const struct player *player)
{
    return player->display;
}

bool player_paused(const struct player *player)
{
    return player->paused;
}

bool player_visible(const struct player *player)
{
    return player->visible;
}

bool player_has_picture(const struct player *player)
{
    return player->current.id != 0;
}

bool player_is_idle(const struct player *player)
{
    return player->phase == PHASE_STILL && player->current.id && !player->upcoming.id;
}

bool player_is_changing_round(const struct player *player)
{
    return player->current.id && player->incoming.id &&
           player->incoming.cursor.round != player->current.cursor.round;
}

const struct playlist *player_playlist(const struct player *player)
{
    return player->deck->playlist;
}

size_t player_slide_count(const struct player *player, usec_t wall)
{
    return deck_count_before(player->deck, player->deck->listing.count, wall);
}

size_t player_slide_total(const struct player *player)
{
    return player->deck->listing.count;
}

size_t player_slide_number(const struct player *player, usec_t wall)
{
    const struct step *step = player_latest_step(player);
    size_t index = step->role == ROLE_FALLBACK ? NO_SLIDE : deck_find(player->deck, &step->cursor);
    return index == NO_SLIDE ? 0 : deck_count_before(player->deck, index, wall) + 1;
}

size_t player_slide_names(const struct player *player, usec_t wall, char *names)
{
    const struct deck *deck = player->deck;
    size_t total = 0;
    for (size_t i = 0; i < deck->listing.count; i++) {
        if (!deck_in_hours(deck, i, wall))
            continue;
        const char *name = listing_name(&deck->listing, i);
        size_t size = strlen(name) + 1;
        if (names)
            memcpy(names + total, name, size);
        total += size;
    }
    return total;
}

struct player_position player_position(const struct player *player)
{
    const struct cursor *cursor = &player_latest_step(player)->cursor;
    /* A break is not saved: the show goes on from the slide before it. */
    size_t before_break = cursor->deck && cursor->tally.in_break
                              ? deck_find_id(cursor->deck, cursor->tally.follows)
                              : NO_SLIDE;
    return (struct player_position){
        .seed = player->seed,
        .chosen = player->chosen ? player->chosen->playlist : NULL,
        .playlist = cursor->deck ? cursor->deck->playlist : NULL,
        .slide = before_break == NO_SLIDE ? cursor->name
                                          : listing_name(&cursor->deck->listing, before_break),
        .counted = cursor->deck && cursor->deck->has_interludes ? cursor->tally.before : 0,
        .round = cursor->round,
    };
}

void player_for_each_problem(const struct player *player,
                             void (*visit)(void *data, const struct playlist_problem *problem),
                             void *data)
{
    for (size_t d = 0; d < player->config->playlist_count; d++) {
        const struct deck *deck = &player->decks[d];
        const struct listing *listing = &deck->listing;
        for (size_t i = 0; deck->listed && i < deck->playlist->source_count; i++) {
            const struct slide_source *line = &deck->playlist->sources[i];
            struct playlist_problem problem = {
                .path = line->path ? line->path : "",
                .cause = listing_problem(listing, i),
                .is_folder = !line->scene,
                .is_in_playing = deck == player->deck,
            };
            if (problem.cause)
                visit(data, &problem);
        }
        for (size_t i = 0; (deck->faults.count || deck->clip_faults.count) && i < listing->count;
             i++) {
            struct playlist_problem problem = {
                .path = listing_name(listing, i),
                .cause = faults_cause(&deck->faults, &listing->entries[i]),
            };
            if (!problem.cause)
                problem.cause = faults_cause(&deck->clip_faults, &listing->entries[i]);
            if (problem.cause)
                visit(data, &problem);
        }
    }
    /* A message or the fallback is in no deck, so its clip is a problem only while it is up. */
    const struct step *step = player_latest_step(player);
    if (step->clip.fault[0] && !step_playlist(step))
        visit(data, &(struct playlist_problem){.path = step->name, .cause = step->clip.fault});
}

bool player_is_stuck(const struct player *player, usec_t wall)
{
    const struct deck *deck = player->deck;
    if (!deck->listed)
        return player_latest_step(player)->role == ROLE_FALLBACK;
    for (size_t i = 0; i < deck->listing.count; i++) {
        const struct listing_entry *entry = &deck->listing.entries[i];
        if (!(deck->listing.unreachable & source_bit(entry->source)) &&
            deck_in_hours(deck, i, wall) && !faults_retry_at(&deck->faults, entry))
            return false;
    }
    return true;
}

struct change *player_message(const struct player *player)
{
    const struct step *step = player_latest_step(player);
    return step->role == ROLE_MESSAGE ? step->origin : NULL;
}

const struct change *player_lasting_message(const struct player *player)
{
    const struct step *step = player_latest_step(player);
    return clip_lets_step_stay(step, step->hold) ? player_message(player) : NULL;
}

const struct change *player_alert(const struct player *player)
{
    const struct change *message = player_message(player);
    return message && message->alert ? message : NULL;
}

usec_t player_message_hold(const struct player *player, struct change *change)
{
    const struct scene *scene = change_scene(change, player->config);
    struct step step = {.role = ROLE_MESSAGE, .origin = change};
    step_apply_settings(&step, player->display, player->deck->playlist, NULL, scene, change->path);
    return step.hold;
}
