/*
 * Makes folders, and renames or moves files and folders. Settings are saved under the new name
 * before the move and taken from the old one after it, so a file is never without them.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "../settings.h"
#include "edit/atomic_file.h"
#include "handlers.h"
#include "ini_borrowed.h"
#include "ini_sections.h"
#include "show.h"

struct move {
    const char *from, *to;
    struct ini_file *source, *target; /* the same, within one folder */
    bool is_folder;
    struct key_edits borrowed; /* what it has from sections that will no longer match it */
    char name[NAME_MAX + 1], path[SLIDE_PATH_LIMIT]; /* what it gets */
};

/* Makes the folders of a path that are missing, if their names are good ones. */
static bool make_folders(struct http_request *request, const char *path, bool must_be_new)
{
    int folder = slide_path_open_folder(paths.slides, path, false);
    if (folder >= 0) {
        close(folder);
        return !must_be_new || fail_on(request, path, EEXIST);
    }
    if (errno != ENOENT || !*path)
        return fail_on(request, path, errno);
    char parent[SLIDE_PATH_LIMIT];
    slide_path_split(path, parent);
    if (!check_path(request, path, PATH_FOLDER | PATH_NEW) || !make_folders(request, parent, false))
        return false;
    if ((folder = slide_path_open_folder(paths.slides, path, true)) < 0)
        return fail_on(request, path, errno);
    close(folder);
    return true;
}

void folders_put(struct http_request *request)
{
    if (!check_path(request, request->path, PATH_FOLDER))
        return;
    folders_lock();
    if (make_folders(request, request->path, true))
        reply_with_file(request, MHD_HTTP_CREATED, request->path, -1);
    folders_unlock();
}

static bool move_entry(struct http_request *request, struct move *move)
{
    int from = move->source->folder.fd, to = move->target->folder.fd;
    int cause = rename_no_replace(from, basename(move->from), to, move->name);
    if (cause)
        return fail_on(request, cause == EEXIST ? move->path : move->from, cause);
    fsync(to);
    fsync(from);
    return true;
}

static bool move_with_settings(struct http_request *request, struct move *move,
                               const char *sections, const char *old_text)
{
    struct ini_file *source = move->source, *target = move->target;
    const char *old_name = basename(move->from);
    if (!ini_sections_add(request, target, sections, old_name, move->name) ||
        !ini_file_save(request, target))
        return false;
    if (!move_entry(request, move)) {
        if (ini_file_set_text(request, target, old_text))
            ini_file_save(request, target);
        return false;
    }
    /* It has moved, and has its settings, even if this tidying cannot be saved. */
    if (source == target ? ini_file_set_text(request, source, old_text) &&
                               ini_sections_rename(request, source, old_name, move->name)
                         : ini_sections_remove(request, source, old_name))
        ini_file_save(request, source);
    return true;
}

static bool move_between(struct http_request *request, struct move *move)
{
    const struct folder *folder = &move->target->folder;
    const char *wanted = basename(move->to);
    /* A file may take its own name in another letter case. */
    if (move->source == move->target &&
        folder_find_alike(folder, wanted) == folder_find(folder, basename(move->from))) {
        snprintf(move->name, sizeof(move->name), "%s", wanted);
        slide_path_join(move->path, folder->path, wanted);
    } else if (!body_flag(request, "rename") && folder_has(folder, wanted)) {
        return fail_on(request, move->to, EEXIST);
    } else if (!folder_free_name(request, folder, wanted, move->name, move->path)) {
        return false;
    }
    char *sections = ini_sections_copy(request, move->source, basename(move->from));
    char *old_text = strdup(move->target->text.bytes);
    bool good = sections && (old_text ? move_with_settings(request, move, sections, old_text)
                                      : fail_on(request, move->from, ENOMEM));
    free(old_text);
    free(sections);
    return good;
}

static bool move_from(struct http_request *request, struct move *move)
{
    size_t entry = folder_find(&move->source->folder, basename(move->from));
    if (entry == NO_ENTRY)
        return fail_on(request, move->from, ENOENT);
    move->is_folder = move->source->folder.entries[entry].is_folder;
    if (!check_path(request, move->to, PATH_NEW | (move->is_folder ? PATH_FOLDER : 0)))
        return false;
    if (strcmp(move->from, move->to) == 0)
        return slide_path_join(move->path, "", move->to);
    if (slide_path_below(move->from, move->to))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s cannot be moved into itself",
                         move->from);
    const char *name = basename(move->from);
    if (move->borrowed.count && !ini_keys_set(request, move->source, &name, 1, &move->borrowed))
        return false;
    char parent[SLIDE_PATH_LIMIT];
    slide_path_split(move->to, parent);
    if (strcmp(parent, move->source->folder.path) == 0)
        return move_between(request, move);
    if (!make_folders(request, parent, false))
        return false;
    struct ini_file target;
    move->target = &target;
    bool good = ini_file_read(request, &target, parent, NULL) && move_between(request, move);
    ini_file_close(&target);
    move->target = NULL;
    return good;
}

/* Only folders are followed by the settings, so a file can move without the daemon. */
static bool check_settings(struct http_request *request, const char *path)
{
    int folder = slide_path_open_folder(paths.slides, path, false);
    if (folder < 0)
        return true;
    close(folder);
    return settings_can_follow(request, path);
}

void files_move(struct http_request *request)
{
    struct ini_file source;
    struct move move = {body_text(request, "path"), body_text(request, "to"), .source = &source,
                        .target = &source};
    if (!check_path(request, move.from, PATH_FOLDER) ||
        !check_path(request, move.to, PATH_FOLDER) || !check_settings(request, move.from))
        return;
    char parent[SLIDE_PATH_LIMIT];
    slide_path_split(move.from, parent);
    struct sign_facts facts = sign_facts_get();
    folders_lock();
    bool moved = ini_borrowed_find(request, move.from, move.to, &facts, &move.borrowed);
    if (moved) {
        moved = ini_file_edit(request, &source, parent, NULL) && move_from(request, &move);
        ini_file_close(&source);
    }
    folders_unlock();
    sign_facts_finish(&facts);
    for (size_t i = 0; i < move.borrowed.count; i++)
        free((char *)move.borrowed.at[i].value);
    if (!moved)
        return;
    if (move.is_folder)
        settings_follow_move(move.from, move.path);
    show_follow(request, move.from, SHOW_GONE);
    reply_with_file(request, MHD_HTTP_OK, move.path, -1);
}
