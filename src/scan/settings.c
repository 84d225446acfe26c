/* Gives each entry its settings. Entries whose settings are equal share one record. */
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRANSITION_KEY "transition="

static uint32_t add_text(struct scan *scan, const char *text)
{
    uint32_t offset = scan->texts.count;
    array_append(scan, &scan->texts, text, strlen(text) + 1, 1);
    return offset;
}

void settings_note(struct scan *scan, bool warning, const char *text)
{
    if (scan->note_counts[warning]++ >= SCAN_NOTE_LIMIT)
        return;
    struct listing_note note = {add_text(scan, text), warning};
    array_append(scan, &scan->notes, &note, 1, sizeof(note));
    scan->notes_version = hash_bytes(scan->notes_version, text, strlen(text));
}

/* The line of a look's text that has this key, which ends in `=`; or NULL. */
static char *find_line(char *look, const char *key)
{
    for (char *line = look; *line; line += strcspn(line, "\n") + 1)
        if (strncmp(line, key, strlen(key)) == 0)
            return line;
    return NULL;
}

/* The number of the look's `transition` value, or 0. One past the limit is taken out of the look.
 */
static uint8_t number_transition(struct scan *scan, char *look)
{
    char *line = find_line(look, TRANSITION_KEY);
    if (!line)
        return 0;
    size_t length = strcspn(line, "\n"), count = scan->transition_values.count;
    uint64_t hash = hash_bytes(0, line, length);
    for (size_t i = 0; i < count; i++)
        if (((const uint64_t *)scan->transition_values.items)[i] == hash)
            return i + 1;
    if (count < TRANSITION_VALUE_LIMIT) {
        array_append(scan, &scan->transition_values, &hash, 1, sizeof(hash));
        return count + 1;
    }
    struct error note;
    error_set(&note, "%.500s: transition: a playlist's files may have %d different values of it",
              scan->path, TRANSITION_VALUE_LIMIT);
    settings_note(scan, false, note.text);
    memmove(line, line + length + 1, strlen(line + length));
    return 0;
}

/* The daemon needs each file's hold for `sync`, and has no time to parse them all. */
static void read_hold(struct slide_settings *settings, char *look)
{
    const char *line = find_line(look, "hold=");
    char *value =
        line ? strndup(line + strlen("hold="), strcspn(line, "\n") - strlen("hold=")) : NULL;
    struct look parsed = {0};
    struct error error;
    settings->has_hold = value && look_set(&parsed, "hold", value, &error);
    settings->hold = parsed.hold;
    free(value);
}

static uint64_t hash_settings(const struct slide_settings *settings, const char *look)
{
    const struct calendar *calendar = &settings->calendar;
    const int32_t fields[] = {calendar->limited,    calendar->days,           calendar->from,
                              calendar->until,      calendar->dates.yearly,   calendar->dates.first,
                              calendar->dates.last, settings->turns.disabled, settings->turns.every,
                              settings->withheld};
    return hash_bytes(hash_bytes(settings->run, fields, sizeof(fields)), look, strlen(look));
}

uint64_t settings_hash(const struct scan *scan, uint32_t number)
{
    const struct slide_settings *settings =
        (const struct slide_settings *)scan->settings.items + number - 1;
    return hash_settings(settings, (const char *)scan->texts.items + settings->look);
}

/* Whether the settings may keep a file from playing. */
static bool has_limits(const struct slide_settings *settings)
{
    return settings->calendar.limited || settings->turns.disabled || settings->withheld;
}

/* The number of the record with this calendar, turns, run and look, which it adds if need be. */
static uint32_t intern(struct scan *scan, struct slide_settings settings, const char *look)
{
    if (!*look && !settings.run && !has_limits(&settings) && !settings.turns.every)
        return 0;
    uint64_t hash = hash_settings(&settings, look);
    uint32_t number = hash_map_get(&scan->settings_by_hash, hash);
    if (number)
        return number;

    settings.look = add_text(scan, look);
    if (scan->out_of_memory)
        return 0;
    char *kept = (char *)scan->texts.items + settings.look;
    read_hold(&settings, kept);
    settings.transition = number_transition(scan, kept);
    if (array_append(scan, &scan->settings, &settings, 1, sizeof(settings)))
        scan->out_of_memory |= !hash_map_put(&scan->settings_by_hash, hash, scan->settings.count);
    return scan->out_of_memory ? 0 : scan->settings.count;
}

