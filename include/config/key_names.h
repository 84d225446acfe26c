/* The other names that a key may have in a file. */
#pragma once

#include <stdbool.h>

/* Whether `typed` is `key`, or a word that is taken for it. */
bool synonym_stands_for(const char *typed, const char *key);
