/* The table of routes. */
#pragma once

#include "http.h"

/*
 * The route for a request, with `rest` set to what its `*` stands for; or NULL. `known_path` then
 * tells whether another method would have had one.
 */
const struct route *routes_find(const char *method, const char *path, const char **rest,
                                bool *known_path);

/* Whether it is the route that serves the page's own files. NULL is allowed. */
bool routes_is_page(const struct route *route);
