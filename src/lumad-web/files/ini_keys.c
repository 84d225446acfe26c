#include "ini_keys.h"

#include <stdlib.h>
#include <string.h>

#include "ini_order.h"

/* Hashes of the errors that a file had, without their line numbers. */
struct mistakes {
    uint64_t at[DIAGNOSTIC_LIMIT];
    size_t count;
};

/* What follows "slides.ini:12: ". */
static const char *without_place(const struct diagnostic *diagnostic)
{
    const char *rest = strstr(diagnostic->text, ": ");
    return rest ? rest + 2 : diagnostic->text;
}

static uint64_t hash_of(const struct diagnostic *diagnostic)
{
    return hash_bytes(0, without_place(diagnostic), strlen(without_place(diagnostic)));
}

static void note_mistakes(struct mistakes *mistakes, const struct report *report)
{
    mistakes->count = 0;
    for (size_t i = 0; i < MIN_OF(report->count, DIAGNOSTIC_LIMIT); i++)
        if (!report->diagnostics[i].warning)
            mistakes->at[mistakes->count++] = hash_of(&report->diagnostics[i]);
}

/* Parses the file, and matches each of its errors with one of the old, which it uses up. */
static bool check_no_new_mistake(struct http_request *request, struct ini_file *file,
                                 struct mistakes *old)
{
    if (!ini_file_parse(request, file))
        return false;
    for (size_t i = 0; i < file->ini->report.count; i++) {
        const struct diagnostic *diagnostic = &file->ini->report.diagnostics[i];
        if (diagnostic->warning)
            continue;
        size_t match = 0;
        for (uint64_t hash = hash_of(diagnostic); match < old->count && old->at[match] != hash;)
            match++;
        if (match == old->count)
            return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", without_place(diagnostic));
        old->at[match] = old->at[--old->count];
    }
    return true;
}

static bool set_key(struct ini_file *file, size_t section, const char *key, const char *value,
                    struct error *error)
{
    char *spelled = value ? slides_ini_spell_value(value) : NULL;
    if (value && !spelled)
        return error_set(error, "%s: it cannot hold a line break, or that mix of quotation marks",
                         key);
    bool good = spelled && strcmp(spelled, value) != 0
                    ? ini_edit_set_spelled(&file->text, section, key, spelled, error)
                    : ini_edit_set(&file->text, section, key, value, error);
    free(spelled);
    return good;
}

static bool sets_any(const struct key_edits *edits)
{
    for (size_t i = 0; i < edits->count; i++)
        if (edits->at[i].value)
            return true;
    return false;
}

/* Returns the new section's number, or INI_NO_SECTION. */
static size_t append_section(struct ini_file *file, const char *name, struct error *error)
{
    char *header = ini_file_header(file, name, false);
    bool good = header ? ini_edit_insert(&file->text, INI_NO_SECTION, header, error)
                       : error_set(error, "out of memory");
    free(header);
    return good ? ini_edit_count(&file->text) - 1 : INI_NO_SECTION;
}

/* Puts the keys into the file's last section or, `at_end`, a new one; and out of its others. */
static bool set_own_keys(struct ini_file *file, const char *name, const struct key_edits *edits,
                         bool at_end, struct error *error)
{
    bool placed = !sets_any(edits);
    for (size_t section = file->ini->count; section-- > 0;) {
        if (!slides_ini_names(file->ini, section, name))
            continue;
        bool here = !placed && !at_end;
        for (const struct setting *edit = edits->at; edit < edits->at + edits->count; edit++)
            if (!set_key(file, section, edit->key, here ? edit->value : NULL, error))
                return false;
        placed |= here;
    }
    if (placed)
        return true;
    size_t section = append_section(file, name, error);
    bool good = section != INI_NO_SECTION;
    for (size_t i = 0; good && i < edits->count; i++)
        good = set_key(file, section, edits->at[i].key, edits->at[i].value, error);
    return good;
}

