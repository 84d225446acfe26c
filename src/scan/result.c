#include "scan/result.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "config/slides_ini.h"
#include "event_key.h"
#include "scan/slide_names.h"
#include "util/base.h"

uint64_t scan_bytes(const struct scan_header *header)
{
    return sizeof(*header) +
           (uint64_t)header->entries * (sizeof(struct listing_entry) + sizeof(int64_t)) +
           (uint64_t)header->details * sizeof(struct listing_detail) +
           (uint64_t)header->settings * sizeof(struct slide_settings) +
           (uint64_t)header->notes * sizeof(struct listing_note) + header->text_bytes +
           (uint64_t)header->facts * sizeof(struct file_facts) + header->path_bytes +
           (uint64_t)header->keys * sizeof(uint64_t) +
           (uint64_t)header->sources * sizeof(struct source_report) + header->name_bytes;
}

struct scan_view scan_view(void *block)
{
    struct scan_view view = {.header = block};
    view.entries = (void *)(view.header + 1);
    view.times = (void *)(view.entries + view.header->entries);
    struct listing_detail *details = (void *)(view.times + view.header->entries);
    view.details = view.header->details ? details : NULL;
    view.settings = (void *)(details + view.header->details);
    view.notes = (void *)(view.settings + view.header->settings);
    view.facts = (void *)(view.notes + view.header->notes);
    view.keys = (void *)(view.facts + view.header->facts);
    view.reports = (void *)(view.keys + view.header->keys);
    view.names = (void *)(view.reports + view.header->sources);
    view.paths = view.names + view.header->name_bytes;
    view.texts = view.paths + view.header->path_bytes;
    return view;
}

uint64_t event_key(int watch, const char *name)
{
    return hash_bytes(hash_mix(0, watch), name, strlen(name));
}

int key_compare(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool has_key(const struct scan_view *scan, int wd, const char *name)
{
    uint64_t key = event_key(wd, name);
    return bsearch(&key, scan->keys, scan->header->keys, sizeof(key), key_compare);
}

bool scan_event_is_ini(const struct inotify_event *event)
{
    return event->len && slides_ini_name(event->name) != SLIDES_INI_NO;
}

bool scan_event_matters(const struct scan_view *scan, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        return true;
    if (scan_event_is_ini(event) &&
        (has_key(scan, event->wd, SLIDES_INI) || has_key(scan, event->wd, ANY_NAME)))
        return true;
    const char *name = event->len ? event->name : "";
    bool ignored = name_is_ignored(name) || (!(event->mask & IN_ISDIR) && name_is_sidecar(name));
    return has_key(scan, event->wd, name) || (has_key(scan, event->wd, ANY_NAME) && !ignored);
}

struct file_facts *facts_find(const struct file_facts *table, size_t count, uint64_t key)
{
    return count ? bsearch(&key, table, count, sizeof(*table), key_compare) : NULL;
}

static bool check_detail(const struct listing_detail *detail)
{
    if (detail->page > INT_MAX)
        return false;
    return detail->kind == CLIP_NONE ? detail->length == 0
                                     : detail->kind < CLIP_LIVE && detail->length > 0 &&
                                           detail->length <= SCAN_LENGTH_LIMIT;
}

static bool is_bool(const bool *field)
{
    return *(const uint8_t *)field <= 1;
}

static bool is_within(int64_t value, int64_t low, int64_t high)
{
    return value >= low && value <= high;
}

static bool check_settings(const struct slide_settings *settings, size_t text_bytes)
{
    const struct calendar *calendar = &settings->calendar;
    return is_bool(&settings->has_hold) && is_bool(&settings->turns.disabled) &&
           is_bool(&settings->withheld) && is_bool(&calendar->limited) &&
           is_bool(&calendar->dates.yearly) && is_within(calendar->from, 0, DAY_SECONDS) &&
           is_within(calendar->until, 0, DAY_SECONDS) &&
           is_within(settings->turns.every, 0, EVERY_LIMIT) && settings->hold >= 0 &&
           settings->look < text_bytes;
}

/* The settings in the slice [from, to), and the notes. */
static bool check_ini(const struct scan_view *scan, size_t from, size_t to)
{
    const struct scan_header *header = scan->header;
    if (header->notes > 2 * SCAN_NOTE_LIMIT)
        return false;
    size_t end = MIN_OF(to / sizeof(*scan->settings), header->settings);
    for (size_t i = from / sizeof(*scan->settings); i < end; i++)
        if (!check_settings(&scan->settings[i], header->text_bytes))
            return false;
    for (size_t i = 0; i < header->notes; i++)
        if (scan->notes[i].text >= header->text_bytes)
            return false;
    return header->text_bytes == 0 || scan->texts[header->text_bytes - 1] == '\0';
}

static bool check_entry(const struct scan_view *scan, size_t index, const struct scan_query *query,
                        const struct scan_line *lines)
{
    const struct listing_entry *entry = &scan->entries[index];
    if (entry->name >= scan->header->name_bytes || entry->source >= query->sources ||
        entry->stand_in > query->images || entry->rank > MIN_OF(index, query->images) ||
        (scan->details && (!check_detail(&scan->details[index]) ||
                           scan->details[index].settings > scan->header->settings)))
        return false;
    return !entry->stand_in || lines[query->sources + entry->stand_in - 1].scene;
}

bool scan_check(void *block, size_t size, const struct scan_query *query,
                const struct scan_line *lines, size_t from, size_t to)
{
    const struct scan_header *header = block;
    if (size < sizeof(*header) || scan_bytes(header) != size || header->sources != query->sources ||
        header->entries > SCAN_FILE_LIMIT + query->sources + query->images ||
        (header->details && header->details != header->entries))
        return false;
    struct scan_view scan = scan_view(block);
    size_t end = MIN_OF(to / sizeof(*scan.entries), header->entries);
    for (size_t i = from / sizeof(*scan.entries); i < end; i++)
        if (!check_entry(&scan, i, query, lines))
            return false;
    end = MIN_OF(to / sizeof(*scan.facts), header->facts);
    for (size_t i = from / sizeof(*scan.facts); i < end; i++)
        if (scan.facts[i].path >= header->path_bytes)
            return false;
    return check_ini(&scan, from, to) &&
           (header->name_bytes == 0 || scan.names[header->name_bytes - 1] == '\0') &&
           (header->path_bytes == 0 || scan.paths[header->path_bytes - 1] == '\0');
}
