/* The keys `enabled` and `every`, which scenes and slides.ini share. */
#include <string.h>

#include "parts.h"
#include "synonyms.h"

static bool parse_enabled(const struct assignment *to, struct error *error)
{
    bool enabled;
    if (!value_bool(to->text, &enabled, error))
        return false;
    *(bool *)to->field = !enabled;
    return true;
}

/* `3`, `3rd` or `3 slides`; `no` and `0` leave the slide in the round. */
static bool parse_every(const struct assignment *to, struct error *error)
{
    static const char *const ordinals[] = {"st", "nd", "rd", "th", NULL};
    static const char *const nouns[] = {"slide", "slides", NULL};
    const char *at = to->text;
    double count = 0;
    if (value_take_number(&at, false, &count)) {
        value_take_word(&at, ordinals);
        value_take_word(&at, nouns);
    }
    if (!value_is(to->text, "no") &&
        (*at || count < 0 || count > EVERY_LIMIT || count != (int)count))
        return error_set(error,
                         "'%.200s' is not a number of slides from 1 to %d; `days`, `from` and "
                         "`until` give times",
                         to->text, EVERY_LIMIT);
    *(int *)to->field = (int)count;
    return true;
}

static const struct key_type key_enabled = {.parse = parse_enabled};
static const struct key_type key_every = {.parse = parse_every};

static const struct key keys[] = {
    {"enabled", &key_enabled, offsetof(struct turns, disabled), "yes",
     .help = "no: it never plays"},
    {"every", &key_every, offsetof(struct turns, every), NULL,
     .help = "it plays after each this many slides"},
};

const struct key_table turns_table = {keys, COUNT_OF(keys)};

/* Whether a key is `enabled`, another word for it, or a slip of the finger. */
static bool looks_like_enabled(const char *key)
{
    for (const struct synonym *row = NULL; (row = synonym_next(key, row));)
        if (strcmp(row->key, "enabled") == 0)
            return true;
    struct nearest nearest = {.typed = key};
    nearest_offer(&nearest, "enabled");
    return nearest.best || name_equal(key, "enabled");
}

bool turns_are_unclear(const struct section *section, const struct table_binding *turns)
{
    for (size_t i = 0; turns->faulty && i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        struct error error;
        uint8_t days;
        if (entry != binding_given(turns, "enabled") && looks_like_enabled(entry->key))
            return true;
        /* A bad count only leaves the slide in the round, but `every = monday` means days. */
        if (name_equal(entry->key, "every") && entry->value &&
            value_days(entry->value, &days, &error))
            return true;
    }
    return false;
}
