#include "config/keys.h"

#include <string.h>

#include "parts.h"
#include "synonyms.h"
#include "transition_keys.h"

#define BINDING_LIMIT 4
#define HELP_COLUMN 30
#define HELP_WIDTH 80

const struct key *table_find(const struct key_table *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++)
        if (name_equal(table->keys[i].name, name))
            return &table->keys[i];
    return NULL;
}

enum option_kind table_option(const struct key_table *table, const char *name)
{
    const struct key *key = table_find(table, name);
    if (!key || key->type->file_only)
        return OPTION_UNKNOWN;
    return key->type->flag ? OPTION_FLAG : OPTION_VALUE;
}

/* Prints " a|b|c" from `column`, on more lines if it must. Returns the column where it ends. */
static int print_words(const char *const *words, int column, FILE *file)
{
    int start = column;
    for (int i = 0; words[i]; i++) {
        if (column + 1 + (int)strlen(words[i]) > HELP_WIDTH) {
            fprintf(file, "\n%*s", start, "");
            column = start;
        }
        column += fprintf(file, "%c%s", i ? '|' : ' ', words[i]);
    }
    return column;
}

void table_print_option(const struct key *key, FILE *file)
{
    if (key->type->file_only)
        return;
    int width = fprintf(file, "  --%s", key->name);
    if (key->type->flag)
        width += fprintf(file, "[=no]");
    else if (key->type->placeholder)
        width += fprintf(file, " %s", key->type->placeholder);
    else
        width = print_words(key->words, width, file);
    if (width > HELP_COLUMN - 2) {
        fputc('\n', file);
        width = 0;
    }
    fprintf(file, "%*s%s", HELP_COLUMN - width, "", key->help);
    if (key->default_value)
        fprintf(file, " (%s)", key->default_value);
    fputc('\n', file);
}

void table_print_options(const struct key_table *table, FILE *file)
{
    for (size_t i = 0; i < table->count; i++)
        table_print_option(&table->keys[i], file);
}

void table_set_defaults(const struct key_table *table, void *target)
{
    for (const struct key *key = table->keys; key < table->keys + table->count; key++) {
        struct assignment to = {key, key->default_value, .field = (char *)target + key->offset};
        struct error error;
        if (key->default_value)
            key->type->parse(&to, &error);
    }
}

void table_release(const struct key_table *table, void *target)
{
    for (const struct key *key = table->keys; key < table->keys + table->count; key++)
        if (key->type->release)
            key->type->release((char *)target + key->offset);
}

const struct entry *binding_given(const struct table_binding *binding, const char *name)
{
    const struct key *key = table_find(binding->table, name);
    return key ? binding->given[key - binding->table->keys] : NULL;
}

static const struct key *find_key(const struct table_binding *bindings, size_t count,
                                  const char *name, size_t *which)
{
    for (*which = 0; *which < count; ++*which) {
        const struct key *key = table_find(bindings[*which].table, name);
        if (key)
            return key;
    }
    return NULL;
}

/* The key of the bindings for which `name` is another word, and the row that says so. */
static const struct key *find_synonym(const struct table_binding *bindings, size_t count,
                                      const char *name, size_t *which,
                                      const struct synonym **synonym)
{
    for (*synonym = NULL; (*synonym = synonym_next(name, *synonym));) {
        const struct key *key = find_key(bindings, count, (*synonym)->key, which);
        if (key)
            return key;
    }
    return NULL;
}

/* Where a key that `section` does not take has its effect, or NULL if it is simply wrong. */
static const char *sections_with_key(const struct section *section, const char *name)
{
    static const struct {
        const struct key_table *table;
        const char *home;
    } homes[] = {
        {&daemon_table, "[daemon]"},
        {&look_table, "[playlist] or [scene]"},
        {&display_table, "[display]"},
        {&calendar_table, "[schedule] or [scene]"},
        {&playlist_table, "[playlist]"},
        {&scene_table, "[scene]"},
        {&action_table, "[schedule]"},
        {&transition_table, "[transition]"},
        {&turns_table, "[scene] or a folder's slides.ini"},
    };
    /*
     * `duration` was meant to end the schedule. It stays an error, or the schedule would never end.
     */
    if (section->kind == SECTION_SCHEDULE && name_equal(name, "duration"))
        return NULL;
    if (section->kind == SECTION_FILES)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (table_find(homes[i].table, name))
            return homes[i].home;
    return NULL;
}

