/* Cuts a slides.ini into sections and entries. */
#include <stdlib.h>
#include <string.h>

#include "slides_parts.h"

static bool add_section(struct slides_ini *ini, char *line, const struct origin *origin)
{
    struct slides_section *sections = array_extend(ini->sections, ini->count, sizeof(*sections));
    if (!sections)
        return false;
    ini->sections = sections;
    struct slides_section *section = &sections[ini->count++];
    *section = (struct slides_section){.line = origin->line};
    struct error error;
    if (!slides_split_header(line, section, &error))
        report_error(&ini->report, origin, NULL, "%s", error.text);
    return true;
}

static bool add_entry(struct slides_ini *ini, char *line, const struct origin *origin)
{
    struct entry entry = {.origin = *origin};
    struct error error;
    if (!slides_split_entry(line, &entry, &error))
        report_error(&ini->report, origin, entry.key, "%s", error.text);
    else if (!ini->count)
        report_error(&ini->report, origin, entry.key,
                     "stands before the first section, such as [*] or [menu.png]");
    if (!ini->count)
        return true;
    struct slides_section *section = &ini->sections[ini->count - 1];
    struct entry *entries = array_extend(section->entries, section->count, sizeof(entry));
    if (!entries)
        return false;
    section->entries = entries;
    entries[section->count++] = entry;
    return true;
}

/* False with the error; an empty one means out of memory. */
static bool split_lines(struct slides_ini *ini, struct error *error)
{
    struct origin origin = {.file = ini->path};
    size_t count = 0;
    for (char *text = ini->text, *line; (line = ini_next_line(&text));) {
        origin.order = ++origin.line;
        if (strchr(";#", *line))
            continue;
        if (++count > SLIDES_INI_LINE_LIMIT)
            return error_set(error, "it has more than %d sections and keys", SLIDES_INI_LINE_LIMIT);
        if (!(slides_is_header(line) ? add_section : add_entry)(ini, line, &origin))
            return false;
    }
    return true;
}

static void drop_sections(struct slides_ini *ini)
{
    for (size_t i = 0; i < ini->count; i++) {
        free(ini->sections[i].entries);
        free(ini->sections[i].values);
    }
    free(ini->sections);
    slides_index_destroy(ini->index);
    report_finish(&ini->report);
    ini->sections = NULL;
    ini->count = 0;
    ini->index = NULL;
}

/* The first line with a character beyond ASCII. */
static int first_foreign_line(const char *text)
{
    int line = 1;
    for (; *text && !(*text & 0x80); text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

struct slides_ini *slides_ini_parse(const void *bytes, size_t size, const char *path,
                                    const struct names *transitions)
{
    struct slides_ini *ini = calloc(1, sizeof(*ini));
    if (!ini || !(ini->path = strdup(path))) {
        free(ini);
        return NULL;
    }
    struct error error = {""};
    bool guessed;
    ini->text = slides_ini_decode(bytes, size, &guessed, &error);
    if (ini->text && guessed)
        report_error(&ini->report,
                     &(struct origin){.file = ini->path, .line = first_foreign_line(ini->text)},
                     NULL, "this is not UTF-8, and was read as Windows-1252; save it as UTF-8");
    if (ini->text && split_lines(ini, &error) && slides_index_build(ini, &error) &&
        slides_read_values(ini, transitions))
        return ini;
    if (!error.text[0]) {
        slides_ini_destroy(ini);
        return NULL;
    }
    drop_sections(ini);
    ini->unusable = true;
    report_error(&ini->report, &(struct origin){.file = ini->path, .line = 1}, NULL,
                 "the file is not used: %s", error.text);
    return ini;
}

void slides_ini_destroy(struct slides_ini *ini)
{
    if (!ini)
        return;
    drop_sections(ini);
    free(ini->text);
    free(ini->path);
    free(ini);
}
