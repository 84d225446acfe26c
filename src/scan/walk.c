/* Reads one source: a file, a folder with its subfolders, or a glob. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scan/natural.h"
#include "scan/slide_names.h"
#include "settings.h"

#define NAME_BYTES_LIMIT ((size_t)64 << 20)
#define DEPTH_LIMIT 100
#define FINE_GRANULARITY (20 * MSEC)    /* file times follow the kernel's tick */
#define COARSE_GRANULARITY (2 * SECOND) /* FAT's */
#define SLEEP_LIMIT 5

/* The folders that lead to the one being read; a link to any of them is a loop. */
struct ancestor {
    const struct ancestor *parent;
    int depth;
    dev_t device;
    ino_t inode;
};

static void walk_entry(struct scan *scan, const struct ancestor *ancestor, glob_state state,
                       bool maybe_link);

static void report(struct scan *scan, const char *cause)
{
    const char *below = scan->path + MIN_OF(scan->base, strlen(scan->path));
    below += strspn(below, "/");
    if (!scan->report->problem[0])
        snprintf(scan->report->problem, sizeof(scan->report->problem), "%.300s%s%.200s", below,
                 below[0] ? ": " : "", cause);
}

static void report_unreachable(struct scan *scan, int cause)
{
    report(scan, strerror(cause));
    scan->unreachable |= source_bit(scan->source);
    scan_again(scan, SLOW_RESCAN);
}

/* Below a source, entries may vanish or be private. Any other error means that the drive failed. */
static void report_below(struct scan *scan, int cause)
{
    if (cause == EACCES)
        report(scan, strerror(cause));
    else if (cause != ENOENT && cause != ENOTDIR)
        report_unreachable(scan, cause);
}

static bool within_limits(struct scan *scan, size_t more_files)
{
    char *problem = scan->report->problem;
    size_t size = sizeof(scan->report->problem);
    if (scan->over_limit || scan->out_of_memory)
        return false;
    if (scan->found.count + more_files > SCAN_FILE_LIMIT)
        snprintf(problem, size, "left out: a playlist may hold %d files", SCAN_FILE_LIMIT);
    else if (scan->folders > SCAN_FOLDER_LIMIT)
        snprintf(problem, size, "left out: a playlist may hold %d folders", SCAN_FOLDER_LIMIT);
    else if (scan->names.count + scan->texts.count > NAME_BYTES_LIMIT)
        snprintf(problem, size, "left out: a playlist's paths and captions may take %zu MB",
                 NAME_BYTES_LIMIT >> 20);
    else
        return true;
    scan->over_limit = true;
    return false;
}

static usec_t microseconds(struct timespec time)
{
    return CLAMP_TO((usec_t)time.tv_sec, -(FOREVER / SECOND / 4), FOREVER / SECOND / 4) * SECOND +
           time.tv_nsec / 1000;
}

/* For how long a write could still leave the file's times as they are. */
static usec_t time_to_settle(const struct stat *status)
{
    usec_t tick = status->st_ctim.tv_nsec % 10000000 ? FINE_GRANULARITY : COARSE_GRANULARITY;
    usec_t age = clock_wall() - microseconds(status->st_ctim);
    return age > -tick && age < tick ? tick - MAX_OF(age, 0) : 0;
}

/*
 * A write within one tick of the file system's clock leaves the file's times unchanged. A short
 * tick is slept through. Otherwise the version is altered, so that the next scan gives a different
 * one.
 */
static uint64_t settled_version(struct scan *scan, struct stat *status)
{
    usec_t wait = time_to_settle(status);
    if (wait > 0 && wait <= FINE_GRANULARITY && scan->sleeps++ < SLEEP_LIMIT) {
        struct stat later;
        usleep(wait);
        if (stat(scan->path, &later) == 0)
            *status = later;
        wait = time_to_settle(status);
    }
    uint64_t version = file_version(status, check_file_system(scan, scan->path, status->st_dev));
    if (wait == 0)
        return version;
    scan_again(scan, wait + 500 * MSEC);
    return version ^ 2;
}

static bool path_push(struct scan *scan, size_t length, const char *name, size_t size)
{
    scan->path[length] = '\0';
    if (length + size + 2 > sizeof(scan->path)) {
        report(scan, "holds a path that is too long");
        return false;
    }
    snprintf(scan->path + length, sizeof(scan->path) - length, "/%.*s", (int)size, name);
    return true;
}

