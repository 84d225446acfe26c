/* Fingers on the touch screen: buttons, tap zones, swipes and long presses. */
#pragma once

#include "command/presses.h"

/* Follows a finger that the seat reports. */
void touch_follow(struct presses *presses, const struct press *press, usec_t now);

/* Runs a long press, or a tap whose page has come up. Returns when to look again, or FOREVER. */
usec_t touch_update(struct presses *presses, usec_t now);
