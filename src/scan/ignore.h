/* Lists of names, as scan/slide_names.h uses them. Letter case is ignored. */
#pragma once

#include <stddef.h>

#include "scan/slide_names.h"

/* Whether `word`, which may be NULL, is one of the words. */
bool is_among(const char *word, const char *const *words, size_t count);
