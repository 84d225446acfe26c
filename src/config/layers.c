#include "layers.h"

#include <stdlib.h>
#include <string.h>

#include "config/web_ini.h"
#include "synonyms.h"
#include "util/text.h"

struct merge {
    const struct ini_layers *layers;
    struct ini *ini;
    struct report *report;
    bool out_of_memory;
};

static char *web_path_beside(const char *file)
{
    char *path = path_absolute(NULL, file), *folder = path ? path_folder(path) : NULL;
    char *beside = folder ? path_absolute(folder, WEB_INI_NAME) : NULL;
    free(folder);
    free(path);
    return beside;
}

struct ini_layers *layers_load(const char *file, bool optional, struct snapshot snapshot,
                               struct report *report)
{
    struct ini_layers *layers = calloc(1, sizeof(*layers));
    bool has_web = file && strcmp(basename(file), WEB_INI_NAME) != 0;
    if (!layers || (has_web && !(layers->web_path = web_path_beside(file)))) {
        free(layers);
        return NULL;
    }
    struct ini_reading fixed = {optional, .snapshot = snapshot, .passed_over = layers->web_path};
    struct ini_reading web = {.optional = true, .snapshot = snapshot, .alone = true};
    if ((layers->fixed = ini_load_with(file, &fixed, report)) &&
        (layers->web = ini_load_with(layers->web_path, &web, report)))
        return layers;
    layers_destroy(layers);
    return NULL;
}

struct ini_layers *layers_try(const struct ini_layers *base, const char *text,
                              struct report *report)
{
    struct ini_layers *layers = calloc(1, sizeof(*layers));
    if (!layers || !(layers->trial_text = strdup(text))) {
        free(layers);
        return NULL;
    }
    layers->fixed = base->fixed;
    if ((layers->web_path = strdup(base->web_path)) &&
        (layers->trial_folder = path_folder(base->web_path)) &&
        (layers->web = ini_load(NULL, false, report)) &&
        ini_add_text(layers->web, layers->trial_text,
                     (struct origin){.file = layers->web_path, .folder = layers->trial_folder},
                     report))
        return layers;
    layers_destroy(layers);
    return NULL;
}

void layers_destroy(struct ini_layers *layers)
{
    if (!layers)
        return;
    if (!layers->trial_text)
        ini_destroy(layers->fixed);
    ini_destroy(layers->web);
    free(layers->web_path);
    free(layers->trial_text);
    free(layers->trial_folder);
    free(layers);
}

bool web_may_have(enum section_kind kind)
{
    return kind_merges(kind) || kind == SECTION_SCHEDULE || kind == SECTION_OVERLAY ||
           kind == SECTION_TRANSITION;
}

bool web_section_adds_to(const struct section *web, const struct section *to)
{
    return web->kind == to->kind && kind_merges(to->kind) &&
           (name_equal(web->name, to->name) || (to->kind == SECTION_DISPLAY && !*web->name));
}

/*
 * A program on the network writes this file, so it cannot choose the device or mode, and with that
 * put the screen out or have frames recorded to a file.
 */
static bool web_may_set(const struct section *section, const struct entry *entry)
{
    static const char *const display_keys[] = {"rotate", "margin", "background", "playlist"};
    for (size_t i = 0; i < COUNT_OF(display_keys); i++)
        if (synonym_stands_for(entry->key, display_keys[i]))
            return true;
    return section->kind != SECTION_DISPLAY;
}

/* Adds a section with the header of `like`, and no entries yet. NULL if there is no room. */
static struct section *begin_section(struct merge *merge, const struct section *like)
{
    if (merge->ini->count == INI_SECTION_LIMIT) {
        report_error(merge->report, &like->origin, NULL, "more than %d sections",
                     INI_SECTION_LIMIT);
        return NULL;
    }
    struct section header = {.kind = like->kind, .name = like->name, .origin = like->origin};
    struct section *section = ini_add_section(merge->ini, &header);
    merge->out_of_memory |= !section;
    return section;
}

static void add_entry(struct merge *merge, struct section *to, const struct entry *entry)
{
    struct entry *entries = array_extend(to->entries, to->count, sizeof(*entries));
    merge->out_of_memory |= !entries;
    if (!entries)
        return;
    to->entries = entries;
    entries[to->count++] = *entry;
}

static void add_entries(struct merge *merge, struct section *to, const struct section *from)
{
    for (size_t i = 0; to && i < from->count; i++)
        add_entry(merge, to, &from->entries[i]);
}

/* Whether `above` has an entry that wins over this one. The lines of `exclude` add up. */
static bool is_overridden(const struct entry *entry, const struct section *above)
{
    if (name_equal(entry->key, "exclude"))
        return false;
    const char *value = section_value(above, entry->key);
    return value && *value;
}