static const char *current_path(const struct scan *scan)
{
    return scan->path[0] ? scan->path : "/";
}

/* An entry of the folder that is being read. */
struct item {
    uint32_t offset; /* in the folder's text, of its d_type, which its name follows */
    uint32_t place;  /* by `order = listed` */
};

static int compare_items(const void *a, const void *b, void *text)
{
    const struct item *left = a, *right = b;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    return natural_compare((char *)text + left->offset + 1, (char *)text + right->offset + 1);
}

static void sort_items(const struct scan *scan, struct array *items, char *text)
{
    struct item *at = items->items;
    const struct slides_ini *ini = scan->folder->ini;
    for (size_t i = 0; ini && i < items->count; i++)
        at[i].place = (uint32_t)slides_ini_place(ini, text + at[i].offset + 1);
    qsort_r(at, items->count, sizeof(*at), compare_items, text);
}

/* Filters by name and d_type alone, so that an unwanted entry costs no stat(). */
static bool is_wanted(struct scan *scan, glob_state state, const struct dirent *entry)
{
    const char *name = entry->d_name;
    state = glob_step(&scan->glob, state, name);
    if (!state || name_is_ignored(name) ||
        (entry->d_type == DT_REG && (!glob_matched(&scan->glob, state) || name_is_sidecar(name))))
        return false;
    size_t length = strlen(scan->path);
    bool wanted = path_push(scan, length, name, strlen(name)) && !rules_exclude(scan);
    scan->path[length] = '\0';
    return wanted;
}

/* Returns 0 or an errno. The folder is closed again, so depth costs no descriptors. */
static int read_folder(struct scan *scan, glob_state state, struct array *items, struct array *text,
                       struct ini_names *ini_names)
{
    scan->folders++;
    inotify_watch_folder(scan, current_path(scan));
    DIR *folder = opendir(current_path(scan));
    if (!folder)
        return errno;
    size_t files = 0;
    struct dirent *entry;
    while (errno = 0, within_limits(scan, files) && (entry = readdir(folder))) {
        ini_names_offer(ini_names, entry->d_name);
        if (!is_wanted(scan, state, entry))
            continue;
        struct item item = {.offset = text->count};
        files += entry->d_type == DT_REG;
        if (array_append(scan, text, &entry->d_type, 1, 1) &&
            array_append(scan, text, entry->d_name, strlen(entry->d_name) + 1, 1))
            array_append(scan, items, &item, 1, sizeof(item));
    }
    int failure = errno;
    closedir(folder);
    return failure;
}

static void walk_folder(struct scan *scan, const struct ancestor *ancestor, glob_state state)
{
    struct array items = {0}, text = {0};
    struct ini_names ini_names = {0};
    size_t length = strlen(scan->path);
    int failure = read_folder(scan, state, &items, &text, &ini_names);
    if (failure && length <= scan->base)
        report_unreachable(scan, failure);
    else if (failure)
        report_below(scan, failure);

    struct folder_ini folder;
    folder_ini_enter(scan, &folder, length, &ini_names);
    if (items.count > 1 && within_limits(scan, 0))
        sort_items(scan, &items, text.items);
    for (size_t i = 0; i < items.count && within_limits(scan, 0); i++) {
        const char *item = (char *)text.items + ((struct item *)items.items)[i].offset;
        if (path_push(scan, length, item + 1, strlen(item + 1)))
            walk_entry(scan, ancestor, glob_step(&scan->glob, state, item + 1),
                       item[0] == DT_LNK || item[0] == DT_UNKNOWN);
    }
    scan->path[length] = '\0';
    folder_ini_leave(scan);
    free(items.items);
    free(text.items);
}

/* If the glob's next part names an existing entry, walks only that one, even if it is hidden. */
static bool walk_exact_name(struct scan *scan, glob_state state)
{
    const char *name = glob_only_part(&scan->glob, state);
    size_t length = strlen(scan->path);
    struct stat status;
    bool exists =
        name && path_push(scan, length, name, strlen(name)) && lstat(scan->path, &status) == 0;
    if (exists && !rules_exclude(scan)) {
        inotify_watch_path(scan, scan->path);
        struct folder_ini folder;
        folder_ini_enter(scan, &folder, length, NULL);
        walk_entry(scan, NULL, glob_step(&scan->glob, state, name), false);
        folder_ini_leave(scan);
    }
    scan->path[length] = '\0';
    return exists;
}

