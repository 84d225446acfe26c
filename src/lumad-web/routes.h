/* The table of routes. */
#pragma once

#include "http.h"

/* As in an Allow header. */
struct methods {
    char text[48];
};

/*
 * The route for a request, with `rest` set to what its `*` stands for; or NULL. `allowed` then
 * has the other methods that would have had one.
 */
const struct route *routes_find(const char *method, const char *path, const char **rest,
                                struct methods *allowed);

/* Whether it is the route that serves the page's own files. NULL is allowed. */
bool routes_is_page(const struct route *route);
