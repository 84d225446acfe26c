/* The keys of a slides.ini: checks each section's, and merges those of several sections. */
#include <stdlib.h>
#include <string.h>

#include "library.h"
#include "parts.h"
#include "slides_parts.h"
#include "synonyms.h"

#define TRANSITION_LIST_LIMIT 64

/* A section's valid lines, and what those of the calendar and the turns say. */
struct slides_values {
    struct calendar calendar;
    struct turns turns;
    bool withheld;
    size_t count;
    struct slides_value {
        size_t key; /* as for slides_key_name() */
        const struct entry *entry;
    } at[];
};

enum { LOOK, CALENDAR, TURNS, FOLDER, TABLE_COUNT };

/* The tables whose keys are a file's, in the order in which they are numbered. */
static const struct key_table *const file_tables[FOLDER] = {&look_table, &calendar_table,
                                                            &turns_table};

const char *slides_key_name(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(file_tables); index -= file_tables[i++]->count)
        if (index < file_tables[i]->count)
            return file_tables[i]->keys[index].name;
    return NULL;
}

size_t slides_look_key_count(void)
{
    return look_table.count;
}

static bool parse_order(const struct assignment *to, struct error *error)
{
    bool listed = value_is(to->text, "listed");
    if (strcmp(to->section->name, "*") != 0)
        return error_set(error, "it belongs in [*]");
    if (!listed)
        return error_set(
            error, "here it can only be `listed`; '%.200s' would go in lumad.ini's [playlist]",
            to->text);
    *(bool *)to->field = true;
    return true;
}

static const struct key_type key_order = {.parse = parse_order};
static const struct key folder_keys[] = {
    {"order", &key_order, 0, NULL, .help = "listed: as the sections stand"}};
static const struct key_table folder_table = {folder_keys, COUNT_OF(folder_keys)};

static const char *key_named(const char *name)
{
    const struct key *key = table_find(&folder_table, name);
    for (size_t i = 0; !key && i < COUNT_OF(file_tables); i++)
        key = table_find(file_tables[i], name);
    return key ? key->name : NULL;
}

const char *slides_key_meant(const char *typed)
{
    const char *name = key_named(typed);
    for (const struct synonym *row = NULL; !name && (row = synonym_next(typed, row));)
        name = row->advice ? NULL : key_named(row->key);
    return name;
}

/* What the look keys are parsed into, only to check them. */
struct checked_look {
    struct look look; /* first, so that the keys' offsets hold */
    const struct names *transitions;
};

static bool is_among(const struct names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (name_equal(names->at[i], name))
            return true;
    return false;
}

static bool check_transition(const struct names *known, const char *name, struct error *error)
{
    if (name_equal(name, "random"))
        return error_set(error, "random cannot be part of a list");
    if (known && (is_among(known, name) || is_among(known, transition_alias(name))))
        return true;
    if (looks_like_path(name))
        return error_set(error,
                         "'%.200s' is a file; " SLIDES_INI
                         " can only name transitions, so give it a [transition] in lumad.ini",
                         name);
    if (!known)
        return true;
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < known->count; i++)
        nearest_offer(&nearest, known->at[i]);
    return error_no_such_transition(&nearest, error);
}

static bool parse_transition_names(const struct assignment *to, struct error *error)
{
    const struct names *known = ((const struct checked_look *)to->field)->transitions;
    if (name_equal(to->text, "random") || (known && is_among(known, to->text)))
        return true;
    if (strlen(to->text) >= TEXT_LIMIT)
        return error_set(error, "the list is longer than %d bytes", TEXT_LIMIT - 1);
    char copy[TEXT_LIMIT], *list = memcpy(copy, to->text, strlen(to->text) + 1);
    int count = 0;
    for (const char *item; (item = ini_next_item(&list)); count += *item != '\0')
        if (*item && !check_transition(known, item, error))
            return false;
    if (count > TRANSITION_LIST_LIMIT)
        return error_set(error, "the list has more than %d names", TRANSITION_LIST_LIMIT);
    return count || error_set(error, "it names no transition");
}

static bool parse_file_key(const struct assignment *to, struct error *error)
{
    const struct key *key = table_find(&look_table, to->key->name);
    return look_key_names_no_file(key, to->text, error) && key->type->parse(to, error);
}

/* The look keys, with parsers that need no config and take no path. */
struct look_keys {
    struct key keys[KEY_LIMIT];
    struct key_type types[KEY_LIMIT];
    struct key_table table;
};

static void look_keys_init(struct look_keys *own)
{
    own->table = (struct key_table){own->keys, look_table.count};
    for (size_t i = 0; i < look_table.count; i++) {
        own->keys[i] = look_table.keys[i];
        own->types[i] = *look_table.keys[i].type;
        own->types[i].parse =
            strcmp(own->keys[i].name, "transition") == 0 ? parse_transition_names : parse_file_key;
        own->keys[i].type = &own->types[i];
    }
}

