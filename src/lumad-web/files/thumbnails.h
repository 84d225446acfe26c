/* What a listing says about thumbnails. Neither function asks the daemon or draws anything. */
#pragma once

#include <jansson.h>
#include <sys/stat.h>

/* Null for what is no regular file. */
json_t *thumbnail_url(const char *path, const struct stat *status);

/* Why the last attempt at one found that the file cannot play; else null. */
json_t *thumbnail_problem(const char *path, const struct stat *status);
