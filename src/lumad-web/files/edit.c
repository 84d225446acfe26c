/* POST /api/files/set and order. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "config/transition.h"
#include "handlers.h"
#include "ini_keys.h"
#include "play_order.h"
#include "show.h"
#include "util/json.h"

#define PATH_COUNT_LIMIT 500

/* What a request to set keys is about: some files of one folder or, with none, its [*]. */
struct targets {
    char folder[SLIDE_PATH_LIMIT];
    const char *names[PATH_COUNT_LIMIT];
    size_t count;
};

static bool add_target(struct http_request *request, struct targets *targets, const char *path)
{
    char folder[SLIDE_PATH_LIMIT];
    if (!check_path(request, path, PATH_FOLDER))
        return false;
    const char *name = slide_path_split(path, folder);
    if (targets->count && strcmp(folder, targets->folder) != 0)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "the files have to be in one folder");
    for (size_t i = 0; i < targets->count; i++)
        if (strcmp(targets->names[i], name) == 0)
            return true;
    if (targets->count == PATH_COUNT_LIMIT)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "up to %d files can be set at once",
                         PATH_COUNT_LIMIT);
    memcpy(targets->folder, folder, sizeof(folder));
    targets->names[targets->count++] = name;
    return true;
}

static bool read_targets(struct http_request *request, struct targets *targets)
{
    const char *folder = body_text(request, "folder"), *single = body_text(request, "path");
    json_t *list = json_object_get(request->json, "paths"), *path;
    if ((folder != NULL) + (single != NULL) + (json_array_size(list) > 0) != 1)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "give one of `path`, `paths` and `folder`");
    if (folder)
        return check_path(request, folder, PATH_FOLDER | PATH_ROOT) &&
               slide_path_join(targets->folder, "", folder);
    size_t i;
    json_array_foreach (list, i, path)
        if (!add_target(request, targets, json_string_value(path)))
            return false;
    return !single || add_target(request, targets, single);
}

static bool add_edit(struct http_request *request, struct key_edits *edits, const char *typed,
                     const json_t *value)
{
    const char *key = slides_key_meant(typed);
    if (!key && !json_is_null(value))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: " SLIDES_INI " has no such key",
                         typed);
    /* A mistaken key can only be taken away. */
    key = key ? key : typed;
    for (size_t i = 0; i < edits->count; i++)
        if (edits->at[i].key == key)
            return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s is given twice", key);
    char *text = setting_text(value);
    if ((!text && !json_is_null(value)) || edits->count == KEY_LIMIT) {
        free(text);
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: a value is a string, or null", key);
    }
    /* An empty value is none, except that an empty caption takes the playlist's away. */
    if (text && !*text && strcmp(key, "caption") != 0) {
        free(text);
        text = NULL;
    }
    edits->at[edits->count++] = (struct setting){key, text};
    return true;
}

static bool read_edits(struct http_request *request, struct key_edits *edits)
{
    json_t *set = json_object_get(request->json, "set"), *value;
    const char *key;
    if (!json_is_object(set))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "`set` has to be an object of keys");
    json_object_foreach (set, key, value)
        if (!add_edit(request, edits, key, value))
            return false;
    return true;
}

/* The transitions that the daemon knows. False if it cannot be asked. */
static bool list_transitions(struct names *names)
{
    struct sign_facts facts = sign_facts_get();
    struct config *config = facts.settings ? sign_load_config(&facts) : NULL;
    bool good = config;
    for (size_t i = 0; good && i < config_transition_count(config); i++)
        good = names_add(names, config_transition_name(config, i));
    config_destroy(config);
    sign_facts_finish(&facts);
    return good;
}

static bool set_keys(struct http_request *request, struct ini_file *file,
                     const struct targets *targets, const struct key_edits *edits)
{
    if (!targets->count)
        return ini_keys_set_for_all(request, file, edits);
    for (size_t i = 0; i < targets->count; i++)
        if (folder_find(&file->folder, targets->names[i]) == NO_ENTRY)
            return fail_on(request, targets->names[i], ENOENT);
    return ini_keys_set(request, file, targets->names, targets->count, edits);
}

static void follow_targets(struct http_request *request, const struct targets *targets,
                           const struct key_edits *edits)
{
    enum show_change change = SHOW_CHANGED;
    bool enabled;
    struct error error;
    for (const struct setting *edit = edits->at; edit < edits->at + edits->count; edit++)
        if (edit->value && strcmp(edit->key, "enabled") == 0 &&
            value_bool(edit->value, &enabled, &error) && !enabled)
            change = SHOW_GONE;
    if (!targets->count)
        show_follow(request, targets->folder, change);
    char path[SLIDE_PATH_LIMIT];
    for (size_t i = 0; i < targets->count; i++)
        if (slide_path_join(path, targets->folder, targets->names[i]))
            show_follow(request, path, change);
}

