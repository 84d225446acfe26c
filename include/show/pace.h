/*
 * How many refreshes each frame of a transition stays. A board that cannot draw a transition within
 * a refresh looks smoother at a steady half rate than when it makes one vblank and misses the next.
 */
#pragma once

#include "util/base.h"

/* Starts zeroed. It remembers a rate for each kind of transition: a wipe is cheaper than a fade. */
struct pace {
    uint8_t skips[64];
    size_t kind;
    uint16_t overruns; /* a bit for each of the last frames */
    unsigned frames, tight_frames;
};

/* A sweep begins. `kind` is a hash of what decides its cost. */
void pace_begin(struct pace *pace, uint64_t kind);

/* A frame took `cost` to draw, on a screen that refreshes every `period`. */
void pace_record(struct pace *pace, usec_t cost, usec_t period);

/* 1 for the full rate, 2 for half of it, and so on. */
int pace_refreshes(const struct pace *pace);
