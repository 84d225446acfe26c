/*
 * A section's position decides both where its file plays and whose keys win. Usually the sections
 * can simply be sorted. Where that would change a setting, they all stay as they are, and a list of
 * empty sections above them gives the order, since a file's first section decides its place.
 */
#include "ini_order.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ini_keys.h"
#include "spec/page.h"

/* In a folder up to this size every file gets a section, so that new files come last. */
#define LIST_ALL_LIMIT 200

#define TOP (-1)
#define BOTTOM INT64_MAX

static int compare_ranks(const void *left, const void *right, void *data)
{
    const int64_t *ranks = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return ranks[a] != ranks[b] ? (ranks[a] > ranks[b] ? 1 : -1) : (a > b) - (a < b);
}

/* The numbers below `count`, by rising rank. NULL without memory, or without `ranks`. */
static uint32_t *sort_by_ranks(int64_t *ranks, size_t count)
{
    uint32_t *order = ranks ? calloc(count + 1, sizeof(*order)) : NULL;
    for (size_t i = 0; order && i < count; i++)
        order[i] = i;
    if (order)
        qsort_r(order, count, sizeof(*order), compare_ranks, ranks);
    free(ranks);
    return order;
}

uint32_t *order_by_ranks(struct http_request *request, const struct folder *folder, int64_t *ranks)
{
    uint32_t *order = sort_by_ranks(ranks, folder->count);
    if (!order)
        fail_on(request, folder->path, ENOMEM);
    return order;
}

size_t order_position(const uint32_t *order, size_t entry)
{
    size_t position = 0;
    while (order[position] != entry)
        position++;
    return position;
}

void order_move(uint32_t *order, size_t from, size_t before)
{
    uint32_t entry = order[from];
    size_t to = before - (before > from);
    if (to > from)
        memmove(order + from, order + from + 1, (to - from) * sizeof(*order));
    else
        memmove(order + to + 1, order + to, (from - to) * sizeof(*order));
    order[to] = entry;
}

static size_t place_of(const struct ini_file *file, size_t entry)
{
    return slides_ini_place(file->ini, folder_name(&file->folder, entry));
}

uint32_t *ini_order_get(struct http_request *request, const struct ini_file *file)
{
    int64_t *ranks = calloc(file->folder.count + 1, sizeof(*ranks));
    for (size_t i = 0; ranks && i < file->folder.count; i++)
        ranks[i] = (int64_t)MIN_OF(place_of(file, i), file->ini->count);
    return order_by_ranks(request, &file->folder, ranks);
}

static bool has_order(const struct ini_file *file, const uint32_t *order)
{
    for (size_t i = 1; i < file->folder.count; i++) {
        size_t before = place_of(file, order[i - 1]), after = place_of(file, order[i]);
        if (before > after || (before == after && order[i - 1] > order[i]))
            return false;
    }
    return true;
}

/* A hash of the keys that are in force for each entry. */
static uint64_t hash_settings(const struct ini_file *file)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < file->folder.count; i++) {
        struct slide_keys keys;
        slide_keys_init(&keys);
        slides_ini_look_up(file->ini, folder_name(&file->folder, i), 0, &keys);
        for (size_t key = 0; key < KEY_LIMIT; key++)
            if (keys.given[key])
                hash = hash_bytes(hash_mix(hash, i * KEY_LIMIT + key), keys.given[key]->value,
                                  strlen(keys.given[key]->value));
    }
    return hash;
}

/* How many entries need a section: up to the last that has a place, or is out of name order. */
static size_t count_to_list(const struct ini_file *file, const uint32_t *order)
{
    size_t all = file->folder.count, count = all;
    while (all > LIST_ALL_LIMIT && count > 0 &&
           place_of(file, order[count - 1]) == SLIDES_UNLISTED &&
           (count == all || order[count - 1] < order[count]))
        count--;
    return count;
}

/* The first section that names an entry, if there is one and, with `bare`, it has no keys. */
static size_t first_section(const struct ini_file *file, size_t entry, bool bare)
{
    size_t place = place_of(file, entry);
    bool fits = place != SLIDES_UNLISTED && !(bare && file->ini->sections[place].count) &&
                slides_ini_names(file->ini, place, folder_name(&file->folder, entry));
    return fits ? place : INI_NO_SECTION;
}

/* The entry that a section is spelled for, or for a page of, or a file in; else NO_ENTRY. */
static size_t owner_of(const struct ini_file *file, const struct slides_section *section)
{
    const char *page = strstr(section->name, PAGE_MARK);
    size_t length = strcspn(section->name, "/");
    char name[NAME_MAX + 1];
    snprintf(name, sizeof(name), "%.*s",
             (int)(page && !section->name[length] ? (size_t)(page - section->name) : length),
             section->name);
    return folder_find(&file->folder, name);
}