void files_set(struct http_request *request)
{
    struct targets targets = {.count = 0};
    struct key_edits edits = {.count = 0};
    if (read_targets(request, &targets) && read_edits(request, &edits)) {
        struct names transitions = {0};
        bool known = false;
        for (size_t i = 0; i < edits.count; i++)
            if (edits.at[i].value && strcmp(edits.at[i].key, "transition") == 0)
                known = list_transitions(&transitions);
        struct ini_file file;
        folders_lock();
        bool saved = ini_file_edit(request, &file, targets.folder, known ? &transitions : NULL) &&
                     set_keys(request, &file, &targets, &edits) && ini_file_save(request, &file);
        ini_file_close(&file);
        folders_unlock();
        if (saved) {
            follow_targets(request, &targets, &edits);
            http_reply_ok(request, NULL);
        }
        names_finish(&transitions);
    }
    for (size_t i = 0; i < edits.count; i++)
        free((char *)edits.at[i].value);
}

/* Where a path of this folder stands in the order. */
static bool find_position(struct http_request *request, const struct folder *folder,
                          const uint32_t *order, const char *path, size_t *position)
{
    char parent[SLIDE_PATH_LIMIT];
    if (!check_path(request, path, PATH_FOLDER))
        return false;
    size_t entry = folder_find(folder, slide_path_split(path, parent));
    if (strcmp(parent, folder->path) != 0)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s is in another folder", path);
    if (entry == NO_ENTRY)
        return fail_on(request, path, ENOENT);
    *position = order_position(order, entry);
    return true;
}

/* The position of the nearest file in a direction, past any subfolders; `from` if there is none. */
static size_t next_file(const struct folder *folder, const uint32_t *order, size_t from, int step)
{
    for (size_t at = from + step; at < folder->count; at += step)
        if (!folder->entries[order[at]].is_folder)
            return at;
    return from;
}

/* The position before which the request wants the entry that is at `from`. */
static bool find_destination(struct http_request *request, const struct folder *folder,
                             const uint32_t *order, size_t from, size_t *before)
{
    const char *to = body_text(request, "to"), *after = body_text(request, "after");
    const char *neighbour = after ? after : body_text(request, "before");
    if (neighbour) {
        bool found = find_position(request, folder, order, neighbour, before);
        *before += after != NULL;
        return found;
    }
    if (to && strcmp(to, "first") == 0)
        *before = 0;
    else if (to && strcmp(to, "last") == 0)
        *before = folder->count;
    else if (to && strcmp(to, "up") == 0)
        *before = next_file(folder, order, from, -1);
    else if (to && strcmp(to, "down") == 0)
        *before = next_file(folder, order, from, 1) + 1;
    else
        return http_fail(request, MHD_HTTP_BAD_REQUEST,
                         "give `before` or `after`, or a `to` of first, last, up or down");
    return true;
}

static void reorder(struct http_request *request, struct ini_file *file, uint32_t *order)
{
    const struct folder *folder = &file->folder;
    size_t from = 0, before = 0;
    if (!find_position(request, folder, order, body_text(request, "path"), &from) ||
        !find_destination(request, folder, order, from, &before))
        return;
    uint32_t entry = order[from];
    order_move(order, from, before);
    if (!ini_order_set(request, file, order) || !ini_file_save(request, file))
        return;
    json_int_t position = 0;
    for (size_t i = 0; order[i] != entry; i++)
        position += !folder->entries[order[i]].is_folder;
    http_reply_ok(request, json_pack("{sI}", "position", position));
}

void files_order(struct http_request *request)
{
    char folder[SLIDE_PATH_LIMIT];
    if (!check_path(request, body_text(request, "path"), PATH_FOLDER))
        return;
    slide_path_split(body_text(request, "path"), folder);
    struct sign_facts facts = sign_facts_get();
    struct ini_file file;
    folders_lock();
    uint32_t *order =
        ini_file_edit(request, &file, folder, NULL) ? play_order(request, &file, &facts) : NULL;
    if (order)
        reorder(request, &file, order);
    free(order);
    ini_file_close(&file);
    folders_unlock();
    sign_facts_finish(&facts);
}
