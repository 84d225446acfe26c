#include "ini_borrowed.h"

#include <errno.h>
#include <string.h>

#include "ini_chain.h"
#include "ini_sections.h"

static bool refuse_for(struct http_request *request, const char *path, const struct ini_file *file,
                       const struct slides_section *section)
{
    const char *folder = file->folder.path;
    return http_fail(request, MHD_HTTP_CONFLICT,
                     "hand-written settings could not follow %s: change line %d of %s%s" SLIDES_INI
                     " first",
                     path, section->line, folder, *folder ? "/" : "");
}

/* A move edits no slides.ini in the folders above. */
static bool check_not_named_above(struct http_request *request, const struct ini_chain *chain,
                                  const char *path)
{
    for (size_t i = 0; i + 1 < chain->count; i++) {
        const struct ini_file *file = chain->files[i];
        size_t length = strlen(file->folder.path);
        const struct slides_section *section =
            ini_sections_find(file->ini, path + length + (length > 0), false);
        if (section)
            return refuse_for(request, path, file, section);
    }
    return true;
}

/* `other` is a path in the same folder that has what the file will keep anyway. */
static bool find_keys(struct http_request *request, const struct ini_chain *chain, const char *path,
                      const char *other, struct key_edits *borrowed)
{
    const struct ini_file *file = ini_chain_last(chain);
    const char *name = basename(path);
    struct slide_keys before, after;
    ini_chain_look_up(chain, path, &before);
    ini_chain_look_up(chain, other, &after);
    if (before.withheld && !after.withheld)
        return http_fail(request, MHD_HTTP_CONFLICT,
                         "the days or dates of %s have a mistake; mend that first", path);
    for (size_t i = 0; slides_key_name(i); i++) {
        const struct entry *given = before.given[i];
        if (!given || given == after.given[i] || ini_file_is_own(file, given, name))
            continue;
        char *value = strdup(given->value);
        if (!value)
            return fail_on(request, path, ENOMEM);
        borrowed->at[borrowed->count++] = (struct setting){slides_key_name(i), value};
    }
    /* A new section at the end would win over those for its pages, or for the files in it. */
    const struct slides_section *part = ini_sections_find(file->ini, name, true);
    return !borrowed->count || !part || refuse_for(request, path, file, part);
}

bool ini_borrowed_find(struct http_request *request, const char *from, const char *to,
                       const struct sign_facts *facts, struct key_edits *borrowed)
{
    char parent[SLIDE_PATH_LIMIT], other[SLIDE_PATH_LIMIT], any_name[NAME_MAX + 2];
    const char *ending = strrchr(slide_path_split(from, parent), '.');
    const char *new_name = slide_path_split(to, other);
    /* In another folder the new name is not for this one's sections to match. */
    snprintf(any_name, sizeof(any_name), "\1%s", ending ? ending : "");
    if (!slide_path_join(other, parent, strcmp(other, parent) == 0 ? new_name : any_name))
        return fail_on(request, to, ENAMETOOLONG);
    struct ini_chain chain;
    bool good = ini_chain_open(request, &chain, parent, facts) &&
                check_not_named_above(request, &chain, from) &&
                find_keys(request, &chain, from, other, borrowed);
    ini_chain_close(&chain);
    return good;
}
