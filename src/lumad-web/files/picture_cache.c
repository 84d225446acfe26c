#include "picture_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../paths.h"
#include "config/document.h"
#include "edit/atomic_file.h"
#include "request.h"

#define PREFIX "picture-"
#define REFUSAL ".refused"
#define NAME_SIZE 36
#define BLOCK_SIZE 4096

/* The cause may pass without a change to the file, as with a lack of memory. */
#define REFUSAL_SECONDS 300

/* What the files take, or -1 until they have been counted. lumafx's turn guards it. */
static int64_t cached_bytes = -1;

struct cached_file {
    int64_t time, bytes;
    char name[NAME_SIZE];
};

static void path_of(char path[PATH_MAX], uint64_t key, const char *ending)
{
    snprintf(path, PATH_MAX, "%s/" PREFIX "%016" PRIx64 "%s", paths.cache, key, ending);
}

struct version_query picture_cache_query(uint64_t key)
{
    struct version_query query;
    snprintf(query.text, sizeof(query.text), "?v=%016" PRIx64, key);
    return query;
}

static int64_t bytes_of(const struct stat *status)
{
    return (status->st_size / BLOCK_SIZE + 1) * BLOCK_SIZE;
}

static int compare_ages(const void *left, const void *right)
{
    const struct cached_file *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* Counts the files. If they are too many, the oldest go, until a quarter of the limit is free. */
static void trim(void)
{
    DIR *folder = opendir(paths.cache);
    if (!folder)
        return;
    struct cached_file *files = NULL, *more;
    size_t count = 0;
    struct stat status;
    cached_bytes = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0 ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) < 0 ||
            !(more = array_extend(files, count, sizeof(*files))))
            continue;
        files = more;
        files[count] = (struct cached_file){status.st_mtime, bytes_of(&status), ""};
        snprintf(files[count].name, NAME_SIZE, "%.35s", entry->d_name);
        cached_bytes += files[count++].bytes;
    }
    if (count && cached_bytes > PICTURE_CACHE_LIMIT) {
        qsort(files, count, sizeof(*files), compare_ages);
        for (size_t i = 0; i < count && cached_bytes > PICTURE_CACHE_LIMIT / 4 * 3; i++) {
            unlinkat(dirfd(folder), files[i].name, 0);
            cached_bytes -= files[i].bytes;
        }
    }
    free(files);
    closedir(folder);
}

static void note_stored(const char *path)
{
    struct stat status;
    if (cached_bytes >= 0 && stat(path, &status) == 0)
        cached_bytes += bytes_of(&status);
    if (cached_bytes < 0 || cached_bytes > PICTURE_CACHE_LIMIT)
        trim();
}

static bool read_refusal(uint64_t key, struct error *refusal, bool only_recent)
{
    char path[PATH_MAX];
    path_of(path, key, REFUSAL);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    struct stat status;
    bool found = fgets(refusal->text, sizeof(refusal->text), file) &&
                 fstat(fileno(file), &status) == 0 &&
                 (!only_recent || llabs((long long)time(NULL) - status.st_mtime) < REFUSAL_SECONDS);
    fclose(file);
    return found;
}

bool picture_cache_refusal(uint64_t key, struct error *refusal)
{
    return read_refusal(key, refusal, false);
}

static void reply_with_picture(struct http_request *request, uint64_t key, const char *ending,
                               int fd)
{
    const char *version = http_query(request, "v");
    http_reply_file(request,
                    strcmp(ending, ".jpg") == 0   ? "image/jpeg"
                    : strcmp(ending, ".png") == 0 ? "image/png"
                                                  : "image/webp",
                    fd);
    if (version && strtoull(version, NULL, 16) == key)
        http_add_header(request, MHD_HTTP_HEADER_CACHE_CONTROL,
                        "private, max-age=31536000, immutable");
}

static bool reply_if_cached(struct http_request *request, uint64_t key, const char *ending)
{
    char path[PATH_MAX];
    path_of(path, key, ending);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct error refusal;
    if (fd >= 0)
        reply_with_picture(request, key, ending, fd);
    else if (read_refusal(key, &refusal, true))
        http_fail(request, MHD_HTTP_UNPROCESSABLE_CONTENT, "%s", refusal.text);
    else
        return false;
    return true;
}

static void draw(struct http_request *request, uint64_t key, struct lumafx_run *run)
{
    char output[PATH_MAX], path[PATH_MAX];
    path_of(path, key, REFUSAL);
    if (!lumafx_run(request, run, output)) {
        const char *refusal = run->refusal.text;
        if (*refusal && atomic_write(path, refusal, strlen(refusal), 0600) == 0)
            note_stored(path);
        return;
    }
    unlink(path);
    path_of(path, key, run->ending);
    int fd = open(output, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fail_on(request, output, errno);
        return;
    }
    if (fsync(fd) == 0 && rename(output, path) == 0)
        note_stored(path);
    else
        unlink(output);
    reply_with_picture(request, key, run->ending, fd);
}

void picture_cache_reply(struct http_request *request, uint64_t key, struct lumafx_run *run)
{
    if (reply_if_cached(request, key, run->ending) || !lumafx_take_turn(request))
        return;
    /* Another request may have drawn it while this one waited. */
    if (!reply_if_cached(request, key, run->ending))
        draw(request, key, run);
    lumafx_end_turn();
}
