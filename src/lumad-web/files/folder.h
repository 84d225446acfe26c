/* The files and subfolders in one folder that the daemon would look at. */
#pragma once

#include <sys/stat.h>

#include "request.h"

#define FOLDER_ENTRY_LIMIT 100000
#define FOLDER_NAME_BYTE_LIMIT ((size_t)4 << 20)

/*
 * Whoever reads a folder or changes one holds this lock. So two requests cannot undo each other's
 * edits, and only one large folder is in memory.
 */
void folders_lock(void);
void folders_unlock(void);

struct folder_entry {
    uint32_t name;  /* offset into the folder's `names` */
    bool is_folder; /* also for a link to one */
    bool is_link;
};

struct folder {
    char path[SLIDE_PATH_LIMIT];
    int fd;
    struct folder_entry *entries; /* by natural_compare() */
    size_t count;
    char *names;
    char ini_name[16]; /* of its slides.ini, in that file's letter case */
};

#define NO_ENTRY SIZE_MAX

/*
 * Returns 0 or an errno value, which is E2BIG past the limits. Close it either way. It also removes
 * what uploads left behind in a power cut.
 */
int folder_read(struct folder *folder, const char *path);

/* The same for a handler. */
bool folder_open(struct http_request *request, struct folder *folder, const char *path);
void folder_close(struct folder *folder);

static inline const char *folder_name(const struct folder *folder, size_t entry)
{
    return folder->names + folder->entries[entry].name;
}

/* The entry of exactly that name, or NO_ENTRY. */
size_t folder_find(const struct folder *folder, const char *name);

/* That entry, else one whose name slides.ini would take for the same; or NO_ENTRY. */
size_t folder_find_alike(const struct folder *folder, const char *name);

/* Follows no link. Zeroed if the entry has gone. */
struct stat folder_status(const struct folder *folder, size_t entry);

/* The number of entries that are no folders. */
size_t folder_file_count(const struct folder *folder);

/* Visits a folder and then each below it that can be read, for as long as `visit` returns true. */
bool folder_walk(const struct folder *folder,
                 bool (*visit)(void *data, const struct folder *folder), void *data);

/* Whether anything has that name, or one that counts as the same. */
bool folder_has(const struct folder *folder, const char *name);

/* Finds the first free one of `wanted` and its numbered names, and gives its path too. */
bool folder_free_name(struct http_request *request, const struct folder *folder, const char *wanted,
                      char name[NAME_MAX + 1], char path[SLIDE_PATH_LIMIT]);
