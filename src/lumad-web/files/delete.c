/* DELETE of a slide, a folder, a mask or a logo, and undo. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "../settings.h"
#include "bin.h"
#include "edit/atomic_file.h"
#include "handlers.h"
#include "ini_order.h"
#include "ini_sections.h"
#include "show.h"
#include "util/json.h"

/* A slides.ini up to this size is kept whole, so that undo can give it back byte for byte. */
#define OLD_TEXT_LIMIT (64 << 10)

#define NO_NEIGHBOUR "/"

static void hash_as_text(const struct ini_file *file, char text[17])
{
    snprintf(text, 17, "%016" PRIx64, ini_file_hash(file));
}

static bool note_neighbours(struct http_request *request, const struct ini_file *file, size_t entry,
                            struct bin_record *record)
{
    const struct folder *folder = &file->folder;
    record->fields[BIN_PREVIOUS] = record->fields[BIN_NEXT] = "";
    if (!file->ini->listed)
        return true;
    uint32_t *order = ini_order_get(request, file);
    if (!order)
        return false;
    size_t at = order_position(order, entry);
    record->fields[BIN_PREVIOUS] = at > 0 ? folder_name(folder, order[at - 1]) : NO_NEIGHBOUR;
    record->fields[BIN_NEXT] =
        at + 1 < folder->count ? folder_name(folder, order[at + 1]) : NO_NEIGHBOUR;
    free(order);
    return true;
}

/* Takes the entry's sections out of the text, and moves it into the bin. `*cause` tells if not. */
static bool move_to_bin(struct http_request *request, struct ini_file *file, size_t entry,
                        char id[BIN_ID_SIZE], int *cause)
{
    const char *name = folder_name(&file->folder, entry);
    char hash[17];
    char *old_text = file->text.length <= OLD_TEXT_LIMIT ? strdup(file->text.bytes) : NULL;
    char *sections = ini_sections_copy(request, file, name);
    struct bin_record record = {.fields = {[BIN_PATH] = request->path,
                                           [BIN_SECTIONS] = sections,
                                           [BIN_OLD_TEXT] = old_text ? old_text : "",
                                           [BIN_NEW_HASH] = old_text ? hash : ""}};
    bool good = sections && note_neighbours(request, file, entry, &record) &&
                ini_sections_remove(request, file, name);
    if (good) {
        hash_as_text(file, hash);
        *cause = bin_add(file->folder.fd, &record, id);
    }
    free(sections);
    free(old_text);
    return good;
}

static bool delete_entry(struct http_request *request, struct ini_file *file, const char *name,
                         bool is_folder, char id[BIN_ID_SIZE])
{
    size_t entry = folder_find(&file->folder, name);
    if (entry == NO_ENTRY)
        return fail_on(request, request->path, ENOENT);
    if (file->folder.entries[entry].is_folder != is_folder)
        return fail_on(request, request->path, is_folder ? ENOTDIR : EISDIR);
    int cause = 0;
    bool only_undoable;
    if (!query_flag(request, "undoable", &only_undoable) ||
        !move_to_bin(request, file, entry, id, &cause))
        return false;
    if (cause && only_undoable && !is_folder && faccessat(file->folder.fd, ".", W_OK, 0) == 0) {
        http_reply_json(request, MHD_HTTP_CONFLICT,
                        json_pack("{sbsssb}", "ok", false, "error", "it cannot be kept for undo",
                                  "undoable", false));
        return false;
    }
    /* On a full drive, or another than the bin's, a file still has to go. A folder's files stay. */
    if (cause && unlinkat(file->folder.fd, name, is_folder ? AT_REMOVEDIR : 0) < 0)
        return errno == ENOTEMPTY
                   ? http_fail(request, MHD_HTTP_CONFLICT,
                               "%s cannot be kept for undo; delete the files in it first", name)
                   : fail_on(request, request->path, errno);
    /* Sections that cannot be taken out of the file have no effect any more. */
    ini_file_save(request, file);
    bin_trim(cause ? NULL : id);
    http_reply_ok(request, json_pack("{so}", "undo", json_text(cause ? NULL : id)));
    return true;
}

static bool delete_path(struct http_request *request, bool is_folder, char id[BIN_ID_SIZE])
{
    char parent[SLIDE_PATH_LIMIT];
    const char *name = slide_path_split(request->path, parent);
    struct ini_file file;
    bool good = ini_file_read(request, &file, parent, NULL) &&
                delete_entry(request, &file, name, is_folder, id);
    ini_file_close(&file);
    return good;
}

void slides_delete(struct http_request *request)
{
    if (!check_path(request, request->path, 0))
        return;
    char id[BIN_ID_SIZE];
    folders_lock();
    bool deleted = delete_path(request, false, id);
    folders_unlock();
    if (deleted)
        show_follow(request, request->path, SHOW_GONE);
}

static bool count_files(void *count, const struct folder *folder)
{
    *(size_t *)count += folder_file_count(folder);
    return true;
}

static bool check_has_no_files(struct http_request *request)
{
    struct folder folder;
    size_t count = 0;
    bool good =
        folder_open(request, &folder, request->path) && folder_walk(&folder, count_files, &count);
    folder_close(&folder);
    if (count)
        http_reply_json(request, MHD_HTTP_CONFLICT,
                        json_pack("{sbsssI}", "ok", false, "error", "the folder still holds files",
                                  "files", (json_int_t)count));
    return good && !count;
}

