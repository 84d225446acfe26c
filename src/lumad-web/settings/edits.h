/* What the page may change in lumad-web.ini, and what follows from a change. */
#pragma once

#include "draft.h"

/* Applies one item of a request's `edits`. */
bool edit_apply(struct draft *draft, const json_t *edit);

/* As settings_follow_move(), on the draft. */
bool edit_follow_move(struct draft *draft, const char *from, const char *to);

/* The value below the slide folder, "." for that itself, if it is such a path. Else NULL. Free it.
 */
char *edit_relative_path(const json_t *reply, const char *key, const char *value);
