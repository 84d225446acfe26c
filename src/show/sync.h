/*
 * `sync = yes`: wall time since 1970 is cut into rounds, and a round into one slot for each slide.
 * The breaks of every.h come between the slots, which are counted from 1970 too.
 * Machines with the same playlist and the same time get the same slots without communicating.
 */
#pragma once

#include "deck.h"

struct sync_slot {
    size_t index; /* of the slide; NO_SLIDE if there is none */
    int64_t round;
    uint64_t turn; /* counts the slots, to choose the transition by */
    usec_t start;  /* the wall time at which its transition starts */
    bool alone;    /* the round has no other slide */
};

/* The slot that `at.wall` is in, whether or not its slide can play on this machine. */
struct sync_slot sync_slot_at(const struct deck *deck, struct moment at);

/* The first later slot whose slide can play and does not have the id `shown`. */
struct sync_slot sync_next_slot(const struct deck *deck, struct moment at, uint64_t shown);