/* The first and the last page that are listed of a file; both 0 if it has no pages. */
struct pages {
    uint32_t first, last;
};

static struct pages pages_to_list(const struct scan *scan, const struct file_facts *facts)
{
    return scan->only_page ? (struct pages){scan->only_page, scan->only_page}
                           : (struct pages){facts->pages > 0, facts->pages};
}

/* The entry for one page of a file, or with page 0 for the file itself. */
static struct found with_details(struct found file, const struct file_facts *facts, uint32_t page)
{
    file.detail = (struct listing_detail){.length = MIN_OF(facts->length, SCAN_LENGTH_LIMIT),
                                          .kind = facts->kind,
                                          .page = page,
                                          .aspect = facts->aspect};
    if (page)
        file.entry.id = hash_mix(~file.entry.id, page);
    return file;
}

/* Files that are not pictures are listed too: loading one tells the user why it does not show. */
static void walk_file(struct scan *scan, struct stat *status)
{
    const char *below = scan->path + scan->base;
    /* A file that has a `slide` line to itself plays as it is. */
    bool is_named = !below[0];
    if (name_is_sidecar(basename(below)) || !within_limits(scan, 1))
        return;
    enum live_photo live = is_named ? LIVE_PHOTO_NO : live_photo_by_name(scan->path);
    if (live == LIVE_PHOTO_YES)
        return;
    uint64_t version = settled_version(scan, status);
    struct file_facts facts = facts_look_up(scan, status, version, live ? ASK_LIVE_PHOTO : 0);
    if (live && facts.live_photo)
        return;

    struct found file =
        scan_entry(scan, below, version, taken_time(scan, &facts, microseconds(status->st_mtim)));
    struct pages pages = pages_to_list(scan, &facts);
    for (uint32_t page = pages.first; page <= pages.last && within_limits(scan, 1); page++) {
        if (page && rules_exclude_page(scan, page))
            continue;
        struct found found = with_details(file, &facts, page);
        settings_assign(scan, &found);
        if (is_named)
            scan_add_page(scan, found, scan->path);
        else
            rules_add_file(scan, status, found);
    }
}

static void walk_found(struct scan *scan, const struct ancestor *ancestor, glob_state state,
                       struct stat *status)
{
    if (!S_ISDIR(status->st_mode)) {
        if (glob_matched(&scan->glob, state))
            walk_file(scan, status);
        return;
    }
    struct ancestor here = {ancestor, ancestor ? ancestor->depth + 1 : 0, status->st_dev,
                            status->st_ino};
    for (; ancestor; ancestor = ancestor->parent)
        if (ancestor->device == here.device && ancestor->inode == here.inode)
            return;
    check_file_system(scan, current_path(scan), status->st_dev);
    if (here.depth > DEPTH_LIMIT)
        report(scan, "is nested too deeply");
    else if (!walk_exact_name(scan, state))
        walk_folder(scan, &here, state);
}

static void walk_entry(struct scan *scan, const struct ancestor *ancestor, glob_state state,
                       bool maybe_link)
{
    struct stat status;
    if (maybe_link && lstat(scan->path, &status) == 0 && S_ISLNK(status.st_mode))
        inotify_watch_path(scan, scan->path);
    if (stat(scan->path, &status) == 0 || (errno == ELOOP && lstat(scan->path, &status) == 0))
        walk_found(scan, ancestor, state, &status);
    else
        report_below(scan, errno);
}

/* Appends the parts of `rest` up to the first that is a pattern and no existing name. */
static const char *take_literal_parts(struct scan *scan, const char *rest)
{
    struct stat status;
    for (rest += strspn(rest, "/"); *rest; rest += strspn(rest, "/")) {
        size_t length = strlen(scan->path), size = strcspn(rest, "/");
        if (!path_push(scan, length, rest, size))
            return NULL;
        if (strcspn(rest, "*?[") < size && lstat(scan->path, &status) < 0) {
            scan->path[length] = '\0';
            break;
        }
        rest += size;
    }
    inotify_watch_path(scan, scan->path);
    return rest;
}

