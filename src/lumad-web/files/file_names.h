/* What can be told from a file's name. */
#pragma once

#include <stdbool.h>

/* "video", "pdf" or "picture", by its ending. */
const char *kind_by_name(const char *name);

/* Whether `part` is in the name, in any letter case. LC_CTYPE must be C.UTF-8. */
bool name_contains(const char *name, const char *part);
