/* The daemon's hold on the screens: opening them, their power, and lending them out. */
#pragma once

#include "lumad/daemon.h"

bool outputs_open(struct daemon *daemon);
void outputs_close(struct daemon *daemon);

/* Whether both configs ask for the same screens in the same modes. */
bool outputs_same(const struct config *a, const struct config *b);

/* Switches each sign as its command or schedule says. Returns when to look again, or FOREVER. */
usec_t outputs_update_power(struct daemon *daemon, struct moment at);

/* `borrower` may be NULL. */
void outputs_lend(struct daemon *daemon, bool lent, struct client *borrower);
