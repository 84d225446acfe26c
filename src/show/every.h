/*
 * `every`: an interlude is a slide that is out of the round, and comes after each so many ordinary
 * slides. Those that are due at once make a break, in the order of the listing. While fewer than
 * two ordinary slides can play, there are no breaks: all slides take turns.
 */
#pragma once

#include "deck.h"

/* The first interlude after the one at `index`, or from the start for NO_SLIDE, that is due after
 * `count` ordinary slides and is in its hours. NO_SLIDE if there is none. */
size_t every_next_due(const struct deck *deck, size_t index, int64_t count, usec_t wall);

/* The tally with which a cursor comes to the slide at `index`, when it goes on from `from`. */
struct slide_tally every_tally(const struct deck *deck, const struct cursor *from, size_t index);

/* As deck_neighbour(), with the breaks, and with the tally at that slide. */
size_t every_neighbour(const struct deck *deck, const struct cursor *from, int direction,
                       struct moment at, int64_t *round, struct slide_tally *tally);
