/* Has the confined loader try an uploaded mask or logo, before it gets its name. */
#pragma once

#include "../http.h"

/* `path` is where the file lies for now. It has replied if it returns false. */
typedef bool asset_check(struct http_request *request, const char *name, const char *path);

asset_check check_mask, check_logo;
