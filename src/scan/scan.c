/* Goes through a playlist's sources and writes the listing. */
#include "state.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "settings.h"
#include "spec/page.h"

bool array_append(struct scan *scan, struct array *array, const void *items, size_t count,
                  size_t size)
{
    if (!array->items || array->count + count > array->capacity) {
        size_t capacity = 2 * (array->count + count);
        void *grown = reallocarray(array->items, capacity, size);
        if (!grown) {
            scan->out_of_memory = true;
            return false;
        }
        *array = (struct array){grown, array->count, capacity};
    }
    memcpy((char *)array->items + array->count * size, items, count * size);
    array->count += count;
    return true;
}

void scan_again(struct scan *scan, usec_t delay)
{
    scan->rescan = scan->rescan ? MIN_OF(scan->rescan, delay) : delay;
}

void scan_add(struct scan *scan, struct found found, const char *name)
{
    found.entry.name = scan->names.count;
    if (array_append(scan, &scan->names, name, strlen(name) + 1, 1))
        array_append(scan, &scan->found, &found, 1, sizeof(found));
}

void scan_add_page(struct scan *scan, struct found found, const char *name)
{
    char paged[PATH_MAX + 32];
    if (found.detail.page)
        snprintf(paged, sizeof(paged), "%s" PAGE_MARK "%u", name, found.detail.page);
    scan_add(scan, found, found.detail.page ? paged : name);
}

struct found scan_entry(const struct scan *scan, const char *identity, uint64_t version,
                        int64_t time)
{
    uint64_t id = hash_bytes(hash_mix(0, scan->source), identity, strlen(identity));
    return (struct found){.entry = {.id = id, .version = version, .source = scan->source},
                          .time = time};
}

/* A source that hangs keeps the entries that it had. */
static void copy_source(struct scan *scan, void *previous, const char *scene)
{
    size_t before = scan->found.count;
    if (previous) {
        struct scan_view old = scan_view(previous);
        for (size_t i = 0; i < old.header->entries; i++) {
            struct listing_detail detail =
                old.details ? old.details[i] : (struct listing_detail){0};
            if (old.entries[i].source != scan->source)
                continue;
            detail.settings = settings_copy(scan, &old, detail.settings);
            scan_add(
                scan,
                (struct found){.entry = old.entries[i], .time = old.times[i], .detail = detail},
                old.names + old.entries[i].name);
        }
    }
    if (scene && scan->found.count == before)
        scan_add(scan, scan_entry(scan, scene, 1, 0), scene);
    if (!scene)
        scan->unreachable |= source_bit(scan->source);
}

static void read_source(struct scan *scan, const char *scene, const char *path, bool was_file)
{
    char file[PATH_MAX];
    size_t length;
    scan->only_page = path ? page_from_name(path, &length) : 0;
    if (scan->only_page) {
        snprintf(file, sizeof(file), "%.*s", (int)length, path);
        path = file;
    }
    size_t found = scan->found.count, names = scan->names.count, folders = scan->folders;
    size_t keys = scan->keys.count, wds = scan->wds.count;
    scan->over_limit = false;
    if (scene)
        walk_scene(scan, scene, path, was_file);
    else
        walk_source(scan, path, was_file);
    if (!scan->over_limit)
        return;
    /*
     * Drop the whole source, since a part would be arbitrary, and give its watches back. Its facts
     * stay: without its page counts, the next scan might take it in again.
     */
    scan->found.count = found;
    scan->names.count = names;
    scan->folders = folders;
    scan->keys.count = keys;
    scan->wds.count = wds;
    scan->unreachable |= source_bit(scan->source);
    scan_again(scan, SLOW_RESCAN);
}

/* Names were stored in the order of the walk, which settles ties. */
static int compare_newest(const void *a, const void *b)
{
    const struct found *left = a, *right = b;
    if (left->time != right->time)
        return left->time > right->time ? -1 : 1;
    return (left->entry.name > right->entry.name) - (left->entry.name < right->entry.name);
}

static uint64_t listing_version(const struct scan *scan)
{
    const struct found *found = scan->found.items;
    uint64_t version =
        hash_mix(hash_mix(scan->unreachable, scan->ini_version), scan->notes_version);
    for (size_t i = 0; i < scan->found.count; i++) {
        const struct listing_entry *entry = &found[i].entry;
        version = hash_mix(hash_mix(hash_mix(version, entry->id), entry->version), entry->stand_in);
        if (found[i].detail.aspect)
            version = hash_mix(version, found[i].detail.aspect);
        if (found[i].detail.length)
            version = hash_mix(hash_mix(version, found[i].detail.length), found[i].detail.kind);
        if (found[i].detail.settings)
            version = hash_mix(version, settings_hash(scan, found[i].detail.settings));
    }
    return version | 1;
}