/* Whether the daemon would take each value from the file's own sections. */
static bool take_effect(const struct ini_file *file, const char *name,
                        const struct key_edits *edits)
{
    struct slide_keys keys;
    slide_keys_init(&keys);
    slides_ini_look_up(file->ini, name, 0, &keys);
    for (const struct setting *edit = edits->at; edit < edits->at + edits->count; edit++) {
        const struct entry *given = NULL;
        for (size_t i = 0; slides_key_name(i); i++)
            if (strcmp(slides_key_name(i), edit->key) == 0)
                given = keys.given[i];
        if (edit->value && !(given && strcmp(given->value, edit->value) == 0 &&
                             ini_file_is_own(file, given, name)))
            return false;
    }
    return true;
}

static bool set_keys(struct http_request *request, struct ini_file *file, const char *const *names,
                     size_t count, const struct key_edits *edits)
{
    struct mistakes old;
    struct error error;
    note_mistakes(&old, &file->ini->report);
    for (size_t i = 0; i < count; i++)
        if (!set_own_keys(file, names[i], edits, false, &error))
            return ini_file_fail(request, &error);
    if (!check_no_new_mistake(request, file, &old))
        return false;
    /* Where a later glob sets the same key, only a section after that can win. */
    for (size_t i = 0; i < count; i++)
        if (!take_effect(file, names[i], edits) &&
            !set_own_keys(file, names[i], edits, true, &error))
            return ini_file_fail(request, &error);
    if (!ini_file_parse(request, file))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!take_effect(file, names[i], edits))
            return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: that would have no effect",
                             names[i]);
    return true;
}

/* Without `order = listed`, a section with no keys says nothing. */
static bool remove_empty_sections(struct http_request *request, struct ini_file *file,
                                  const char *const *names, size_t count)
{
    struct error error;
    for (size_t section = file->ini->count; section-- > 0;) {
        bool remove = false;
        for (size_t i = 0; !file->ini->sections[section].count && i < count; i++)
            remove = remove || slides_ini_names(file->ini, section, names[i]);
        if (remove && !ini_edit_remove(&file->text, section, &error))
            return ini_file_fail(request, &error);
    }
    return ini_file_parse(request, file);
}

bool ini_keys_set(struct http_request *request, struct ini_file *file, const char *const *names,
                  size_t count, const struct key_edits *edits)
{
    if (!file->ini->listed)
        return set_keys(request, file, names, count, edits) &&
               remove_empty_sections(request, file, names, count);
    /* A file's first section also gives it a place, which has to be the one that it had. */
    uint32_t *order = ini_order_get(request, file);
    bool good = order && set_keys(request, file, names, count, edits) &&
                ini_order_set(request, file, order);
    free(order);
    return good;
}

static bool has_key(const struct slides_section *section, const char *key)
{
    for (size_t i = 0; i < section->count; i++) {
        const char *meant = slides_key_meant(section->entries[i].key);
        if (meant && strcmp(meant, key) == 0)
            return true;
    }
    return false;
}

/* A key stays in the last [*] that has it. A new one goes to the top, so that files' own win. */
static bool set_for_all(struct http_request *request, struct ini_file *file,
                        const struct setting *edit)
{
    const struct slides_ini *ini = file->ini;
    const char *value = edit->value;
    struct error error;
    bool good = true;
    for (size_t i = ini->count; good && i-- > 0;) {
        if (section_is_for_all(&ini->sections[i]) &&
            (i == 0 || has_key(&ini->sections[i], edit->key))) {
            good = set_key(file, i, edit->key, value, &error);
            value = NULL;
        }
    }
    if (good && value)
        good = ini_edit_insert(&file->text, 0, "[*]", &error) &&
               set_key(file, 0, edit->key, value, &error);
    return good ? ini_file_parse(request, file) : ini_file_fail(request, &error);
}

bool ini_keys_set_for_all(struct http_request *request, struct ini_file *file,
                          const struct key_edits *edits)
{
    struct mistakes old;
    note_mistakes(&old, &file->ini->report);
    for (size_t i = 0; i < edits->count; i++)
        if (!set_for_all(request, file, &edits->at[i]))
            return false;
    return check_no_new_mistake(request, file, &old);
}
