/* One file that is followed live, as a playlist's slides are: an overlay's picture or its text. */
#pragma once

#include "loader/loader.h"

struct followed_file;

/*
 * With `is_text`, a child reads each version of it. The loader's `settled` is called whenever an
 * answer below may have changed. NULL when out of memory.
 */
struct followed_file *followed_file_create(struct loader *loader, const char *path, bool is_text);

/* Accepts NULL. */
void followed_file_destroy(struct followed_file *file);

/* Whether it was created with these arguments. */
bool followed_file_is(const struct followed_file *file, const char *path, bool is_text);

/* Whether it has been looked at, and is not being read. */
bool followed_file_is_settled(const struct followed_file *file);

/*
 * Tells its good versions apart; 0 while there is none. A fault keeps the last good one. So does,
 * for a second, a file that has been deleted or emptied, since that is how many programs save.
 */
uint64_t followed_file_version(const struct followed_file *file);

/* That version's text as UTF-8, or "". */
const char *followed_file_text(const struct followed_file *file);

/* What is wrong with it, without its name, or NULL. */
const char *followed_file_problem(const struct followed_file *file);
