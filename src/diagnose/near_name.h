/* `lumad --check`, for a file that is not there: whether its folder has one that looks the same. */
#pragma once

#include "util/base.h"

/* If the error says that `path` is missing, and there is such a file, adds how their names differ.
 */
void near_name_explain(const char *path, struct error *error);
