/* GET /api/slides, /api/folders, /api/masks and /api/logos. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "../settings.h"
#include "disk_space.h"
#include "file_names.h"
#include "handlers.h"
#include "ini_chain.h"
#include "play_order.h"
#include "scan/slide_names.h"
#include "thumbnails.h"
#include "util/json.h"

#define PAGE_SIZE_DEFAULT 100
#define PAGE_SIZE_LIMIT 500
#define SHORT_LIST_LIMIT 1000 /* folders, masks or logos */
#define ERROR_LIMIT 20

/* One page of a folder. */
struct page {
    const char *folder, *find;
    int offset, limit;
    struct sign_facts facts;
    struct ini_chain chain;
    struct config *config;             /* NULL unless the folder's playlist has an `exclude` */
    const struct listing_rules *rules; /* that playlist's, or NULL */
    size_t base;                       /* the length of its folder's absolute path */
};

static void add_key(json_t *keys, const char *key, const char *value)
{
    const char *keyword = main_keyword(key, value);
    json_object_set_new(keys, key, settings_spell(key, keyword ? keyword : value));
}

static json_t *keys_for_all(const struct slides_ini *ini)
{
    json_t *keys = json_object();
    for (const struct slides_section *section = ini->sections;
         section && section < ini->sections + ini->count; section++) {
        for (size_t i = 0; section_is_for_all(section) && i < section->count; i++) {
            const char *key = slides_key_meant(section->entries[i].key);
            if (key && section->entries[i].value)
                add_key(keys, key, section->entries[i].value);
        }
    }
    return keys;
}

static json_t *list_errors(const struct ini_file *file)
{
    json_t *errors = json_array();
    const struct report *report = &file->ini->report;
    if (*file->unreadable.text)
        json_array_append_new(errors, json_text(file->unreadable.text));
    for (size_t i = 0; i < report->count && json_array_size(errors) < ERROR_LIMIT; i++)
        if (!report->diagnostics[i].warning)
            json_array_append_new(errors, json_text(report->diagnostics[i].text));
    return errors;
}

static json_t *find_problem(const struct page *page, const char *path, const struct stat *status,
                            const struct slide_keys *keys)
{
    char absolute[PATH_MAX];
    snprintf(absolute, sizeof(absolute), "%s/%s", paths.slides, path);
    if (keys->withheld)
        return json_string("its settings in " SLIDES_INI
                           " have a mistake, so it is not clear when it should play");
    if (live_photo_by_name(absolute) == LIVE_PHOTO_YES)
        return json_string("it is the clip of a Live Photo, and only the photo plays");
    for (size_t i = 0; page->rules && i < page->rules->exclude_count; i++)
        if (path_is_excluded(page->rules->excludes[i], absolute, page->base))
            return json_string("it is left out by an `exclude` line in lumad.ini");
    const char *reported = sign_file_problem(&page->facts, path);
    return reported ? json_text(reported) : thumbnail_problem(path, status);
}

/* The lines of the file's own sections whose mistakes keep it from playing. */
static json_t *find_mistakes(const struct slides_ini *ini, const char *name)
{
    json_t *mistakes = json_object();
    for (size_t i = 0; i < ini->count; i++) {
        const struct slides_section *section = &ini->sections[i];
        if (!slides_section_is_withheld(section) || !slides_ini_names(ini, i, name))
            continue;
        for (size_t k = 0; k < section->count; k++) {
            const struct entry *entry = &section->entries[k];
            const char *key = slides_key_meant(entry->key);
            if (report_has_error_at(&ini->report, entry->origin.order))
                json_object_set_new(mistakes, key ? key : entry->key,
                                    json_text(entry->value ? entry->value : ""));
        }
    }
    return mistakes;
}

/* What the slides.ini of the folders above say about this one. */
static json_t *keys_from_above(const struct page *page)
{
    struct ini_chain above = page->chain;
    struct slide_keys keys;
    above.count--;
    ini_chain_look_up(&above, page->folder, &keys);
    json_t *inherited = json_object();
    for (size_t i = 0; slides_key_name(i); i++)
        if (keys.given[i])
            add_key(inherited, slides_key_name(i), keys.given[i]->value);
    return inherited;
}

