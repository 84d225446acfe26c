#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "config/slides_ini.h"
#include "edit/atomic_file.h"
#include "scan/natural.h"
#include "scan/slide_names.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void folders_lock(void)
{
    pthread_mutex_lock(&lock);
}

void folders_unlock(void)
{
    malloc_trim(0); /* a large slides.ini leaves megabytes of small blocks behind */
    pthread_mutex_unlock(&lock);
}

/* Finds out what an entry is. False if the daemon would pass over it. */
static bool classify(int folder, const struct dirent *found, struct folder_entry *entry)
{
    const char *name = found->d_name;
    struct stat status;
    if (name_is_ignored(name))
        return false;
    entry->is_folder = found->d_type == DT_DIR;
    if (found->d_type == DT_LNK || found->d_type == DT_UNKNOWN) {
        if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            return false;
        entry->is_link = S_ISLNK(status.st_mode);
        if (entry->is_link && fstatat(folder, name, &status, 0) < 0 && errno == ENOENT)
            return false;
        entry->is_folder = S_ISDIR(status.st_mode);
    }
    return entry->is_folder || !name_is_sidecar(name);
}

/* `*used` counts the bytes of the names. */
static int add_entry(struct folder *folder, size_t *used, const struct dirent *found)
{
    const char *name = found->d_name;
    atomic_file_remove_if_stale(folder->fd, name);
    if (slides_ini_name(name) == SLIDES_INI_YES && slides_ini_name_wins(name, folder->ini_name))
        snprintf(folder->ini_name, sizeof(folder->ini_name), "%.15s", name);
    struct folder_entry entry = {.name = (uint32_t)*used};
    if (!classify(folder->fd, found, &entry))
        return 0;
    size_t size = strlen(name) + 1;
    if (folder->count == FOLDER_ENTRY_LIMIT || *used + size > FOLDER_NAME_BYTE_LIMIT)
        return E2BIG;
    struct folder_entry *entries = array_extend(folder->entries, folder->count, sizeof(entry));
    if (!entries)
        return ENOMEM;
    folder->entries = entries;
    entries[folder->count++] = entry;
    memcpy(folder->names + *used, name, size);
    *used += size;
    return 0;
}

static int read_entries(struct folder *folder)
{
    size_t used = 0;
    int fd = fcntl(folder->fd, F_DUPFD_CLOEXEC, 0);
    DIR *stream = fd >= 0 ? fdopendir(fd) : NULL;
    int cause = stream ? 0 : errno;
    while (stream && !cause) {
        errno = 0;
        const struct dirent *found = readdir(stream);
        cause = found ? add_entry(folder, &used, found) : errno;
        if (!found)
            break;
    }
    if (stream)
        closedir(stream);
    else if (fd >= 0)
        close(fd);
    return cause;
}

static int compare_entries(const void *a, const void *b, void *names)
{
    return natural_compare((char *)names + ((const struct folder_entry *)a)->name,
                           (char *)names + ((const struct folder_entry *)b)->name);
}

int folder_read(struct folder *folder, const char *path)
{
    *folder = (struct folder){.fd = slide_path_open_folder(paths.slides, path, false)};
    if (folder->fd < 0)
        return errno;
    snprintf(folder->path, sizeof(folder->path), "%s", path);
    /* Only the pages that get names take memory. A buffer that grows would be copied. */
    if (!(folder->names = malloc(FOLDER_NAME_BYTE_LIMIT)))
        return ENOMEM;
    int cause = read_entries(folder);
    if (!cause && folder->count > 1)
        qsort_r(folder->entries, folder->count, sizeof(*folder->entries), compare_entries,
                folder->names);
    if (!*folder->ini_name)
        snprintf(folder->ini_name, sizeof(folder->ini_name), SLIDES_INI);
    return cause;
}

bool folder_open(struct http_request *request, struct folder *folder, const char *path)
{
    int cause = folder_read(folder, path);
    if (cause == E2BIG)
        return http_fail(request, MHD_HTTP_CONFLICT,
                         "lumad-web can handle %d files in one folder, with %zu MiB of names",
                         FOLDER_ENTRY_LIMIT, FOLDER_NAME_BYTE_LIMIT >> 20);
    return !cause || fail_on(request, path, cause);
}

void folder_close(struct folder *folder)
{
    if (folder->fd >= 0)
        close(folder->fd);
    free(folder->entries);
    free(folder->names);
    *folder = (struct folder){.fd = -1};
}

size_t folder_find(const struct folder *folder, const char *name)
{
    for (size_t low = 0, high = folder->count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = natural_compare(name, folder_name(folder, middle));
        if (order == 0)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NO_ENTRY;
}

size_t folder_find_alike(const struct folder *folder, const char *name)
{
    size_t found = folder_find(folder, name);
    char wanted[SLIDES_FOLDED_SIZE], folded[SLIDES_FOLDED_SIZE];
    slides_fold_name(wanted, name);
    for (size_t i = 0; found == NO_ENTRY && i < folder->count; i++) {
        slides_fold_name(folded, folder_name(folder, i));
        if (strcmp(folded, wanted) == 0)
            found = i;
    }
    return found;
}

struct stat folder_status(const struct folder *folder, size_t entry)
{
    struct stat status;
    if (fstatat(folder->fd, folder_name(folder, entry), &status, AT_SYMLINK_NOFOLLOW) < 0)
        status = (struct stat){0};
    return status;
}

size_t folder_file_count(const struct folder *folder)
{
    size_t count = 0;
    for (size_t i = 0; i < folder->count; i++)
        count += !folder->entries[i].is_folder;
    return count;
}

bool folder_walk(const struct folder *folder,
                 bool (*visit)(void *data, const struct folder *folder), void *data)
{
    bool go_on = visit(data, folder);
    for (size_t i = 0; go_on && i < folder->count; i++) {
        char path[SLIDE_PATH_LIMIT];
        if (!folder->entries[i].is_folder ||
            !slide_path_join(path, folder->path, folder_name(folder, i)))
            continue;
        struct folder below;
        go_on = folder_read(&below, path) != 0 || folder_walk(&below, visit, data);
        folder_close(&below);
    }
    return go_on;
}

bool folder_has(const struct folder *folder, const char *name)
{
    struct stat status;
    return fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ||
           folder_find_alike(folder, name) != NO_ENTRY;
}

bool folder_free_name(struct http_request *request, const struct folder *folder, const char *wanted,
                      char name[NAME_MAX + 1], char path[SLIDE_PATH_LIMIT])
{
    snprintf(name, NAME_MAX + 1, "%s", wanted);
    for (int number = 2; folder_has(folder, name); number++)
        if (number == NUMBER_LIMIT || !number_name(name, wanted, number))
            return fail_on(request, wanted, EEXIST);
    return slide_path_join(path, folder->path, name) || fail_on(request, wanted, ENAMETOOLONG);
}
