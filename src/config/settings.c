/* Tells the web page which keys are set, and which of them it cannot change. */
#include "config/web_ini.h"

#include <stdlib.h>

#include "layers.h"
#include "parts.h"
#include "synonyms.h"
#include "transition_keys.h"
#include "util/text.h"

static const struct key_table *const tables[SECTION_COMPANION][2] = {
    [SECTION_DISPLAY] = {&display_table},
    [SECTION_PLAYLIST] = {&playlist_table, &look_table},
    [SECTION_SCHEDULE] = {&action_table, &calendar_table},
    [SECTION_OVERLAY] = {&overlay_table, &calendar_table},
    [SECTION_TRANSITION] = {&transition_table},
};

/* The key that `typed` means in a section of that kind, or NULL. */
static const struct key *find_key(enum section_kind kind, const char *typed)
{
    const struct key *synonym = NULL;
    for (size_t i = 0; i < COUNT_OF(tables[kind]) && tables[kind][i]; i++) {
        const struct key_table *table = tables[kind][i];
        for (const struct key *key = table->keys; key < table->keys + table->count; key++) {
            if (name_equal(typed, key->name))
                return key;
            if (!synonym && synonym_stands_for(typed, key->name))
                synonym = key;
        }
    }
    return synonym;
}

static bool names_path(const struct config *config, const struct key *key, const char *value)
{
    if (name_equal(key->name, "slide"))
        return !ini_section(config->ini, SECTION_SCENE, value);
    return name_equal(key->name, "mask") ? looks_like_path(value) : key->type == &key_path;
}

static void visit_key(const struct settings_visitor *visitor, const struct config *config,
                      enum section_kind kind, const struct entry *entry, bool fixed)
{
    const struct key *key = find_key(kind, entry->key);
    const char *value = entry->value;
    bool yes;
    struct error error;
    if (!key || !value || (!*value && !key->type->takes_empty))
        return;
    char *path = names_path(config, key, value) ? path_absolute(entry->origin.folder, value) : NULL;
    if (!name_equal(key->name, "shuffle"))
        visitor->key(visitor->data, key->name, path ? path : value, fixed, key->type->repeats);
    else if (value_bool(value, &yes, &error) && yes)
        visitor->key(visitor->data, "order", "shuffle", fixed, false);
    free(path);
}

static void visit_keys(const struct settings_visitor *visitor, const struct config *config,
                       const struct section *section, bool fixed)
{
    for (size_t i = 0; i < section->count; i++)
        visit_key(visitor, config, section->kind, &section->entries[i], fixed);
}

static void visit_options(const struct settings_visitor *visitor, const struct config *config,
                          const struct config_source *source, enum section_kind kind)
{
    for (size_t i = 0; i < source->override_count; i++) {
        const struct setting *option = &source->overrides[i];
        /* `--rotation` is a transition's key, though in a file it is a name for `rotate`. */
        const struct key *key = find_key(kind, option->key);
        if (key && name_equal(key->name, option->key))
            visit_key(visitor, config, kind,
                      &(struct entry){.key = option->key, .value = option->value}, true);
    }
}

/* Visits a display or a playlist, with its keys from the lowest layer to the highest. */
static void visit_merged(const struct settings_visitor *visitor, const struct config *config,
                         const struct config_source *source, struct section header, bool implied)
{
    const struct ini *fixed = config->layers->fixed, *web = config->layers->web;
    visitor->section(visitor->data, section_word(header.kind), header.name,
                     implied || ini_section(fixed, header.kind, header.name));
    for (size_t i = 0; i < web->count; i++)
        if (web_section_adds_to(&web->sections[i], &header))
            visit_keys(visitor, config, &web->sections[i], false);
    for (size_t i = 0; i < fixed->count; i++)
        if (fixed->sections[i].kind == header.kind &&
            name_equal(fixed->sections[i].name, header.name))
            visit_keys(visitor, config, &fixed->sections[i], true);
    visit_options(visitor, config, source, header.kind);
}

const char *config_web_ini(const struct config *config)
{
    return config->layers->web_path;
}

void config_visit_settings(const struct config *config, const struct config_source *source,
                           const struct settings_visitor *visitor)
{
    for (size_t i = 0; i < config->display_count; i++)
        visit_merged(visitor, config, source,
                     (struct section){SECTION_DISPLAY, .name = config->displays[i].name}, true);
    for (size_t i = 0; i < config->playlist_count; i++)
        visit_merged(visitor, config, source,
                     (struct section){SECTION_PLAYLIST, .name = config->playlists[i].name}, i == 0);
    for (size_t i = 0; i < config->ini->count; i++) {
        const struct section *section = &config->ini->sections[i];
        if (!web_may_have(section->kind) || kind_merges(section->kind))
            continue;
        bool fixed = ini_section(config->layers->fixed, section->kind, section->name);
        visitor->section(visitor->data, section_word(section->kind), section->name, fixed);
        if (!fixed || section->kind != SECTION_TRANSITION)
            visit_keys(visitor, config, section, fixed);
    }
}