void folders_delete(struct http_request *request)
{
    bool contents;
    if (!check_path(request, request->path, PATH_FOLDER) ||
        !query_flag(request, "contents", &contents) || !settings_can_follow(request, request->path))
        return;
    char id[BIN_ID_SIZE];
    folders_lock();
    bool deleted = (contents || check_has_no_files(request)) && delete_path(request, true, id);
    folders_unlock();
    if (!deleted)
        return;
    show_follow(request, request->path, SHOW_GONE);
    settings_follow_deletion(request->path, id);
}

static void delete_asset(struct http_request *request, const char *hidden_folder)
{
    char path[SLIDE_PATH_LIMIT];
    if (!check_asset_name(request, hidden_folder, request->path, path) ||
        !settings_can_follow(request, path))
        return;
    int folder = slide_path_open_folder(paths.slides, hidden_folder, false);
    if (folder >= 0 && unlinkat(folder, request->path, 0) == 0) {
        settings_follow_move(path, NULL);
        http_reply_ok(request, NULL);
    } else {
        fail_on(request, path, errno);
    }
    if (folder >= 0)
        close(folder);
}

void masks_delete(struct http_request *request)
{
    delete_asset(request, MASKS_FOLDER);
}

void logos_delete(struct http_request *request)
{
    delete_asset(request, LOGOS_FOLDER);
}

/* Where in the order a neighbour says that the entry belongs; NO_ENTRY if that one has gone too. */
static size_t position_beside(const struct folder *folder, const uint32_t *order,
                              const char *neighbour, bool after)
{
    if (strcmp(neighbour, NO_NEIGHBOUR) == 0)
        return after ? 0 : folder->count;
    size_t entry = folder_find(folder, neighbour);
    return entry == NO_ENTRY ? NO_ENTRY : order_position(order, entry) + after;
}

static void restore_place(struct http_request *request, struct ini_file *file, const char *name,
                          const struct bin_record *record)
{
    if (!file->ini->listed || !*record->fields[BIN_NEXT] || !ini_file_refresh(request, file))
        return;
    size_t entry = folder_find(&file->folder, name);
    uint32_t *order = entry != NO_ENTRY ? ini_order_get(request, file) : NULL;
    if (!order)
        return;
    size_t before = position_beside(&file->folder, order, record->fields[BIN_NEXT], false);
    if (before == NO_ENTRY)
        before = position_beside(&file->folder, order, record->fields[BIN_PREVIOUS], true);
    if (before != NO_ENTRY) {
        order_move(order, order_position(order, entry), before);
        if (ini_order_set(request, file, order))
            ini_file_save(request, file);
    }
    free(order);
}

/* The settings come back before the file does, so that one that was switched off never plays.
 * Returns whether a folder has come back under its old name. */
static bool restore(struct http_request *request, struct ini_file *file, int item,
                    const struct bin_record *record)
{
    const char *old_name = basename(record->fields[BIN_PATH]);
    char name[NAME_MAX + 1], path[SLIDE_PATH_LIMIT], hash[17];
    if (!folder_free_name(request, &file->folder, old_name, name, path))
        return false;
    hash_as_text(file, hash);
    bool unchanged = strcmp(hash, record->fields[BIN_NEW_HASH]) == 0 && strcmp(name, old_name) == 0;
    if (!(unchanged
              ? ini_file_set_text(request, file, record->fields[BIN_OLD_TEXT])
              : ini_sections_add(request, file, record->fields[BIN_SECTIONS], old_name, name)) ||
        !ini_file_save(request, file))
        return false;
    struct stat status;
    bool is_folder =
        fstatat(item, old_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
    int cause = rename_no_replace(item, old_name, file->folder.fd, name);
    if (cause)
        return fail_on(request, path, cause);
    fsync(file->folder.fd);
    bin_remove(body_text(request, "id"));
    /* The file is back, even if its place cannot be saved. */
    if (!unchanged)
        restore_place(request, file, name, record);
    reply_with_file(request, MHD_HTTP_OK, path, -1);
    return is_folder && strcmp(name, old_name) == 0;
}

static bool undo(struct http_request *request, int item, const struct bin_record *record)
{
    char parent[SLIDE_PATH_LIMIT];
    if (!check_path(request, record->fields[BIN_PATH], PATH_FOLDER))
        return false;
    slide_path_split(record->fields[BIN_PATH], parent);
    int folder = slide_path_open_folder(paths.slides, parent, true);
    if (folder < 0)
        return fail_on(request, parent, errno);
    close(folder);
    struct ini_file file;
    bool folder_is_back =
        ini_file_read(request, &file, parent, NULL) && restore(request, &file, item, record);
    ini_file_close(&file);
    return folder_is_back;
}

void files_undo(struct http_request *request)
{
    const char *id = body_text(request, "id");
    if (!id) {
        http_fail(request, MHD_HTTP_BAD_REQUEST, "the `id` of a deletion is missing");
        return;
    }
    struct bin_record record;
    bool folder_is_back = false;
    folders_lock();
    int item = bin_open(id, &record);
    if (item >= 0) {
        folder_is_back = undo(request, item, &record);
        close(item);
    } else {
        http_fail(request, MHD_HTTP_NOT_FOUND, "that is no longer in the bin");
    }
    folders_unlock();
    if (folder_is_back)
        settings_undo_deletion(id);
    free(record.bytes);
}