/* A new arrangement of the sections, and of those that are to be appended first. */
struct plan {
    int64_t *ranks; /* by section */
    size_t count;
    FILE *headers;
};

/* Ranks the first section of each entry that has to be listed, and adds those that are missing. */
static void plan_list(struct plan *plan, const struct ini_file *file, const uint32_t *order,
                      bool bare)
{
    for (size_t i = 0, listed = count_to_list(file, order); i < listed; i++) {
        size_t section = first_section(file, order[i], bare);
        char *header = section == INI_NO_SECTION
                           ? ini_file_header(file, folder_name(&file->folder, order[i]), true)
                           : NULL;
        if (header) {
            fputs(header, plan->headers);
            section = plan->count++;
        }
        free(header);
        if (section != INI_NO_SECTION)
            plan->ranks[section] = (int64_t)i;
    }
}

/*
 * Ranks the other sections with their entries'. Globs go above or below them all, which is possible
 * unless one with keys stands between two entries' keys.
 */
static bool plan_sorting(struct plan *plan, const struct ini_file *file, const uint32_t *order)
{
    uint32_t *positions = calloc(file->folder.count + 1, sizeof(*positions));
    for (size_t i = 0; positions && i < file->folder.count; i++)
        positions[order[i]] = i;
    bool possible = positions, after_keys = false, after_glob = false;
    int64_t previous = TOP;
    for (size_t i = 0; possible && i < file->ini->count; i++) {
        const struct slides_section *section = &file->ini->sections[i];
        size_t owner = owner_of(file, section);
        if (plan->ranks[i] == BOTTOM && owner == NO_ENTRY && section->is_glob) {
            plan->ranks[i] = after_keys ? BOTTOM : TOP;
            after_glob |= after_keys && section->count;
            continue;
        }
        /* The section of a file that is missing stays behind the one before it. */
        if (plan->ranks[i] == BOTTOM)
            plan->ranks[i] = owner == NO_ENTRY ? previous : positions[owner];
        previous = plan->ranks[i];
        after_keys |= section->count > 0;
        possible = !(after_glob && section->count);
    }
    free(positions);
    return possible;
}

/* `*done` stays false if the sections cannot be sorted. `bare` makes the list of empty ones. */
static bool arrange(struct http_request *request, struct ini_file *file, const uint32_t *order,
                    bool bare, bool *done)
{
    char *headers = NULL;
    size_t size = 0, room = file->ini->count + file->folder.count;
    struct plan plan = {calloc(room + 1, sizeof(*plan.ranks)), file->ini->count,
                        open_memstream(&headers, &size)};
    bool possible = plan.ranks && plan.headers;
    if (possible) {
        for (size_t i = 0; i < room; i++)
            plan.ranks[i] = BOTTOM;
        plan_list(&plan, file, order, bare);
        for (size_t i = 0;
             bare && i < file->ini->count && section_is_for_all(&file->ini->sections[i]); i++)
            plan.ranks[i] = TOP;
        possible = bare || plan_sorting(&plan, file, order);
    }
    if (plan.headers && fclose(plan.headers) != 0)
        possible = false;
    uint32_t *sections = sort_by_ranks(plan.ranks, plan.count);
    struct error error;
    *done = possible && sections;
    bool good =
        !*done || ((!size || ini_edit_insert(&file->text, INI_NO_SECTION, headers, &error)) &&
                   (ini_edit_count(&file->text) == plan.count ||
                    error_set(&error, "its sections cannot be told apart")) &&
                   ini_edit_arrange(&file->text, sections, &error));
    free(sections);
    free(headers);
    return good ? ini_file_parse(request, file) : ini_file_fail(request, &error);
}

bool ini_order_set(struct http_request *request, struct ini_file *file, const uint32_t *order)
{
    static const struct key_edits listed = {{{"order", "listed"}}, 1};
    if (file->ini->listed && has_order(file, order))
        return true;
    if (!file->ini->listed && !ini_keys_set_for_all(request, file, &listed))
        return false;
    uint64_t settings = hash_settings(file);
    char *before = strdup(file->text.bytes);
    bool good = before || fail_on(request, SLIDES_INI, ENOMEM), done = false;
    for (int bare = 0; good && !done && bare < 2; bare++) {
        good = (!bare || ini_file_set_text(request, file, before)) &&
               arrange(request, file, order, bare, &done);
        done = good && done && has_order(file, order) && hash_settings(file) == settings;
    }
    free(before);
    return good && (done || http_fail(request, MHD_HTTP_CONFLICT,
                                      SLIDES_INI " cannot give that order and keep its settings"));
}
