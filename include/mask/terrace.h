/* An 8-bit mask has terraces where it was meant to slope, and its front jumps from one to the next.
 */
#pragma once

#include "pixel/frame.h"

/* Whether every value is an 8-bit one. */
bool terrace_found(const struct plane *plane);

/*
 * Fills `to`, of the same size, with a slope across each terrace whose neighbour is one 8-bit level
 * away. No value moves by more than half a level. Fails for lack of memory.
 */
bool terrace_smooth(const struct plane *from, const struct plane *to);
