/*
 * The keys that a file has because of its name, from sections that are not its alone, as from
 * [xmas-*]. They must go with it when it moves, or a slide that is switched off or dated would
 * play.
 */
#pragma once

#include "ini_keys.h"
#include "sign.h"

/*
 * Finds those that the file or folder would lose. What every such file in its folder gets stays
 * behind. It refuses a move that the settings cannot follow. Hold the folders' lock, and free the
 * values either way.
 */
bool ini_borrowed_find(struct http_request *request, const char *from, const char *to,
                       const struct sign_facts *facts, struct key_edits *borrowed);
