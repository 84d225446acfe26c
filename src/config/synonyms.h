/* What people call the keys before they have read the manual. */
#pragma once

#include "config/document.h"
#include "config/key_names.h"

/* A row applies in a section that takes `key` and not `typed`. */
struct synonym {
    const char *typed, *key;
    const char *advice; /* NULL: it is taken for the key. Else it is not, and this says why */
};

/* The first row for `typed` that comes after `previous`, which may be NULL. NULL at the end. */
const struct synonym *synonym_next(const char *typed, const struct synonym *previous);

/* The value that the section last gives to `key`, under any of its names, or NULL. */
const char *section_value(const struct section *section, const char *key);
