/* `state-file`: where each display's show is, so that a restart goes on from there. */
#pragma once

#include "lumad/daemon.h"

struct state *state_create(struct daemon *daemon);
void state_destroy(struct state *state);

/* Reads the file, once, before the signs are made. One that is damaged is logged and ignored. */
void state_load(struct state *state);

/* The seed of that display's shuffle, or `fresh` where none was saved. */
uint64_t state_seed(const struct state *state, const char *display, uint64_t fresh);
void state_restore(const struct state *state, struct sign *sign);

/* The show has moved on, by itself or by a command, whose effect is saved sooner. */
void state_note(struct state *state, bool commanded);

/* A reload has named another file, which holds nothing yet. */
void state_moved(struct state *state);

/* Saves if it is time to. Returns when it next is, or FOREVER. */
usec_t state_update(struct state *state, usec_t now);

/* Saves what is not saved yet. Accepts NULL. */
void state_flush(struct state *state);