/* What a message calls the section. */
static const char *section_label(const struct section *section)
{
    return section->kind == SECTION_FILES ? section->name : section_word(section->kind);
}

static void report_unknown_key(const struct section *section, const struct entry *entry,
                               struct table_binding *bindings, size_t count, struct report *report)
{
    struct nearest nearest = {.typed = entry->key};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < bindings[i].table->count; j++)
            nearest_offer(&nearest, bindings[i].table->keys[j].name);
    struct error error;
    error_set(&error, "unknown key in [%s]", section_label(section));
    size_t which;
    if (nearest.best && find_key(bindings, count, nearest.best, &which)) {
        bindings[which].faulty = true;
        nearest_suggest(&nearest, &error);
    } else {
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < bindings[i].table->count; j++)
                error_set(&error, "%s%s %s", error.text, i || j ? "," : ", which takes",
                          bindings[i].table->keys[j].name);
    }
    if (entry->value)
        report_error(report, &entry->origin, entry->key, "%s", error.text);
}

/*
 * Handles a key in a file that no table has. Returns the key that it is a synonym of. Otherwise it
 * reports a warning for another section's key or, clearing `good`, an error; and returns NULL.
 */
static const struct key *resolve_unknown(const struct section *section, const struct entry *entry,
                                         struct table_binding *bindings, size_t count,
                                         size_t *which, struct report *report, bool *good)
{
    const struct synonym *synonym;
    const struct key *key = find_synonym(bindings, count, entry->key, which, &synonym);
    if (key && !synonym->advice)
        return key;
    const char *kind = section_label(section);
    const char *home = entry->value ? sections_with_key(section, entry->key) : NULL;
    if (home && key) {
        report_warning(report, &entry->origin, entry->key, "has no effect in [%s]; %s", kind,
                       synonym->advice);
    } else if (home) {
        report_warning(report, &entry->origin, entry->key,
                       "has no effect in [%s]; it belongs in %s", kind, home);
    } else if (key) {
        if (entry->value)
            report_error(report, &entry->origin, entry->key, "unknown key in [%s]; %s", kind,
                         synonym->advice);
        bindings[*which].faulty = true;
    } else {
        report_unknown_key(section, entry, bindings, count, report);
    }
    *good = *good && home;
    return NULL;
}

static bool assign(struct table_binding *binding, const struct key *key,
                   const struct section *section, const struct entry *entry,
                   const struct config *config, struct report *report)
{
    struct assignment to = {.key = key,
                            .text = entry->value,
                            .folder = entry->origin.folder,
                            .config = config,
                            .field = (char *)binding->target + key->offset,
                            .section = section};
    const char *name = name_equal(entry->key, key->name) ? key->name : entry->key;
    struct error error;
    if (entry->value && key->type->parse(&to, &error)) {
        binding->given[key - binding->table->keys] = entry;
        return true;
    }
    if (entry->value && binding->table == &transition_table)
        advise_on_key_frames(&to, &error);
    if (entry->value)
        report_error(report, &entry->origin, name, "%s", error.text);
    binding->faulty = true;
    return false;
}

bool section_apply(const struct section *section, struct table_binding *bindings, size_t count,
                   const struct config *config, struct report *report)
{
    const struct entry *earlier[BINDING_LIMIT][KEY_LIMIT] = {{0}};
    bool in_file = section->origin.file, good = true;
    for (size_t i = 0; i < section->count; i++) {
        /*
         * With this many errors it is not an ini file, and a suggestion for each line would take
         * long.
         */
        if (in_file && report && report->errors >= DIAGNOSTIC_LIMIT)
            return false;
        const struct entry *entry = &section->entries[i];
        size_t which;
        const struct key *key = find_key(bindings, count, entry->key, &which);
        if (!key && in_file)
            key = resolve_unknown(section, entry, bindings, count, &which, report, &good);
        if (!key || (in_file && entry->value && !*entry->value && !key->type->takes_empty))
            continue;
        if (!assign(&bindings[which], key, section, entry, config, report)) {
            good = false;
            continue;
        }
        const struct entry **before = &earlier[which][key - bindings[which].table->keys];
        if (*before && in_file && !key->type->repeats)
            report_warning(report, &(*before)->origin, key->name,
                           "has no effect, since line %d sets it again", entry->origin.line);
        *before = entry;
    }
    return good;
}