static json_t *describe_slide(const struct page *page, size_t entry, size_t position)
{
    const struct ini_file *file = ini_chain_last(&page->chain);
    const char *name = folder_name(&file->folder, entry);
    char path[SLIDE_PATH_LIMIT];
    slide_path_join(path, page->folder, name);
    struct slide_keys keys;
    ini_chain_look_up(&page->chain, path, &keys);
    json_t *own = json_object(), *inherited = json_object(), *slide = json_file(path);
    for (size_t i = 0; slides_key_name(i); i++)
        if (keys.given[i])
            add_key(ini_file_is_own(file, keys.given[i], name) ? own : inherited,
                    slides_key_name(i), keys.given[i]->value);
    struct stat status = folder_status(&file->folder, entry);
    json_object_update_new(slide, json_pack("{sIsIsIsssosososo}", "position", (json_int_t)position,
                                            "size", (json_int_t)status.st_size, "modified",
                                            (json_int_t)status.st_mtime, "kind", kind_by_name(name),
                                            "thumbnail", thumbnail_url(path, &status), "keys", own,
                                            "inherited", inherited, "problem",
                                            find_problem(page, path, &status, &keys)));
    json_object_set_new(slide, "mistakes",
                        keys.withheld ? find_mistakes(file->ini, name) : json_object());
    return slide;
}

static json_t *list_subfolders(const struct folder *folder)
{
    json_t *folders = json_array();
    char path[SLIDE_PATH_LIMIT];
    for (size_t i = 0; i < folder->count && json_array_size(folders) < SHORT_LIST_LIMIT; i++)
        if (folder->entries[i].is_folder && !folder->entries[i].is_link &&
            slide_path_join(path, folder->path, folder_name(folder, i)))
            json_array_append_new(folders, json_file(path));
    return folders;
}

static json_t *describe_page(const struct page *page, const uint32_t *order)
{
    const struct ini_file *file = ini_chain_last(&page->chain);
    const struct folder *folder = &file->folder;
    json_t *slides = json_array();
    json_int_t total = 0;
    for (size_t i = 0, position = 0; i < folder->count; i++) {
        if (folder->entries[order[i]].is_folder)
            continue;
        if ((!page->find || name_contains(folder_name(folder, order[i]), page->find)) &&
            total++ >= page->offset && json_array_size(slides) < (size_t)page->limit)
            json_array_append_new(slides, describe_slide(page, order[i], position));
        position++;
    }
    return json_pack("{sososbsIsIsisssososososo}", "root", json_text(paths.slides), "folder",
                     json_text(page->folder), "writable", faccessat(folder->fd, ".", W_OK, 0) == 0,
                     "free", (json_int_t)disk_space_for_uploads(folder->fd), "total", total,
                     "offset", page->offset, "order", play_order_name(file, &page->facts), "keys",
                     keys_for_all(file->ini), "inherited", keys_from_above(page), "errors",
                     list_errors(file), "folders", list_subfolders(folder), "slides", slides);
}

static void load_rules(struct page *page)
{
    size_t root;
    const char *name = sign_playlist_of(&page->facts, page->folder, &root);
    if (!sign_key_value(sign_playlist_keys(&page->facts, name), "exclude") ||
        !(page->config = sign_load_config(&page->facts)))
        return;
    const struct playlist *playlist = config_playlist(page->config, name);
    page->rules = playlist ? &playlist->rules : NULL;
    page->base = strlen(paths.slides) + (root ? 1 + root : 0);
}

static void get_page(struct http_request *request, const char *folder)
{
    struct page page = {folder, http_query(request, "find"), .limit = PAGE_SIZE_DEFAULT};
    if (!check_path(request, folder, PATH_FOLDER | PATH_ROOT) ||
        !http_query_int(request, "offset", 0, INT32_MAX, &page.offset) ||
        !http_query_int(request, "limit", 1, PAGE_SIZE_LIMIT, &page.limit))
        return;
    page.facts = sign_facts_get();
    load_rules(&page);
    folders_lock();
    uint32_t *order = ini_chain_open(request, &page.chain, folder, &page.facts)
                          ? play_order(request, ini_chain_last(&page.chain), &page.facts)
                          : NULL;
    if (order)
        http_reply_ok(request, describe_page(&page, order));
    free(order);
    ini_chain_close(&page.chain);
    folders_unlock();
    config_destroy(page.config);
    sign_facts_finish(&page.facts);
}

/* The list of all files is too long for memory, so it goes through a file. */
struct long_list {
    FILE *file;
    size_t count;
};

