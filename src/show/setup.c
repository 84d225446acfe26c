/* Creates and destroys a player, and gives it its config, its listings and a saved position. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "queue.h"

/* Frees an array of decks, of which the first `count` have been set up. */
static void free_decks(struct deck *decks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        deck_finish(&decks[i]);
    free(decks);
}

const struct deck *player_deck(const struct player *player, const struct playlist *playlist)
{
    return playlist ? &player->decks[playlist - player->config->playlists] : NULL;
}

const struct deck *player_deck_named(const struct player *player, const char *name)
{
    return name ? player_deck(player, config_playlist(player->config, name)) : NULL;
}

struct faults *player_faults(struct player *player, const struct playlist *playlist)
{
    return &player->decks[playlist - player->config->playlists].faults;
}

/* After a reload, points the player from its old decks at the new ones of the same names. */
static void relink_decks(struct player *player)
{
    const struct deck **links[] = {&player->deck, &player->chosen, &player->current.cursor.deck,
                                   &player->incoming.cursor.deck, &player->upcoming.cursor.deck};
    bool had_deck = player->deck;
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (*links[i])
            *links[i] = player_deck_named(player, (*links[i])->playlist->name);
    player->deck_removed |= had_deck && !player->deck;
    if (!player->deck)
        player->deck = player_deck(player, player->display->playlist);
}

bool player_configure(struct player *player, const struct config *config,
                      const struct display_config *display, usec_t now)
{
    struct deck *decks = calloc(config->playlist_count, sizeof(*decks));
    if (!decks)
        return false;
    for (size_t i = 0; i < config->playlist_count; i++) {
        if (!deck_init(&decks[i], config, &config->playlists[i], player->seed)) {
            free_decks(decks, i);
            return false;
        }
    }
    struct deck *old_decks = player->decks;
    size_t old_count = old_decks ? player->config->playlist_count : 0;
    player->decks = decks;
    player->config = config;
    player->display = display;
    relink_decks(player);
    free_decks(old_decks, old_count);
    player->configured_at = now;
    player->fallback_failures = 0;
    player->message_stale = true;
    player->replan = true;
    return true;
}

struct player *player_create(const struct config *config, const struct display_config *display,
                             uint64_t seed, const struct player_listener *listener, void *data,
                             usec_t now)
{
    struct player *player = calloc(1, sizeof(*player));
    if (!player)
        return NULL;
    player->listener = listener;
    player->data = data;
    player->seed = seed;
    player->empty_since = FOREVER;
    if (!player_configure(player, config, display, now)) {
        free(player);
        return NULL;
    }
    return player;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    const char *cause = "the display has been closed";
    player_end_incoming_change(player, cause);
    while (player->queued)
        queue_end(player, player->queue[0], cause);
    step_clear(&player->current);
    step_clear(&player->incoming);
    step_clear(&player->upcoming);
    change_unref(player->cover);
    free_decks(player->decks, player->config->playlist_count);
    free(player);
}

void player_set_listing(struct player *player, const struct playlist *playlist,
                        const struct listing *listing)
{
    struct deck *deck = &player->decks[playlist - player->config->playlists];
    deck_update_cursor(deck, listing, &player->current.cursor);
    deck_update_cursor(deck, listing, &player->incoming.cursor);
    const struct step *latest = player_latest_step(player);
    bool mid_round = deck->listed && latest->id;
    pairs_carry_over(deck, listing, player->screen_aspect);
    deck_set_listing(deck, listing);
    pairs_add(deck, player->screen_aspect, &latest->cursor, mid_round);
    player->replan = true;
}

void player_set_screen_size(struct player *player, struct size size)
{
    unsigned aspect = aspect_of(size.width, size.height);
    if (aspect == player->screen_aspect)
        return;
    player->screen_aspect = aspect;
    for (size_t i = 0; i < player->config->playlist_count; i++) {
        struct deck *deck = &player->decks[i];
        pairs_carry_over(deck, &deck->listing, aspect);
        deck_update_round(deck);
        pairs_add(deck, aspect, &player_latest_step(player)->cursor, false);
    }
    player->replan = true;
}

void player_restore(struct player *player, const struct playlist *chosen,
                    const struct playlist *playlist, const char *slide, int64_t round,
                    int64_t counted)
{
    struct cursor *cursor = &player->current.cursor;
    bool begun = player_latest_step(player)->id;
    if (chosen)
        player->chosen = player_deck(player, chosen);
    if (chosen && !begun)
        player->deck = player->chosen;
    if (playlist && !begun) {
        cursor->deck = player_deck(player, playlist);
        cursor->round = round;
        cursor->tally.before = counted;
        player->has_played |= slide[0] != 0;
        snprintf(cursor->name, sizeof(cursor->name), "%s", slide);
    }
    player->replan = true;
}

void player_note_time_zone(struct player *player)
{
    player->replan = true;
}

void player_set_host(struct player *player, const struct host_label *host)
{
    player->replan |= strcmp(player->host.text, host->text) != 0;
    player->host = *host;
}

bool player_wants_host(const struct player *player)
{
    return !player->has_played && player->display->fallback->art == ART_CALM;
}

void player_set_notice(struct player *player, const struct notice *notice)
{
    if (memcmp(&player->notice, notice, sizeof(*notice)) == 0)
        return;
    player->notice = *notice;
    player->replan = true;
}

bool player_may_show_notice(const struct player *player)
{
    /* A transition may start from a snapshot of any earlier frame. */
    return player_step(player, STEP_CURRENT)->slide.notice ||
           (player->notice.text[0] && player_phase(player) != PHASE_STILL);
}