/* Adds a fixed section, with what lumad-web.ini sets for it and it leaves open. */
static void add_fixed(struct merge *merge, const struct section *fixed)
{
    const struct ini *web = merge->layers->web;
    bool first = !ini_section(merge->ini, fixed->kind, fixed->name);
    struct section *to = begin_section(merge, fixed);
    for (size_t i = 0; to && first && kind_merges(fixed->kind) && i < web->count; i++) {
        const struct section *below = &web->sections[i];
        for (size_t j = 0; web_section_adds_to(below, fixed) && j < below->count; j++)
            if (web_may_set(below, &below->entries[j]) && !is_overridden(&below->entries[j], fixed))
                add_entry(merge, to, &below->entries[j]);
    }
    add_entries(merge, to, fixed);
}

static const struct section *first_of_kind(const struct ini *ini, enum section_kind kind)
{
    for (size_t i = 0; i < ini->count; i++)
        if (ini->sections[i].kind == kind)
            return &ini->sections[i];
    return NULL;
}

/* Where the fixed files have no section of a kind, adds the one that the config would imply. */
static void add_implied(struct merge *merge, enum section_kind kind, const char *name)
{
    const struct section *web = first_of_kind(merge->layers->web, kind);
    if (web && !first_of_kind(merge->layers->fixed, kind))
        add_fixed(merge, &(struct section){.kind = kind, .name = name, .origin = web->origin});
}

/* The section of the playlist that the first display plays by default, or NULL. */
static const struct section *default_playlist(const struct ini *ini)
{
    const struct section *display = first_of_kind(ini, SECTION_DISPLAY);
    const char *name = display ? section_value(display, "playlist") : NULL;
    const struct section *named = name ? ini_section(ini, SECTION_PLAYLIST, name) : NULL;
    return named ? named : first_of_kind(ini, SECTION_PLAYLIST);
}

/* Adds a playlist that only lumad-web.ini has. It looks as `base` does, unless it says otherwise.
 */
static void add_web_playlist(struct merge *merge, const struct section *web,
                             const struct section *base)
{
    struct section *to = begin_section(merge, web);
    for (size_t i = 0; to && i < base->count; i++) {
        const struct entry *entry = &base->entries[i];
        if (!name_equal(entry->key, "slide") && !is_overridden(entry, web))
            add_entry(merge, to, entry);
    }
    add_entries(merge, to, web);
}

/* Reports what lumad-web.ini has and may not have. */
static void check_web_section(const struct merge *merge, const struct section *web)
{
    const char *word = section_word(web->kind);
    const struct section *fixed = ini_section(merge->layers->fixed, web->kind, web->name);
    if (!web_may_have(web->kind))
        report_error(merge->report, &web->origin, NULL, "[%s] belongs in lumad.ini", word);
    else if (fixed && !kind_merges(web->kind))
        report_warning(merge->report, &web->origin, NULL,
                       "[%s %s] is left out: %s:%d has that name", word, web->name,
                       fixed->origin.file, fixed->origin.line);
    else if (web->kind == SECTION_DISPLAY && *web->name && !fixed)
        report_warning(merge->report, &web->origin, NULL,
                       "[display %s] is left out: lumad.ini has no such display", web->name);
    for (size_t i = 0; i < web->count; i++)
        if (!web_may_set(web, &web->entries[i]))
            report_error(merge->report, &web->entries[i].origin, web->entries[i].key,
                         "[display] takes only rotate, margin, background and playlist here; the "
                         "rest belongs in lumad.ini");
}

struct ini *layers_merge(const struct ini_layers *layers, const struct config_source *source,
                         struct report *report)
{
    struct merge merge = {layers, ini_load(NULL, false, report), report, false};
    if (!merge.ini)
        return NULL;
    const struct ini *fixed = layers->fixed, *web = layers->web;
    /* A later schedule wins and a later overlay lies on top, so the fixed ones come last. */
    for (size_t i = 0; i < web->count; i++) {
        const struct section *section = &web->sections[i];
        check_web_section(&merge, section);
        if (web_may_have(section->kind) && !kind_merges(section->kind) &&
            !ini_section(fixed, section->kind, section->name))
            add_entries(&merge, begin_section(&merge, section), section);
    }
    for (size_t i = 0; i < fixed->count; i++)
        add_fixed(&merge, &fixed->sections[i]);
    add_implied(&merge, SECTION_DISPLAY, "");
    if (!source->path_count && !source->demo)
        add_implied(&merge, SECTION_PLAYLIST, "main");

    /* A copy, since the array of sections moves as it grows. */
    const struct section *found = default_playlist(merge.ini);
    struct section base = found ? *found : (struct section){0};
    for (size_t i = 0; i < web->count; i++)
        if (web->sections[i].kind == SECTION_PLAYLIST &&
            !ini_section(merge.ini, SECTION_PLAYLIST, web->sections[i].name))
            add_web_playlist(&merge, &web->sections[i], &base);
    if (!merge.out_of_memory)
        return merge.ini;
    ini_destroy(merge.ini);
    return NULL;
}