static bool write_files(void *data, const struct folder *folder)
{
    struct long_list *list = data;
    char path[SLIDE_PATH_LIMIT];
    for (size_t i = 0; i < folder->count; i++) {
        if (folder->entries[i].is_folder ||
            !slide_path_join(path, folder->path, folder_name(folder, i)))
            continue;
        struct stat status = folder_status(folder, i);
        json_t *slide = json_file(path);
        json_object_set_new(slide, "size", json_integer(status.st_size));
        json_object_set_new(slide, "modified", json_integer(status.st_mtime));
        fputs(list->count++ ? ",\n" : "\n", list->file);
        json_dumpf(slide, list->file, JSON_COMPACT);
        json_decref(slide);
    }
    return !ferror(list->file);
}

static void reply_with_all(struct http_request *request, const struct folder *root)
{
    char name[PATH_MAX];
    snprintf(name, sizeof(name), "%s/list-XXXXXX", paths.cache);
    int fd = mkostemp(name, O_CLOEXEC);
    struct long_list list = {fd >= 0 && unlink(name) == 0 ? fdopen(fd, "w") : NULL, 0};
    if (!list.file) {
        fail_on(request, paths.cache, errno);
        if (fd >= 0)
            close(fd);
        return;
    }
    json_t *path = json_text(paths.slides);
    fputs("{\"ok\":true,\"root\":", list.file);
    json_dumpf(path, list.file, JSON_ENCODE_ANY);
    json_decref(path);
    fputs(",\"slides\":[", list.file);
    if (folder_walk(root, write_files, &list) && fputs("]}\n", list.file) >= 0 &&
        fflush(list.file) == 0 && (fd = fcntl(fd, F_DUPFD_CLOEXEC, 0)) >= 0)
        http_reply_file(request, "application/json", fd);
    else
        fail_on(request, paths.cache, errno);
    fclose(list.file);
}

static bool add_folder(void *folders, const struct folder *folder)
{
    if (*folder->path) {
        json_t *described = json_file(folder->path);
        json_object_set_new(described, "files",
                            json_integer((json_int_t)folder_file_count(folder)));
        json_array_append_new(folders, described);
    }
    return json_array_size(folders) < SHORT_LIST_LIMIT;
}

static void reply_with_folders(struct http_request *request, const struct folder *root)
{
    json_t *folders = json_array();
    folder_walk(root, add_folder, folders);
    http_reply_ok(request, json_pack("{so}", "folders", folders));
}

static void reply_from_root(struct http_request *request,
                            void (*reply)(struct http_request *request, const struct folder *root))
{
    struct folder root;
    folders_lock();
    if (folder_open(request, &root, ""))
        reply(request, &root);
    folder_close(&root);
    folders_unlock();
}

void slides_get(struct http_request *request)
{
    const char *folder = http_query(request, "folder");
    if (folder || http_query(request, "find") || http_query(request, "offset") ||
        http_query(request, "limit"))
        get_page(request, folder ? folder : "");
    else
        reply_from_root(request, reply_with_all);
}

void folders_get(struct http_request *request)
{
    reply_from_root(request, reply_with_folders);
}

static void get_assets(struct http_request *request, const char *hidden_folder)
{
    json_t *files = json_array();
    struct folder folder;
    char path[SLIDE_PATH_LIMIT];
    sign_screen_size(true);
    folders_lock();
    int cause = folder_read(&folder, hidden_folder);
    for (size_t i = 0; !cause && i < MIN_OF(folder.count, SHORT_LIST_LIMIT); i++) {
        if (folder.entries[i].is_folder ||
            !slide_path_join(path, hidden_folder, folder_name(&folder, i)))
            continue;
        struct stat status = folder_status(&folder, i);
        json_t *file = json_file(path);
        json_object_set_new(file, "size", json_integer(status.st_size));
        json_object_set_new(file, "thumbnail", thumbnail_url(path, &status));
        json_array_append_new(files, file);
    }
    folder_close(&folder);
    folders_unlock();
    http_reply_ok(request, json_pack("{so}", "files", files));
    if (cause && cause != ENOENT)
        fail_on(request, hidden_folder, cause);
}

void masks_get(struct http_request *request)
{
    get_assets(request, MASKS_FOLDER);
}

void logos_get(struct http_request *request)
{
    get_assets(request, LOGOS_FOLDER);
}
