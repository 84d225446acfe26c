#include "play_order.h"

#include <stdlib.h>
#include <string.h>

#include "../daemon.h"
#include "../paths.h"
#include "spec/page.h"

/* A longer reply to `list` would take too much memory. */
#define LIST_LIMIT 25000

const char *play_order_name(const struct ini_file *file, const struct sign_facts *facts)
{
    size_t root;
    const char *order = sign_key_value(
        sign_playlist_keys(facts, sign_playlist_of(facts, file->folder.path, &root)), "order");
    order = order ? main_keyword("order", order) : NULL;
    return file->ini->listed ? "listed" : order ? order : "name";
}

static int64_t modified(const struct folder *folder, size_t entry)
{
    struct timespec time = folder_status(folder, entry).st_mtim;
    return CLAMP_TO((int64_t)time.tv_sec, 0, FOREVER / SECOND / 4) * SECOND + time.tv_nsec / 1000;
}

/* Only the daemon has read when photos were taken. Those that it lists come first, in its order. */
static void rank_as_listed(const struct folder *folder, const struct sign_facts *facts,
                           int64_t *ranks)
{
    json_t *count = json_object_get(facts->status, "count"), *slide;
    if (!count || json_integer_value(count) > LIST_LIMIT)
        return;
    struct error error;
    json_t *reply = daemon_ask(DAEMON_UNRESTRICTED, json_pack("[s]", "list"), &error);
    size_t i, length;
    json_array_foreach (json_object_get(reply, "slides"), i, slide) {
        const char *path =
            json_is_string(slide) ? paths_below_slides(json_string_value(slide)) : NULL;
        if (!path || strlen(path) >= SLIDE_PATH_LIMIT)
            continue;
        char parent[SLIDE_PATH_LIMIT], name[NAME_MAX + 1];
        const char *last = slide_path_split(path, parent);
        page_from_name(last, &length);
        snprintf(name, sizeof(name), "%.*s", (int)length, last);
        size_t entry = strcmp(parent, folder->path) == 0 ? folder_find(folder, name) : NO_ENTRY;
        if (entry != NO_ENTRY)
            ranks[entry] = INT64_MIN + (int64_t)i;
    }
    json_decref(reply);
}

uint32_t *play_order(struct http_request *request, const struct ini_file *file,
                     const struct sign_facts *facts)
{
    const struct folder *folder = &file->folder;
    const char *order = play_order_name(file, facts);
    bool newest = strcmp(order, "newest") == 0, taken = strcmp(order, "taken") == 0;
    if (!newest && !taken)
        return ini_order_get(request, file);
    int64_t *ranks = calloc(folder->count + 1, sizeof(*ranks));
    for (size_t i = 0; ranks && i < folder->count; i++)
        ranks[i] = newest ? -modified(folder, i) : modified(folder, i);
    if (ranks && taken)
        rank_as_listed(folder, facts, ranks);
    return order_by_ranks(request, folder, ranks);
}
