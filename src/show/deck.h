/*
 * A deck is a playlist at run time: its slides as last listed, their order in each round, and which
 * of them can play.
 */
#pragma once

#include "config/config.h"
#include "faults.h"
#include "pairs.h"
#include "show/moment.h"
#include "show/step.h"
#include "transition_times.h"

#define NO_SLIDE SIZE_MAX

/*
 * The order of one shuffled round. It is a cache and no part of the deck's state: an order follows
 * from the seed, the round and the listing alone, so no result depends on what the cache holds.
 */
struct shuffle_cache {
    uint32_t *order; /* the slides' indexes, or NULL */
    int64_t round;
};

/* A wall time and its calendar_local_time(), so that not each of many dated files asks the zone. */
struct local_time_cache {
    usec_t wall; /* FOREVER at first */
    int64_t local;
};

/* Whether any slide but the withheld ones is in its hours at a wall time. */
struct others_cache {
    usec_t wall; /* FOREVER for a new listing */
    bool in_hours;
};

/* A slide is known by its index in the listing. A round is one pass through all the slides. */
struct deck {
    const struct config *config;
    const struct playlist *playlist;
    const struct scene **scenes; /* for each `slide` line; NULL where it names files */
    bool dated;                  /* some slides may be out of their hours */
    bool has_interludes;         /* some slides have `every` */
    uint64_t seed;               /* for the shuffle and for random transitions */

    bool listed;            /* a listing has been set */
    struct listing listing; /* borrowed */
    size_t round_size; /* its slides, less disabled ones, followers, and interludes in breaks */
    bool makes_breaks; /* it has interludes, and two enabled slides that are none */
    struct pairs pairs;
    struct faults faults;
    struct faults clip_faults; /* of clips that broke or dropped frames, but still get their turn */

    /* With `sync`, the times of slides.ini's transitions by their number, and their least overlap.
     */
    struct transition_times file_transitions[TRANSITION_VALUE_LIMIT + 1];
    usec_t file_overlap;

    /* These are written even through a const deck. */
    struct shuffle_cache *shuffle;
    struct local_time_cache *local_time;
    struct others_cache *others;
};

/* Sets up a deck with no slides. False, with nothing to free, when out of memory. */
bool deck_init(struct deck *deck, const struct config *config, const struct playlist *playlist,
               uint64_t seed);

/* Frees what the deck owns. */
void deck_finish(struct deck *deck);

/*
 * Updates a cursor for a listing that is about to be set, while the deck's old one is still valid.
 * A cursor in another deck is left alone.
 */
void deck_update_cursor(const struct deck *deck, const struct listing *listing,
                        struct cursor *cursor);

/* Replaces the slides, and forgets the faults of those that have changed or gone. */
void deck_set_listing(struct deck *deck, const struct listing *listing);

/* Works out anew which slides make a round. Call it when the pairs have changed. */
void deck_update_round(struct deck *deck);

/* The cursor's slide; NO_SLIDE if it is no longer listed, or the cursor is in another deck. */
size_t deck_find(const struct deck *deck, const struct cursor *cursor);

/* The slide with this id; NO_SLIDE if there is none, or for 0. */
size_t deck_find_id(const struct deck *deck, uint64_t id);

/* The look that slides.ini gives a slide; an empty one for NO_SLIDE. Finish it. */
struct look deck_file_look(const struct deck *deck, size_t index);

/* The `every` of a slide's scene, else of its file; or 0. */
int deck_every(const struct deck *deck, size_t index);

/* Whether its scene or slides.ini keeps a slide from playing at any time. */
bool deck_is_disabled(const struct deck *deck, size_t index);

/* Whether a mistake in slides.ini keeps a slide out, for as long as another is in its hours. */
bool deck_is_withheld(const struct deck *deck, size_t index);

/* The scene that a slide shows, or NULL for a plain file. */
const struct scene *deck_scene(const struct deck *deck, size_t index);

/* Whether a slide is enabled, and its dates and hours, if it has any, let it play at `wall`. */
bool deck_in_hours(const struct deck *deck, size_t index, usec_t wall);

/*
 * Whether a slide is in its hours and is not waiting after a failure. False for NO_SLIDE and for
 * the follower of a pair, whose leader can play while either picture can.
 */
bool deck_can_play(const struct deck *deck, size_t index, struct moment at);

/* Points a cursor at a slide in a round. */
void deck_cursor_at(const struct deck *deck, size_t index, int64_t round, struct cursor *cursor);

/* The slide at `position` in a round. */
size_t deck_at(const struct deck *deck, int64_t round, size_t position);

/*
 * The nearest slide that can play after (`direction` 1) or before (-1) a cursor, and its round. The
 * cursor's own slide is not a candidate, and with `ordinary` nor is one that has `every`.
 */
size_t deck_neighbour(const struct deck *deck, const struct cursor *from, int direction,
                      bool ordinary, struct moment at, int64_t *round);

/* How many of the slides before `index` are in their hours. */
size_t deck_count_before(const struct deck *deck, size_t index, usec_t wall);

/* The slide with this number, counting from 1 and only those in their hours; or NO_SLIDE. */
size_t deck_numbered(const struct deck *deck, size_t number, usec_t wall);
