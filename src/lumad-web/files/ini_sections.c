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
    if (strncmp(spelled, name, strlen(name)) != 0)
        return NULL;
    const char *rest = spelled + strlen(name);
    return *rest == '/' || strncmp(rest, PAGE_MARK, strlen(PAGE_MARK)) == 0 ? rest : NULL;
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

static bool rename_from(struct http_request *request, struct ini_file *file, size_t first,
                        const char *old_name, const char *name)
{
    struct error error;
    for (size_t i = first; strcmp(old_name, name) != 0 && i < file->ini->count; i++) {
        const char *rest = rest_after(file->ini, i, old_name);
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
    return ini_file_parse(request, file) && rename_from(request, file, first, old_name, name);
}

bool ini_sections_rename(struct http_request *request, struct ini_file *file, const char *old_name,
                         const char *name)
{
    return rename_from(request, file, 0, old_name, name);
}

bool ini_sections_remove(struct http_request *request, struct ini_file *file, const char *name)
{
    struct error error;
    for (size_t i = file->ini->count; i-- > 0;)
        if (rest_after(file->ini, i, name) && !ini_edit_remove(&file->text, i, &error))
            return ini_file_fail(request, &error);
    return ini_file_parse(request, file);
}
