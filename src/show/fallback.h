/* The words of the built-in fallback scene, which say why nothing else is on the screen. */
#pragma once

#include "deck.h"
#include "show/player.h"

/*
 * Writes why the deck has nothing to show into `text`, which has room for TEXT_LIMIT bytes. A sign
 * that `has_played` is in front of the public, so its text names no path and no host.
 */
void fallback_words(char *text, const struct deck *deck, usec_t wall, bool has_played,
                    const struct host_label *host);

/* Puts a notice in the place of those words, which become its footnote. */
void fallback_add_notice(struct slide_spec *slide, const struct notice *notice);
