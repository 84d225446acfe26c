/* The player's fields, which only this folder may see. */
#pragma once

#include "deck.h"
#include "show/player.h"

/* Room beyond QUEUE_LIMIT, so that a full queue still takes an alert or a `clear`. */
#define QUEUE_RESERVE 16

struct player {
    const struct player_listener *listener;
    void *data;
    const struct config *config;
    const struct display_config *display;
    uint64_t seed;
    unsigned screen_aspect; /* for pairs; 0 until there is a screen */

    struct deck *decks;        /* one for each of the config's playlists */
    const struct deck *deck;   /* the one that plays; never NULL */
    const struct deck *chosen; /* by `play`, over the schedule, or NULL */

    struct step current;  /* on the screen; before the first picture, only its cursor is set */
    struct step incoming; /* in its transition */
    struct step upcoming; /* planned, and to be loaded */
    uint64_t pan_turns;   /* how many steps have panned and zoomed */
    uint64_t last_id;     /* of any step */

    struct change *queue[QUEUE_LIMIT + QUEUE_RESERVE];
    size_t queued;

    enum phase phase;
    uint64_t phase_serial; /* changes with each phase */
    usec_t phase_start;
    bool from_frozen;     /* the sweep starts from the frame of the last SHOW_INTERRUPTED */
    uint32_t color;       /* of the curtain */
    struct change *cover; /* the command that closed it, or NULL */

    /* The show's clock runs while it is visible and not paused. */
    bool paused, visible;
    usec_t clock_since;    /* when either of those last changed */
    usec_t clock_base;     /* the clock's reading then */
    usec_t hold_began;     /* the current step's, on the show's clock */
    usec_t refresh_period; /* of the slowest screen */

    /* When to plan again. */
    usec_t replan_at;   /* on the monotonic clock, or FOREVER */
    usec_t replan_wall; /* when a schedule or a scene's hours may begin or end, or FOREVER */
    usec_t wall_offset; /* wall minus monotonic time, to notice when the wall clock is set */
    bool replan;        /* at the next player_advance() */
    bool message_stale; /* the config is newer than the message that is up */
    bool deck_removed;  /* a reload took away the one that played: SHOW_PLAYLIST is due */

    usec_t configured_at;
    usec_t empty_since; /* when the slide that is up went with none to follow it, or FOREVER */

    bool has_played; /* anything but the fallback, in this run or one that the state file knows */
    int fallback_failures; /* since the last reload */
    usec_t fallback_retry; /* the fallback is not planned before this time */
    struct host_label host;
    struct notice notice;
};

/* The deck of one of the config's playlists; NULL for NULL. */
const struct deck *player_deck(const struct player *player, const struct playlist *playlist);

/* The deck of the playlist with this name; NULL if there is none, or for NULL. */
const struct deck *player_deck_named(const struct player *player, const char *name);

/* The entry by which a step's slide is known in a record of faults. */
static inline struct listing_entry step_entry(const struct step *step)
{
    if (step->pictures[0].id)
        return step->pictures[0];
    return (struct listing_entry){.id = step->cursor.id, .version = step->version};
}

/* The record of a playlist's failed slides, to write to. */
struct faults *player_faults(struct player *player, const struct playlist *playlist);

/* Tells the listener of an event that has no error. `step` may be NULL. */
void player_emit(const struct player *player, enum show_event event, usec_t time,
                 const struct step *step);

/* Tells the listener that the incoming step's change, if any, has ended with `error` or NULL. */
void player_end_incoming_change(struct player *player, const char *error);
