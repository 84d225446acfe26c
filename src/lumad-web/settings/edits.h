/* What the page may change in lumad-web.ini, and what follows from a change. */
#pragma once

#include "draft.h"

/* Applies one item of a request's `edits`. */
bool edit_apply(struct draft *draft, const json_t *edit);

/* As settings_follow_move(), on the draft. */
bool edit_follow_move(struct draft *draft, const char *from, const char *to);

/* A value in the daemon's `settings` as a path from the slide folder, which is ".". Else NULL. */
const char *edit_relative_path(const char *key, const char *value);
