/* A playlist's rules for the files in its folders: `exclude`, and the scenes that show them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spec/page.h"
#include "state.h"

struct exclude {
    struct glob glob;
    bool by_name;  /* it has no folder in it, so it applies at any depth */
    bool absolute; /* it may spell out the whole path */
    bool of_pages; /* it ends in a page, as in menu.pdf#page=[2-4] */
    char pattern[];
};

struct scene_image {
    const char *scene, *path, *file_name;
    uint32_t number; /* 1 + its index among the rules' images */
    uint32_t page;   /* the one that it shows, or 0 for the whole file */
};

/* NULL when out of memory. One that cannot be used has a glob with no parts. */
static struct exclude *exclude_create(const char *pattern)
{
    size_t size = strlen(pattern) + 1;
    struct exclude *exclude = malloc(sizeof(*exclude) + size);
    if (!exclude)
        return NULL;
    memcpy(exclude->pattern, pattern, size);
    if (!glob_parse(&exclude->glob, exclude->pattern))
        exclude->glob.count = 0;
    exclude->of_pages = strcasestr(pattern, PAGE_MARK);
    exclude->absolute = pattern[0] == '/';
    exclude->by_name = exclude->glob.count == 1 && exclude->glob.parts[0] == exclude->pattern;
    return exclude;
}

static bool exclude_matches(const struct exclude *exclude, const char *path, size_t base)
{
    const char *below = exclude->by_name ? basename(path) : path + base;
    return glob_matches_path(&exclude->glob, below) ||
           (exclude->absolute && glob_matches_path(&exclude->glob, path));
}

bool path_is_excluded(const char *pattern, const char *path, size_t base)
{
    struct exclude *exclude = exclude_create(pattern);
    char part[PATH_MAX];
    snprintf(part, sizeof(part), "%s", path);
    bool excluded = false;
    for (char *slash; exclude && exclude->glob.count && !excluded && strlen(part) > base &&
                      (slash = strrchr(part, '/'));
         *slash = '\0')
        excluded = exclude_matches(exclude, part, base);
    free(exclude);
    return excluded;
}

static void add_exclude(struct scan *scan, const char *pattern)
{
    struct exclude *exclude = exclude_create(pattern);
    if (!exclude)
        scan->out_of_memory = true;
    else if (!exclude->glob.count ||
             !array_append(scan, &scan->excludes, &exclude, 1, sizeof(struct exclude *)))
        free(exclude);
}

static void add_image(struct scan *scan, const char *scene, const char *name, uint32_t number)
{
    size_t length;
    int page = page_from_name(name, &length);
    char *path = strndup(name, length);
    if (!path) {
        scan->out_of_memory = true;
        return;
    }
    struct scene_image image = {scene, path, basename(path), number, page};
    if (!array_append(scan, &scan->images, &image, 1, sizeof(image)))
        free(path);
}

static int compare_images(const void *a, const void *b)
{
    const struct scene_image *left = a, *right = b;
    int order = strcasecmp(left->file_name, right->file_name);
    return order ? order : (left->number > right->number) - (left->number < right->number);
}

void rules_load(struct scan *scan, const struct scan_query *query, const struct scan_line *lines)
{
    const char *strings = (const char *)lines;
    const struct scan_line *line = lines + query->sources;
    for (uint32_t i = 0; i < query->images; i++, line++)
        add_image(scan, line->scene ? strings + line->scene : NULL, strings + line->path, i + 1);
    if (scan->images.count > 1)
        qsort(scan->images.items, scan->images.count, sizeof(struct scene_image), compare_images);
    for (uint32_t i = 0; i < query->excludes; i++, line++)
        add_exclude(scan, strings + line->path);
}

static bool any_excludes(const struct scan *scan, bool of_pages)
{
    struct exclude *const *excludes = scan->excludes.items;
    for (size_t i = 0; i < scan->excludes.count; i++) {
        if ((!of_pages || excludes[i]->of_pages) &&
            exclude_matches(excludes[i], scan->path, scan->base))
            return true;
    }
    return false;
}

bool rules_exclude(const struct scan *scan)
{
    return any_excludes(scan, false);
}

bool rules_exclude_page(struct scan *scan, uint32_t page)
{
    size_t length = strlen(scan->path);
    snprintf(scan->path + length, sizeof(scan->path) - length, PAGE_MARK "%u", page);
    bool excluded = any_excludes(scan, true);
    scan->path[length] = '\0';
    return excluded;
}

/* The index of the first image whose file name does not sort before `name`. */
static size_t first_named(const struct scan *scan, const char *name)
{
    const struct scene_image *images = scan->images.items;
    size_t low = 0, high = scan->images.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcasecmp(images[middle].file_name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The two paths may lead to one file through different links. */
static bool is_same_file(const char *image, const char *path, const struct stat *status)
{
    struct stat other;
    return strcmp(image, path) == 0 ||
           (stat(image, &other) == 0 && other.st_dev == status->st_dev &&
            other.st_ino == status->st_ino);
}

/*
 * Only images of the file's name are looked at. The others may lie on a drive that hangs, which
 * must not hold up a playlist that has nothing to do with them.
 */
void rules_add_file(struct scan *scan, const struct stat *status, struct found file)
{
    const struct scene_image *images = scan->images.items;
    const char *name = basename(scan->path);
    size_t found = scan->found.count, names = scan->names.count;
    struct found stand_in = file;
    for (size_t i = first_named(scan, name);
         i < scan->images.count && strcasecmp(images[i].file_name, name) == 0; i++) {
        if ((images[i].page && images[i].page != file.detail.page) ||
            !is_same_file(images[i].path, scan->path, status))
            continue;
        if (!images[i].scene) {
            scan->found.count = found;
            scan->names.count = names;
            return;
        }
        stand_in.entry.stand_in = images[i].number;
        if (images[i].page)
            scan_add(scan, stand_in, images[i].scene);
        else
            scan_add_page(scan, stand_in, images[i].scene);
        stand_in.entry.id = hash_mix(file.entry.id, ++stand_in.entry.rank);
    }
    if (scan->found.count == found)
        scan_add_page(scan, file, scan->path);
}
