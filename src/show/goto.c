#include "goto.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spec/page.h"
#include "util/text.h"

/* How well a typed name matches a slide, from worst to best. Only the best matches count. */
enum name_match { MATCH_NONE, MATCH_WITHOUT_EXTENSION, MATCH_PATH_END, MATCH_EXACT };

/* Whether the first `length` bytes of the path end in `/` and then `name`. */
static bool path_ends_in(const char *path, size_t length, const char *name)
{
    size_t size = strlen(name);
    return size < length && path[length - size - 1] == '/' &&
           strncasecmp(path + length - size, name, size) == 0;
}

/* Compares a typed name with a listed one. `as_path` is the typed name made absolute, or NULL. */
static enum name_match match_name(const char *name, const char *as_path, const char *listed)
{
    if (*listed != '/')
        return name_equal(listed, name) ? MATCH_EXACT : MATCH_NONE;
    if (as_path && strcmp(listed, as_path) == 0)
        return MATCH_EXACT;
    if (path_ends_in(listed, strlen(listed), name))
        return MATCH_PATH_END;
    const char *dot = strrchr(strrchr(listed, '/'), '.');
    return dot && path_ends_in(listed, (size_t)(dot - listed), name) ? MATCH_WITHOUT_EXTENSION
                                                                     : MATCH_NONE;
}

/* A typed name, with and without the page that it may end in. */
struct typed {
    const char *name;
    char *as_path;
    int page;
    char file[PATH_MAX];
    char *file_as_path;
};

/*
 * Compares a typed name with an entry, and puts the entry's name without its page in `file`. A
 * name that gives no page matches every page of its PDF.
 */
static enum name_match match_entry(const struct typed *typed, const struct listing *listing,
                                   size_t index, char file[PATH_MAX])
{
    const char *listed = listing_name(listing, index);
    size_t length = strlen(listed);
    int page = listing_page(listing, index) ? page_from_name(listed, &length) : 0;
    length = MIN_OF(length, PATH_MAX - 1);
    *(char *)mempcpy(file, listed, length) = '\0';
    if (!page)
        return match_name(typed->name, typed->as_path, listed);
    return typed->page && typed->page != page ? MATCH_NONE
                                              : match_name(typed->file, typed->file_as_path, file);
}

/* The one slide in its hours that best matches the typed name, or NO_SLIDE with the error. */
static size_t find_named(const struct change *change, const struct deck *deck, usec_t wall,
                         struct error *error)
{
    const struct listing *listing = &deck->listing;
    const char *name = change->slide;
    size_t length;
    struct typed typed = {.name = name, .page = page_from_name(name, &length)};
    snprintf(typed.file, sizeof(typed.file), "%.*s", (int)length, name);
    if (change->folder || *name == '/') {
        typed.as_path = path_absolute(change->folder, name);
        typed.file_as_path = path_absolute(change->folder, typed.file);
    }
    char file[PATH_MAX], found_file[PATH_MAX] = "";
    size_t found = NO_SLIDE, ambiguous = NO_SLIDE;
    enum name_match best = MATCH_NONE;
    bool out_of_hours = false, disabled = false;
    for (size_t i = 0; i < listing->count; i++) {
        enum name_match match = match_entry(&typed, listing, i, file);
        if (match == MATCH_NONE || match < best)
            continue;
        if (!deck_in_hours(deck, i, wall)) {
            out_of_hours = true;
            disabled = deck_is_disabled(deck, i) || deck_is_withheld(deck, i);
        } else if (match > best) {
            best = match;
            found = i;
            memcpy(found_file, file, strlen(file) + 1);
            ambiguous = NO_SLIDE;
        } else if (strcmp(file, found_file) != 0) {
            ambiguous = i;
        }
    }
    free(typed.as_path);
    free(typed.file_as_path);
    if (ambiguous != NO_SLIDE)
        error_set(error, "\"%.200s\" may be %.300s or %.300s; give more of the path", name,
                  listing_name(listing, found), listing_name(listing, ambiguous));
    else if (found == NO_SLIDE && disabled)
        error_set(
            error,
            "\"%.200s\" has enabled = no, or a mistake in its dates; `show` puts it up regardless",
            name);
    else if (found == NO_SLIDE && out_of_hours)
        error_set(error, "\"%.200s\" is outside its dates or hours; `show` puts it up regardless",
                  name);
    else if (found == NO_SLIDE)
        error_set(error,
                  "playlist %.200s has no slide \"%.200s\"; `list` has its slides, and `show` "
                  "takes others",
                  deck->playlist->name, name);
    return ambiguous == NO_SLIDE ? found : NO_SLIDE;
}

size_t goto_find_slide(const struct change *change, const struct deck *deck, usec_t wall,
                       struct error *error)
{
    if (change->slide)
        return find_named(change, deck, wall, error);
    size_t index = deck_numbered(deck, change->number, wall);
    if (index == NO_SLIDE)
        error_set(error, "there is no slide %zu: playlist %s has %zu", change->number,
                  deck->playlist->name, deck_count_before(deck, deck->listing.count, wall));
    return index;
}