static bool has_details(const struct scan *scan)
{
    const struct found *found = scan->found.items;
    for (size_t i = 0; i < scan->found.count; i++)
        if (found[i].detail.page || found[i].detail.aspect || found[i].detail.length ||
            found[i].detail.settings)
            return true;
    return false;
}

/* Returns the listing's version, or 0 when out of memory. */
static uint64_t write_result(struct scan *scan, const struct scan_query *query,
                             const struct source_report *reports,
                             const struct scan_context *context)
{
    uint64_t version = listing_version(scan);
    bool changed = version != context->known_version;
    size_t unread = facts_finish(scan);
    struct scan_header header = {
        .entries = changed ? scan->found.count : 0,
        .keys = scan->keys.count,
        .sources = query->sources,
        .name_bytes = changed ? scan->names.count : 0,
        .unreachable = scan->unreachable,
        .rescan_ms = scan->rescan / MSEC,
        .details = changed && has_details(scan) ? scan->found.count : 0,
        .facts = scan->facts.count,
        .path_bytes = scan->paths.count,
        .unread = unread,
        .settings = changed ? scan->settings.count : 0,
        .notes = changed ? scan->notes.count : 0,
        .text_bytes = changed ? scan->texts.count : 0,
        .kept_back = scan->kept_back,
        .ini_version = scan->ini_version,
    };
    struct scan_header *payload = context->allocate(context->data, scan_bytes(&header));
    if (!payload)
        return 0;
    *payload = header;
    struct scan_view view = scan_view(payload);
    const struct found *found = scan->found.items;
    for (size_t i = 0; i < header.entries; i++) {
        view.entries[i] = found[i].entry;
        view.times[i] = found[i].time;
        if (view.details)
            view.details[i] = found[i].detail;
    }
    if (header.facts)
        memcpy(view.facts, scan->facts.items, header.facts * sizeof(*view.facts));
    if (header.path_bytes)
        memcpy(view.paths, scan->paths.items, header.path_bytes);
    if (header.keys)
        memcpy(view.keys, scan->keys.items, header.keys * sizeof(*view.keys));
    if (header.name_bytes)
        memcpy(view.names, scan->names.items, header.name_bytes);
    if (header.settings)
        memcpy(view.settings, scan->settings.items, header.settings * sizeof(*view.settings));
    if (header.notes)
        memcpy(view.notes, scan->notes.items, header.notes * sizeof(*view.notes));
    if (header.text_bytes)
        memcpy(view.texts, scan->texts.items, header.text_bytes);
    memcpy(view.reports, reports, header.sources * sizeof(*reports));
    return version;
}

uint64_t scan_run(const struct scan_query *query, const struct scan_line *lines,
                  const struct scan_context *context)
{
    const char *strings = (const char *)lines;
    /* Not the user's locale: signs that play in step must agree on the order. */
    setlocale(LC_CTYPE, "C.UTF-8");

    struct source_report *reports = calloc(query->sources + 1, sizeof(*reports));
    if (!reports)
        return 0;
    struct scan scan = {.inotify = context->inotify,
                        .known = context->facts,
                        .known_count = query->facts,
                        .asks = query->asks,
                        .lengths = query->lengths};
    rules_load(&scan, query, lines);
    const struct scan_line *names = lines + query->sources + query->images + query->excludes;
    for (uint32_t i = 0; i < query->transitions; i++)
        scan.out_of_memory |= !names_add(&scan.transitions, strings + names[i].path);
    for (uint32_t i = 0; i < query->sources && !scan.out_of_memory; i++) {
        const char *scene = lines[i].scene ? strings + lines[i].scene : NULL;
        const char *path = lines[i].path ? strings + lines[i].path : NULL;
        scan.source = i;
        scan.report = &reports[i];
        scan.out_of_memory = !context->progress(context->data, i + 1);
        if (lines[i].skip)
            copy_source(&scan, context->previous, scene);
        else if (scene || path)
            read_source(&scan, scene, path, lines[i].was_file);
    }
    scan.out_of_memory |= !context->progress(context->data, 0);
    inotify_finish(&scan);
    if (query->order == ORDER_NEWEST && scan.found.count > 1)
        qsort(scan.found.items, scan.found.count, sizeof(struct found), compare_newest);
    if (query->order == ORDER_TAKEN)
        taken_sort(&scan);
    if (query->order != ORDER_NAME && query->order != ORDER_SHUFFLE)
        settings_gather_runs(&scan);
    if (context->previous) {
        struct scan_view old = scan_view(context->previous);
        scan.kept_back = settings_keep_limits(
            &scan, &old, query->has_trusted_ini && query->trusted_ini == scan.ini_version);
    }
    uint64_t version = scan.out_of_memory ? 0 : write_result(&scan, query, reports, context);
    free(reports);
    return version;
}
