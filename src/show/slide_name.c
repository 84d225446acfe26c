#include "show/slide_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spec/page.h"
#include "util/text.h"

void slide_name_init(struct slide_name *typed, const char *name, const char *folder)
{
    size_t length;
    *typed = (struct slide_name){.name = name, .page = page_from_name(name, &length)};
    snprintf(typed->file, sizeof(typed->file), "%.*s", (int)length, name);
    if (folder || *name == '/') {
        typed->as_path = path_absolute(folder, name);
        typed->file_as_path = path_absolute(folder, typed->file);
    }
}

void slide_name_finish(struct slide_name *typed)
{
    free(typed->as_path);
    free(typed->file_as_path);
}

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

enum name_match slide_name_match(const struct slide_name *typed, const struct listing *listing,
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

bool slide_name_is_listed(const struct slide_name *typed, const struct listing *listing)
{
    char file[PATH_MAX];
    for (size_t i = 0; i < listing->count; i++)
        if (slide_name_match(typed, listing, i, file) != MATCH_NONE)
            return true;
    return false;
}
