/* Matches a name that someone has typed, as after `goto`, with the slides of a listing. */
#pragma once

#include <limits.h>

#include "spec/listing.h"

/* How well a typed name matches a slide, from worst to best. Only the best matches count. */
enum name_match { MATCH_NONE, MATCH_WITHOUT_EXTENSION, MATCH_PATH_END, MATCH_EXACT };

/* A typed name, with and without the page that it may end in, and each made absolute or NULL. */
struct slide_name {
    const char *name;
    char *as_path;
    int page;
    char file[PATH_MAX];
    char *file_as_path;
};

/* Borrows `name`. `folder`, which may be NULL, is where a relative path starts. */
void slide_name_init(struct slide_name *typed, const char *name, const char *folder);
void slide_name_finish(struct slide_name *typed);

/*
 * Compares the name with an entry, and puts the entry's name without its page in `file`. A name
 * that gives no page matches every page of its PDF.
 */
enum name_match slide_name_match(const struct slide_name *typed, const struct listing *listing,
                                 size_t index, char file[PATH_MAX]);

/* Whether any entry matches, whether or not it can play now. */
bool slide_name_is_listed(const struct slide_name *typed, const struct listing *listing);
