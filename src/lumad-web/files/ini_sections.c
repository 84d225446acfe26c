#include "ini_sections.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "spec/page.h"

/* What follows the name in the section's header, such as "#page=2"; NULL if it is another's. */
static const char *rest_after(const struct slides_ini *ini, size_t section, const char *name)
{
    const char *spelled = ini->sections[section].name;
    if (slides_ini_names(ini, section, name))
        return "";
    /* As many parts of its path as the name has. */
    size_t length = strcspn(spelled, "/");
    for (const char *at = name; spelled[length] && (at = strchr(at, '/')); at++)
        length += 1 + strcspn(spelled + length + 1, "/");
    const char *page = strcasestr(spelled, PAGE_MARK);
    length = page ? MIN_OF(length, (size_t)(page - spelled)) : length;
    if (!spelled[length] || length >= SLIDE_PATH_LIMIT)
        return NULL;
    char start[SLIDE_PATH_LIMIT], folded_start[SLIDES_FOLDED_SIZE], folded[SLIDES_FOLDED_SIZE];
    *(char *)mempcpy(start, spelled, length) = '\0';
    slides_fold_name(folded_start, start);
    slides_fold_name(folded, name);
    return strcmp(folded_start, folded) == 0 ? spelled + length : NULL;
}

const struct slides_section *ini_sections_find(const struct slides_ini *ini, const char *path,
                                               bool only_parts)
{
    for (size_t i = 0; i < ini->count; i++) {
        const char *rest = ini->sections[i].count ? rest_after(ini, i, path) : NULL;
        if (rest && (*rest || !only_parts))
            return &ini->sections[i];
    }
    return NULL;
}

char *ini_sections_copy(struct http_request *request, const struct ini_file *file, const char *name)
{
    char *copy = NULL;
    size_t size;
    FILE *stream = open_memstream(&copy, &size);
    bool good = stream;
    for (size_t i = 0; good && i < file->ini->count; i++) {
        if (!file->ini->sections[i].count || !rest_after(file->ini, i, name))
            continue;
        char *lines = ini_edit_copy(&file->text, i);
        good = lines && fputs(lines, stream) >= 0;
        free(lines);
    }
    if (stream && fclose(stream) == 0 && good)
        return copy;
    free(copy);
    fail_on(request, SLIDES_INI, ENOMEM);
    return NULL;
}

/* The header for `name` with `rest` behind it. A glob has to stay one. Free it. */
static char *renamed_header(const struct ini_file *file, const char *name, const char *rest,
                            bool is_glob)
{
    char *text;
    if (asprintf(&text, is_glob ? "[%s%s]" : "%s%s", name, rest) < 0)
        return NULL;
    if (is_glob)
        return text;
    char *header = ini_file_header(file, text, false);
    free(text);
    return header;
}

/* With `copied`, all sections from `first` on are the file's, whatever else this folder holds. */
static bool rename_from(struct http_request *request, struct ini_file *file, size_t first,
                        bool copied, const char *old_name, const char *name)
{
    struct error error;
    for (size_t i = first; i < file->ini->count; i++) {
        const char *rest = rest_after(file->ini, i, old_name);
        if (rest && strcmp(old_name, name) == 0)
            continue;
        /* A copied [a] may not match a.png in this folder, and so gets the whole name. */
        if (!rest && copied)
            rest = "";
        if (!rest)
            continue;
        char *header = renamed_header(file, name, rest,
                                      file->ini->sections[i].is_glob && strpbrk(rest, "*?["));
        bool good = header ? ini_edit_set_header(&file->text, i, header, &error)
                           : error_set(&error, "out of memory");
        free(header);
        if (!good)
            return ini_file_fail(request, &error);
    }
    return ini_file_parse(request, file);
}

/* The lines with the text's line endings. Free it. */
static char *with_newlines_of(const struct ini_text *text, const char *lines)
{
    const char *newline = ini_newline(text);
    char *converted = calloc(strlen(lines) + 2, 2);
    for (char *to = converted; to && *(lines += strspn(lines, "\r\n"));) {
        size_t length = strcspn(lines, "\r\n");
        to = stpcpy(mempcpy(to, lines, length), newline);
        lines += length;
    }
    return converted;
}

bool ini_sections_add(struct http_request *request, struct ini_file *file, const char *copy,
                      const char *old_name, const char *name)
{
    if (!*copy)
        return true;
    size_t first = file->ini->count;
    struct error error;
    char *lines = with_newlines_of(&file->text, copy);
    bool good = lines ? ini_edit_insert(&file->text, INI_NO_SECTION, lines, &error)
                      : error_set(&error, "out of memory");
    free(lines);
    if (!good)
        return ini_file_fail(request, &error);
    return ini_file_parse(request, file) && rename_from(request, file, first, true, old_name, name);
}

bool ini_sections_rename(struct http_request *request, struct ini_file *file, const char *old_name,
                         const char *name)
{
    return rename_from(request, file, 0, false, old_name, name);
}

bool ini_sections_remove(struct http_request *request, struct ini_file *file, const char *name)
{
    struct error error;
    for (size_t i = file->ini->count; i-- > 0;)
        if (rest_after(file->ini, i, name) && !ini_edit_remove(&file->text, i, &error))
            return ini_file_fail(request, &error);
    return ini_file_parse(request, file);
}
