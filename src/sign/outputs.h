/* Connects a set of signs to the display device: its outputs, their power, light and TVs. */
#pragma once

#include "sign/sign_set.h"

/* Opens the displays of the config. Outputs turn up later. False when out of memory. */
bool outputs_open(struct sign_set *set);

/* Takes the outputs from the signs, and closes the displays if they are open. */
void outputs_close(struct sign_set *set);

/* Whether both configs ask for the same screens in the same modes. */
bool outputs_same(const struct config *a, const struct config *b);

/* Switches each sign as its command or schedule says. Returns when to look again, or FOREVER. */
usec_t outputs_update_power(struct sign_set *set, struct moment at);

/* Dims each sign as its command or schedule says. Returns when to look again, or FOREVER. */
usec_t outputs_update_brightness(struct sign_set *set, struct moment at);

/* Has each TV follow its sign, once the power has been decided, and sends the `tv` events. */
void outputs_update_tvs(struct sign_set *set, usec_t now);