/* Keeps the lines that the bindings took. False when out of memory. */
static bool keep_values(struct slides_section *section, const struct slides_values *read,
                        const struct table_binding *bindings)
{
    struct slides_values *values =
        malloc(sizeof(*values) + MIN_OF(section->count, KEY_LIMIT) * sizeof(values->at[0]));
    if (!values)
        return false;
    *values = *read;
    size_t key = 0;
    for (size_t i = 0; i < COUNT_OF(file_tables); i++)
        for (size_t k = 0; k < file_tables[i]->count; k++, key++)
            if (bindings[i].given[k])
                values->at[values->count++] = (struct slides_value){key, bindings[i].given[k]};
    section->values = values;
    return true;
}

/* Whether an unknown key holds dates, days or a time, as in `valid = mon-fri`. */
static bool mentions_time(const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        struct error error;
        uint8_t days;
        if (entry->value && !slides_key_meant(entry->key) &&
            (entry_holds_date(entry) || value_days(entry->value, &days, &error)))
            return true;
    }
    return false;
}

static bool read_section(struct slides_ini *ini, struct slides_section *own,
                         const struct key_table *look_keys, const struct names *transitions)
{
    struct section section = {.kind = SECTION_FILES,
                              .name = own->name,
                              .origin = {.file = ini->path, .line = own->line, .order = own->line},
                              .entries = own->entries,
                              .count = own->count};
    struct checked_look checked = {.transitions = transitions};
    struct slides_values values = {0};
    struct table_binding bindings[TABLE_COUNT] = {
        [LOOK] = {look_keys, .target = &checked},
        [CALENDAR] = {&calendar_table, .target = &values.calendar},
        [TURNS] = {&turns_table, .target = &values.turns},
        [FOLDER] = {&folder_table, .target = &ini->listed},
    };
    /* section_apply() gives up at the report's limit, and the rest of the file must still count. */
    struct report *report = ini->report.errors < DIAGNOSTIC_LIMIT / 2 ? &ini->report : NULL;
    bool good = section_apply(&section, bindings, TABLE_COUNT, NULL, report);
    look_finish(&checked.look);
    bool unclear = !good && (bindings[CALENDAR].faulty || mentions_time(&section) ||
                             turns_are_unclear(&section, &bindings[TURNS]) ||
                             (report && report->errors >= DIAGNOSTIC_LIMIT));
    /* A mistake must never stop the whole folder. */
    values.withheld = unclear && strcmp(own->name, "*") != 0;
    if (values.withheld)
        report_warning(report, &section.origin, NULL,
                       "[%.200s] is left out: it is not clear when it should play", own->name);
    return keep_values(own, &values, bindings);
}

bool slides_read_values(struct slides_ini *ini, const struct names *transitions)
{
    struct look_keys look_keys;
    look_keys_init(&look_keys);
    for (size_t i = 0; i < ini->count; i++)
        if (ini->sections[i].count &&
            !read_section(ini, &ini->sections[i], &look_keys.table, transitions))
            return false;
    return true;
}

bool slides_section_is_withheld(const struct slides_section *section)
{
    return section->values && section->values->withheld;
}

void slide_keys_init(struct slide_keys *keys)
{
    *keys = (struct slide_keys){.calendar = CALENDAR_ALWAYS};
}

/* Copies the field of one key of the calendar or the turns. */
static void take_field(struct slide_keys *keys, const char *key, const struct slides_values *from)
{
    if (strcmp(key, "enabled") == 0) {
        keys->turns.disabled = from->turns.disabled;
        return;
    }
    if (strcmp(key, "every") == 0) {
        keys->turns.every = from->turns.every;
        return;
    }
    keys->calendar.limited = true;
    if (strcmp(key, "days") == 0)
        keys->calendar.days = from->calendar.days;
    else if (strcmp(key, "from") == 0)
        keys->calendar.from = from->calendar.from;
    else if (strcmp(key, "until") == 0)
        keys->calendar.until = from->calendar.until;
    else
        keys->calendar.dates = from->calendar.dates;
}

void slides_merge_section(struct slides_merge *merge, const struct slides_section *section)
{
    const struct slides_values *values = section->values;
    if (!values)
        return;
    merge->keys->withheld |= values->withheld;
    for (const struct slides_value *value = values->at; value < values->at + values->count;
         value++) {
        if (merge->lines[value->key] > section->line)
            continue;
        merge->lines[value->key] = section->line;
        merge->keys->given[value->key] = value->entry;
        if (value->key >= look_table.count)
            take_field(merge->keys, slides_key_name(value->key), values);
    }
}
