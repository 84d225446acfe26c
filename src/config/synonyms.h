/* What people call the keys before they have read the manual. */
#pragma once

#include "config/document.h"

/* A row applies in a section that takes `key` and not `typed`. */
struct synonym {
    const char *typed, *key;
    const char *advice; /* NULL: it is taken for the key. Else it is not, and this says why */
};

/* The first row for `typed` that comes after `previous`, which may be NULL. NULL at the end. */
const struct synonym *synonym_next(const char *typed, const struct synonym *previous);

/* Whether `typed` is `key`, or a word that is taken for it. */
bool synonym_stands_for(const char *typed, const char *key);

/* The value that the section last gives to `key`, under any of its names, or NULL. */
const char *section_value(const struct section *section, const char *key);
