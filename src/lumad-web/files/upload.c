/* PUT of a slide, a mask or a logo. The body goes to the disk as it comes, and has no name until
 * whole. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "asset_check.h"
#include "bin.h"
#include "disk_space.h"
#include "edit/atomic_file.h"
#include "folder.h"
#include "handlers.h"
#include "show.h"

#define FILE_MODE 0664

/*
 * Data is sent on to the drive in pieces of this size, and dropped from the page cache. Else a
 * large upload would push the daemon's files out of memory, and end in one long fsync().
 */
#define WRITEBACK_STEP ((int64_t)4 << 20)

struct upload {
    char path[SLIDE_PATH_LIMIT];
    bool replace, rename;
    asset_check *check; /* or NULL */

    int folder; /* the nearest that exists on the way to the file; the rest are made at the end */
    char folder_path[SLIDE_PATH_LIMIT];
    struct atomic_file file;
    int64_t size, claimed, written_back;
};

/* Opens `folder`. `*whole` tells whether that is the file's own. */
static bool open_nearest_folder(struct http_request *request, struct upload *upload, bool *whole)
{
    char *path = upload->folder_path;
    slide_path_split(upload->path, path);
    for (*whole = true; (upload->folder = slide_path_open_folder(paths.slides, path, false)) < 0;
         *whole = false) {
        if (errno != ENOENT || !*path)
            return fail_on(request, path, errno);
        if (!upload->check && !check_path(request, path, PATH_FOLDER | PATH_NEW))
            return false;
        char *slash = strrchr(path, '/');
        *(slash ? slash : path) = '\0';
    }
    return true;
}

/* A name that differs from one on the drive only in letter case, or in how it is stored, means
 * that. */
static void take_existing_names(char path[SLIDE_PATH_LIMIT])
{
    char typed[SLIDE_PATH_LIMIT], found[SLIDE_PATH_LIMIT] = "", next[SLIDE_PATH_LIMIT];
    char *rest = memcpy(typed, path, sizeof(typed));
    bool fits = true;
    folders_lock();
    for (const char *name; fits && (name = strsep(&rest, "/"));) {
        struct folder folder;
        size_t entry =
            folder_read(&folder, found) == 0 ? folder_find_alike(&folder, name) : NO_ENTRY;
        fits = slide_path_join(next, found, entry == NO_ENTRY ? name : folder_name(&folder, entry));
        memcpy(found, next, sizeof(found));
        folder_close(&folder);
    }
    folders_unlock();
    if (fits)
        memcpy(path, found, sizeof(found));
}

/* Refuses what can be refused before the body has come. `size` is -1 if it is not known. */
static bool check_upload(struct http_request *request, struct upload *upload, int64_t size)
{
    bool whole;
    if (upload->replace && upload->rename)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "ask for `replace` or `rename`, not both");
    take_existing_names(upload->path);
    if (!open_nearest_folder(request, upload, &whole))
        return false;
    struct stat status;
    if (whole && !upload->rename &&
        fstatat(upload->folder, basename(upload->path), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        (!upload->replace || S_ISDIR(status.st_mode)))
        return fail_on(request, upload->path, upload->replace ? EISDIR : EEXIST);
    int cause =
        faccessat(upload->folder, ".", W_OK, 0) == 0
            ? disk_check_format(upload->folder, upload->path + strlen(upload->folder_path), size)
            : errno;
    folders_lock();
    bin_trim(NULL);
    if (!cause && size > disk_space_for_uploads(upload->folder)) {
        /* Reading the folder removes what a power cut has left of earlier uploads. */
        struct folder folder;
        folder_read(&folder, upload->folder_path);
        folder_close(&folder);
        cause = size > disk_space_for_uploads(upload->folder) ? ENOSPC : 0;
    }
    folders_unlock();
    return !cause || fail_on(request, upload->path, cause);
}

static void upload_finish(struct upload *upload)
{
    atomic_file_finish(&upload->file);
    if (upload->folder >= 0)
        close(upload->folder);
}

/* Refuses a body that is only a part of the file, or has the file wrapped up in it. */
static bool check_is_whole_file(struct http_request *request)
{
    const char *type = http_header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
    const char *encoding = http_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING);
    if (http_header(request, MHD_HTTP_HEADER_CONTENT_RANGE))
        return http_fail(request, MHD_HTTP_BAD_REQUEST,
                         "an upload cannot be resumed; send the whole file");
    if ((type && strcasestr(type, "multipart/") == type) ||
        (encoding && strcasecmp(encoding, "identity") != 0))
        return http_fail(request, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                         "the body has to be the file as it is, in no form and with no "
                         "Content-Encoding, as from curl -T FILE");
    return true;
}

/* A mask or a logo has a `hidden_folder` and a `check`. */
static void begin(struct http_request *request, const char *hidden_folder, asset_check *check)
{
    struct upload *upload = request->state = malloc(sizeof(*upload));
    if (!upload) {
        fail_on(request, request->path, ENOMEM);
        return;
    }
    *upload = (struct upload){.check = check, .folder = -1, .file.fd = -1};
    bool good = check ? check_asset_name(request, hidden_folder, request->path, upload->path)
                      : check_path(request, request->path, PATH_NEW) &&
                            slide_path_join(upload->path, "", request->path);
    if (!good || !check_is_whole_file(request) ||
        !query_flag(request, "replace", &upload->replace) ||
        !query_flag(request, "rename", &upload->rename) ||
        !check_upload(request, upload, request->length))
        return;
    int cause = atomic_file_open(&upload->file, upload->folder, FILE_MODE);
    if (cause)
        fail_on(request, upload->path, cause);
}