/* Applies the slides.ini of each folder on the way to `scan.path`, the outermost first. */
static void look_up(const struct scan *scan, const struct folder_ini *folder, struct found *found,
                    struct slide_keys *keys, uint64_t *run)
{
    if (!folder)
        return;
    look_up(scan, folder->parent, found, keys, run);
    found->ini_unusable |= folder->unusable;
    if (!folder->ini)
        return;
    slides_ini_look_up(folder->ini, scan->path + folder->length + 1, (int)found->detail.page, keys);
    /* Like an id, it is the same on two machines. A file on a line of its own keeps that place. */
    if (folder->ini->listed && !*run && folder->length >= scan->base)
        *run = hash_bytes(hash_mix(1, scan->source), scan->path + scan->base,
                          folder->length - scan->base) |
               1;
}

/* Writes the look keys as lines of `key=value` to `scan.look`. */
static const char *look_text(struct scan *scan, const struct slide_keys *keys)
{
    scan->look.count = 0;
    for (size_t i = 0; i < slides_look_key_count(); i++) {
        if (!keys->given[i])
            continue;
        const char *parts[] = {slides_key_name(i), "=", keys->given[i]->value, "\n"};
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            array_append(scan, &scan->look, parts[k], strlen(parts[k]), 1);
    }
    array_append(scan, &scan->look, "", 1, 1);
    return scan->out_of_memory ? "" : scan->look.items;
}

void settings_assign(struct scan *scan, struct found *found)
{
    if (!scan->known_folders.count)
        return;
    struct slide_keys keys;
    struct slide_settings settings = {0};
    slide_keys_init(&keys);
    look_up(scan, scan->folder, found, &keys, &settings.run);
    settings.calendar = keys.calendar;
    settings.turns = keys.turns;
    settings.withheld = keys.withheld;
    found->detail.settings = intern(scan, settings, look_text(scan, &keys));
}

uint32_t settings_copy(struct scan *scan, const struct scan_view *old, uint32_t number)
{
    if (!number)
        return 0;
    const struct slide_settings *settings = &old->settings[number - 1];
    return intern(scan, *settings, old->texts + settings->look);
}

/* Maps the ids of the old entries that were disabled or dated to their settings' numbers. */
static struct hash_map find_limited(struct scan *scan, const struct scan_view *old)
{
    struct hash_map limited = {0};
    for (size_t i = 0; old->details && i < old->header->entries; i++) {
        uint32_t number = old->details[i].settings;
        if (number && has_limits(&old->settings[number - 1]))
            scan->out_of_memory |= !hash_map_put(&limited, old->entries[i].id, number);
    }
    return limited;
}

/* Returns whether that changed the entry's settings. */
static bool keep_limits(struct scan *scan, struct found *found, const struct slide_settings *old)
{
    uint32_t number = found->detail.settings;
    struct slide_settings settings = {.calendar = CALENDAR_ALWAYS};
    if (number)
        settings = ((const struct slide_settings *)scan->settings.items)[number - 1];
    /* A copy, since the texts move as they grow. */
    char *look = strdup(number ? (const char *)scan->texts.items + settings.look : "");
    settings.turns.disabled |= old->turns.disabled;
    settings.withheld |= old->withheld;
    if (old->calendar.limited)
        settings.calendar = old->calendar;
    scan->out_of_memory |= !look;
    found->detail.settings = look ? intern(scan, settings, look) : 0;
    free(look);
    return found->detail.settings != number;
}

bool settings_keep_limits(struct scan *scan, const struct scan_view *old, bool trusted)
{
    struct hash_map limited = find_limited(scan, old);
    struct found *found = scan->found.items;
    bool waits = false;
    for (size_t i = 0; limited.count && i < scan->found.count; i++) {
        if (trusted && !found[i].ini_unusable)
            continue;
        uint32_t before = hash_map_get(&limited, found[i].entry.id);
        if (before && keep_limits(scan, &found[i], &old->settings[before - 1]))
            waits |= !found[i].ini_unusable;
    }
    free(limited.slots);
    return waits;
}

static uint64_t run_of(const struct scan *scan, const struct found *found)
{
    const struct slide_settings *settings = scan->settings.items;
    return found->detail.settings ? settings[found->detail.settings - 1].run : 0;
}

/* Names were stored in the order of the walk. */
static int compare_places(const void *a, const void *b)
{
    const struct found *left = a, *right = b;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    return (left->entry.name > right->entry.name) - (left->entry.name < right->entry.name);
}

void settings_gather_runs(struct scan *scan)
{
    struct found *found = scan->found.items;
    struct hash_map runs = {0}; /* 1 + where the first file of each has been sorted to */
    for (size_t i = 0; scan->settings.count && i < scan->found.count; i++) {
        uint64_t run = run_of(scan, &found[i]);
        uint32_t first = run ? hash_map_get(&runs, run) : 0;
        found[i].place = first ? first : i + 1;
        if (run && !first)
            scan->out_of_memory |= !hash_map_put(&runs, run, i + 1);
    }
    if (runs.count)
        qsort(found, scan->found.count, sizeof(*found), compare_places);
    free(runs.slots);
}
