/*
 * `pair = yes`. The two pictures of a pair have one turn, which is their leader's: the cursor
 * stands there. The follower stays listed and numbered, but has no turn of its own.
 */
#pragma once

#include "spec/listing.h"

struct pair_link {
    uint32_t other; /* 1 + the index of the other picture; 0 for a slide that is alone */
    bool follows;
    bool passed; /* only while pairs are added: its turn in this round is over */
};

/* Starts zeroed. */
struct pairs {
    struct pair_link *links; /* one for each entry of the deck's listing, or NULL */
    size_t count;
    bool waiting; /* some pictures were passed over, for pairs_add() at the end of the round */
};

struct cursor;
struct deck;
struct step;
struct moment;

/*
 * Carries the pairs over to a listing that is about to be the deck's, as far as they suit a screen
 * of this aspect. Call pairs_add() once that listing is set.
 */
void pairs_carry_over(struct deck *deck, const struct listing *listing, unsigned screen);

/*
 * Pairs the pictures that are alone. The one at `cursor` keeps its turn. In `mid_round` those up to
 * there stay alone, since their partners would miss the round, or they would come twice.
 */
void pairs_add(struct deck *deck, unsigned screen, const struct cursor *cursor, bool mid_round);

/* Leaves every slide alone. */
void pairs_finish(struct pairs *pairs);

static inline bool pairs_is_follower(const struct pairs *pairs, size_t index)
{
    return pairs->links && pairs->links[index].follows;
}

/* The other picture of a slide's pair, or else the slide itself. */
static inline size_t pairs_other(const struct pairs *pairs, size_t index)
{
    return pairs->links && pairs->links[index].other ? pairs->links[index].other - 1 : index;
}

/* The slide in whose turn this one is shown. */
static inline size_t pairs_leader(const struct pairs *pairs, size_t index)
{
    return pairs_is_follower(pairs, index) ? pairs_other(pairs, index) : index;
}

/* Makes a leader's step show those of its two pictures that are not waiting after a failure. */
void pairs_fill_step(const struct deck *deck, size_t leader, struct moment at, struct step *step);

/* Names a failed step after the picture that is at fault, and returns that one's own error. */
const char *pairs_blame(struct step *step, const char *error);