/* `rest` is what follows the folder in which the glob starts. */
static void walk_glob(struct scan *scan, const char *rest)
{
    char pattern[PATH_MAX];
    struct stat status;
    snprintf(pattern, sizeof(pattern), "%s", rest);
    if (!glob_parse(&scan->glob, pattern))
        report_unreachable(scan, ENAMETOOLONG);
    else if (stat(current_path(scan), &status) < 0)
        report_unreachable(scan, errno);
    else if (!S_ISDIR(status.st_mode))
        report_unreachable(scan, ENOTDIR);
    else
        walk_found(scan, NULL, glob_start(&scan->glob), &status);
    scan->glob = (struct glob){0};
}

static bool parent_exists(struct scan *scan)
{
    char *slash = strrchr(scan->path, '/');
    if (!slash)
        return false;
    *slash = '\0';
    bool exists = access(current_path(scan), F_OK) == 0;
    *slash = '/';
    return exists;
}

/* A file with a `slide` line to itself has the settings of its own folder. */
static void walk_named_file(struct scan *scan, struct stat *status)
{
    struct folder_ini folder;
    folder_ini_enter(scan, &folder, basename(scan->path) - scan->path - 1, NULL);
    walk_file(scan, status);
    folder_ini_leave(scan);
}

void walk_source(struct scan *scan, const char *path, bool was_file)
{
    size_t before = scan->found.count;
    scan->path[0] = '\0';
    scan->base = PATH_MAX;
    const char *rest = take_literal_parts(scan, path);
    scan->base = strlen(scan->path);
    struct stat status;
    if (!rest) {
        scan->unreachable |= source_bit(scan->source);
    } else if (rest[0]) {
        walk_glob(scan, rest);
        /* Brackets alone are more likely part of a name that is gone than a pattern. */
        if (scan->found.count == before && !strpbrk(rest, "*?"))
            report_unreachable(scan, ENOENT);
    } else if (stat(current_path(scan), &status) == 0) {
        scan->report->is_file = !S_ISDIR(status.st_mode);
        if (scan->report->is_file)
            walk_named_file(scan, &status);
        else
            walk_found(scan, NULL, glob_start(&scan->glob), &status);
    } else {
        /* A file that was deleted from its folder must leave the screen; a lost drive must not. */
        int cause = errno;
        scan->report->is_file = was_file;
        if (cause == ENOENT && was_file && parent_exists(scan))
            report(scan, strerror(cause));
        else
            report_unreachable(scan, cause);
    }
}

/* Lists a scene whose image is at `scan.path`: once, or for each page if that is a whole PDF. */
static void walk_scene_image(struct scan *scan, const char *name, struct stat *status)
{
    uint64_t version = settled_version(scan, status);
    struct file_facts facts = facts_look_up(scan, status, version, 0);
    struct found scene =
        scan_entry(scan, name, version, taken_time(scan, &facts, microseconds(status->st_mtim)));
    if (scan->only_page || !facts.pages) {
        scan_add(scan, with_details(scene, &facts, 0), name);
        return;
    }
    scan->base = strlen(scan->path);
    for (uint32_t page = 1; page <= facts.pages && within_limits(scan, 1); page++)
        if (!rules_exclude_page(scan, page))
            scan_add_page(scan, with_details(scene, &facts, page), name);
}

void walk_scene(struct scan *scan, const char *name, const char *image, bool was_file)
{
    struct stat status;
    if (!image) {
        scan_add(scan, scan_entry(scan, name, 0, 0), name);
        return;
    }
    snprintf(scan->path, sizeof(scan->path), "%s", image);
    scan->base = PATH_MAX;
    inotify_watch_path(scan, image);
    if (stat(image, &status) == 0) {
        scan->report->is_file = true;
        walk_scene_image(scan, name, &status);
        return;
    }
    int cause = errno;
    report(scan, strerror(cause));
    scan_again(scan, SLOW_RESCAN);
    scan->report->is_file = was_file;
    /* A scene whose image was deleted leaves the listing, as a deleted slide does. */
    if (cause != ENOENT || !was_file || !parent_exists(scan))
        scan_add(scan, scan_entry(scan, name, hash_mix(0, cause), 0), name);
}
