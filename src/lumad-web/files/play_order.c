#include "play_order.h"

#include <stdlib.h>
#include <string.h>

#include "../daemon.h"
#include "../paths.h"
#include "spec/page.h"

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

struct ranking {
    const struct folder *folder;
    int64_t *ranks, next;
};

static void rank_listed(void *data, const char *absolute)
{
    struct ranking *ranking = data;
    const char *path = paths_below_slides(absolute);
    if (!path || strlen(path) >= SLIDE_PATH_LIMIT)
        return;
    char parent[SLIDE_PATH_LIMIT], name[NAME_MAX + 1];
    const char *last = slide_path_split(path, parent);
    size_t length;
    page_from_name(last, &length);
    snprintf(name, sizeof(name), "%.*s", (int)length, last);
    size_t entry =
        strcmp(parent, ranking->folder->path) == 0 ? folder_find(ranking->folder, name) : NO_ENTRY;
    if (entry != NO_ENTRY)
        ranking->ranks[entry] = ranking->next++;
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
    /* Only the daemon has read when photos were taken. Those that it lists come first. */
    if (ranks && taken)
        daemon_list(rank_listed, &(struct ranking){folder, ranks, INT64_MIN});
    return order_by_ranks(request, folder, ranks);
}