static void begin_slide(struct http_request *request)
{
    begin(request, NULL, NULL);
}

static void begin_mask(struct http_request *request)
{
    begin(request, MASKS_FOLDER, check_mask);
}

static void begin_logo(struct http_request *request)
{
    begin(request, LOGOS_FOLDER, check_logo);
}

/* Starts to write the last piece, and waits for those before it. Returns 0 or an errno value. */
static int write_back(struct upload *upload)
{
    int fd = upload->file.fd;
    int64_t done = upload->written_back;
    upload->written_back = upload->size;
    sync_file_range(fd, done, 0, SYNC_FILE_RANGE_WRITE);
    if (done == 0)
        return 0;
    /* A failed write is reported once: here, and then no more by fsync(). */
    if (sync_file_range(fd, 0, done, SYNC_FILE_RANGE_WAIT_BEFORE) < 0 && errno != ENOSYS)
        return errno;
    posix_fadvise(fd, 0, done, POSIX_FADV_DONTNEED);
    return 0;
}

static void write_piece(struct http_request *request, const void *bytes, size_t size)
{
    struct upload *upload = request->state;
    if (upload->claimed < (int64_t)size)
        upload->claimed = disk_space_claim(upload->folder, (int64_t)size);
    int cause = upload->claimed < 0 ? ENOSPC : atomic_file_append(&upload->file, bytes, size);
    upload->claimed -= (int64_t)size;
    upload->size += (int64_t)size;
    if (!cause && upload->size - upload->written_back >= WRITEBACK_STEP)
        cause = write_back(upload);
    if (cause)
        fail_on(request, upload->path, cause);
}

static void finish(struct http_request *request)
{
    if (request->state)
        upload_finish(request->state);
    free(request->state);
    request->state = NULL;
}

const struct body_sink slide_sink = {begin_slide, write_piece, finish};
const struct body_sink mask_sink = {begin_mask, write_piece, finish};
const struct body_sink logo_sink = {begin_logo, write_piece, finish};

/* Gives the file its name or, with `rename`, the first free one. Returns 0 or an errno value. */
static int commit(struct upload *upload, bool *replaced)
{
    char parent[SLIDE_PATH_LIMIT], name[NAME_MAX + 1], wanted[NAME_MAX + 1];
    snprintf(wanted, sizeof(wanted), "%s", slide_path_split(upload->path, parent));
    int folder = slide_path_open_folder(paths.slides, parent, true);
    if (folder < 0)
        return errno;
    int cause = atomic_file_commit(&upload->file, folder, wanted, false);
    *replaced = cause == EEXIST && upload->replace;
    if (*replaced)
        cause = atomic_file_commit(&upload->file, folder, wanted, true);
    for (int number = 2; cause == EEXIST && upload->rename && number < NUMBER_LIMIT; number++)
        cause = number_name(name, wanted, number) && slide_path_join(upload->path, parent, name)
                    ? atomic_file_commit(&upload->file, folder, name, false)
                    : ENAMETOOLONG;
    close(folder);
    return cause;
}

static bool check_content(struct http_request *request, struct upload *upload)
{
    if (upload->size == 0)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: the file is empty", upload->path);
    if (!upload->check)
        return true;
    int cause = atomic_file_expose(&upload->file);
    if (cause)
        return fail_on(request, upload->path, cause);
    char absolute[PATH_MAX + SLIDE_PATH_LIMIT];
    snprintf(absolute, sizeof(absolute), "%s/%s%s%s", paths.slides, upload->folder_path,
             *upload->folder_path ? "/" : "", upload->file.temporary);
    return upload->check(request, basename(upload->path), absolute);
}

void upload_put(struct http_request *request)
{
    struct upload *upload = request->state;
    if (!check_content(request, upload))
        return;
    bool replaced = false;
    int cause = fsync(upload->file.fd) == 0 ? 0 : errno;
    /* With the lock, its folder cannot go into the bin just as the file arrives. */
    folders_lock();
    if (!cause)
        cause = commit(upload, &replaced);
    folders_unlock();
    if (replaced && !cause)
        show_follow(request, upload->path, SHOW_CHANGED);
    if (cause)
        fail_on(request, upload->path, cause);
    else
        reply_with_file(request, replaced ? MHD_HTTP_OK : MHD_HTTP_CREATED, upload->path,
                        upload->size);
}

void files_check(struct http_request *request)
{
    const char *path = body_text(request, "path");
    double size = json_number_value(json_object_get(request->json, "size"));
    struct upload upload = {.replace = body_flag(request, "replace"),
                            .rename = body_flag(request, "rename"),
                            .folder = -1,
                            .file.fd = -1};
    if (check_path(request, path, PATH_NEW) && slide_path_join(upload.path, "", path) &&
        check_upload(request, &upload, (int64_t)CLAMP_TO(size, 0, 1e18)))
        http_reply_ok(request, NULL);
    upload_finish(&upload);
}
