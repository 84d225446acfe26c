#include "store/file_child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/snapshot.h"
#include "store/file_job.h"
#include "util/descriptor.h"

/* Replaces the job's output with the cause of its failure. */
static enum file_result fail(const char *cause)
{
    if (ftruncate(STDOUT_FILENO, 0) == 0 && lseek(STDOUT_FILENO, 0, SEEK_SET) == 0)
        dprintf(STDOUT_FILENO, "%s", cause);
    return FILE_FAILED;
}

/* FILE_DONE, or a failure with errno as its cause. */
static enum file_result result_of(bool ok)
{
    return ok ? FILE_DONE : fail(strerror(errno));
}

/* Copies a whole file. It leaves the offset of `from` alone, since a loader may share that. */
static bool copy_all(int to, int from)
{
    off_t offset = 0;
    ssize_t sent;
    while ((sent = sendfile(to, from, &offset, 1 << 20)) > 0)
        continue;
    return sent == 0;
}

/* Opens the folder that holds `path`, or returns -1. */
static int open_folder_of(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%.*s", (int)(basename(path) - path), path);
    return open(folder, O_RDONLY | O_DIRECTORY);
}

/*
 * Opens and locks the folder that holds `path`. A write that has begun outlives a daemon that is
 * killed, and the lock makes the next daemon's jobs wait for it.
 */
static int lock_folder_of(const char *path)
{
    int folder = open_folder_of(path);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    return folder;
}

/* Does FILE_READ_STATE. */
static enum file_result read_state(const char *path)
{
    struct stat status;
    if (lock_folder_of(path) < 0)
        return fail(strerror(errno));
    if (stat(path, &status) < 0)
        return errno == ENOENT ? FILE_ABSENT : fail(strerror(errno));
    /* A FIFO counts as empty, which is damaged, and is replaced. A device must never be. */
    if (!S_ISREG(status.st_mode))
        return S_ISFIFO(status.st_mode) ? FILE_DONE : fail("not a regular file");
    int fd = open(path, O_RDONLY);
    return result_of(fd >= 0 && copy_all(STDOUT_FILENO, fd));
}

/* Creates a file with the content of `from`, and syncs it. A failure leaves no file. */
static bool create_from(const char *path, int from)
{
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0640);
    if (fd >= 0 && copy_all(fd, from) && fsync(fd) == 0 && close(fd) == 0)
        return true;
    int cause = errno;
    unlink(path);
    errno = cause;
    return false;
}

/* Deletes the state's pictures, but for those in `kept`, which has a slash around each name. */
static void delete_pictures(int folder, const char *state_name, const char *kept)
{
    char prefix[PATH_MAX], name[NAME_MAX + 3];
    size_t length = snprintf(prefix, sizeof(prefix), "%s" PICTURE_INFIX, state_name);
    DIR *entries = fdopendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (strncmp(entry->d_name, prefix, length) != 0)
            continue;
        snprintf(name, sizeof(name), "/%s/", entry->d_name + length);
        if (!strstr(kept, name))
            unlinkat(dirfd(entries), entry->d_name, 0);
    }
    if (entries)
        closedir(entries);
}

/*
 * Does FILE_WRITE_STATE, by a rename. After a power cut the file is the old one or the new one, and
 * the pictures of either are there.
 */
static enum file_result write_state(const char *path, const char *kept, pid_t parent)
{
    char temporary[PATH_MAX + 8];
    snprintf(temporary, sizeof(temporary), "%s.new", path);
    int folder = lock_folder_of(path);
    /* The next daemon may have read the old state already, and needs that one's pictures. */
    if (getppid() != parent)
        return fail("the daemon has gone");
    if (folder < 0 || !create_from(temporary, STDIN_FILENO) || rename(temporary, path) < 0)
        return fail(strerror(errno));
    fsync(folder);
    delete_pictures(folder, basename(path), kept ? kept : "");
    return FILE_DONE;
}

/* Does FILE_WRITE_CACHE. A device, such as /dev/null, must never be replaced. */
static enum file_result write_cache(const char *path, pid_t parent)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail("not a regular file");
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0700) < 0 && errno != EEXIST)
            return fail(strerror(errno));
    }
    return write_state(path, NULL, parent);
}

/* Does FILE_COPY. */
static enum file_result copy(const char *path, const char *source)
{
    int from = source ? open(source, O_RDONLY) : descriptor_unwrap(FILE_CHILD_FD);
    struct stat status;
    if (from < 0 || fstat(from, &status) < 0)
        return fail(strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail("the picture is not a regular file");
    if (!create_from(path, from))
        return fail(strerror(errno));
    int folder = open_folder_of(path);
    if (folder >= 0)
        fsync(folder);
    return FILE_DONE;
}

/* Does FILE_APPEND. */
static enum file_result append(const char *path)
{
    static char buffer[65536];
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY, 0640);
    if (fd < 0)
        return fail(strerror(errno));
    off_t end = lseek(fd, 0, SEEK_END), offset = 0;
    ssize_t length;
    while ((length = pread(STDIN_FILENO, buffer, sizeof(buffer), offset)) > 0 &&
           (length = write(fd, buffer, length)) > 0)
        offset += length;
    if (length == 0)
        return FILE_DONE;
    int cause = errno;
    /* Half a line, left by a full disk, would spoil the next one too. */
    if (end >= 0 && offset > 0 && ftruncate(fd, end) < 0)
        cause = errno;
    return fail(strerror(cause));
}

/* Does the job that `verb` names. */
static enum file_result run(enum file_verb verb, pid_t parent, const char *path, const char *extra)
{
    switch (verb) {
    case FILE_READ_STATE:
        return read_state(path);
    case FILE_WRITE_STATE:
        return write_state(path, extra, parent);
    case FILE_READ_CACHE:
        return access(path, F_OK) < 0 && errno == ENOENT ? FILE_ABSENT : read_state(path);
    case FILE_WRITE_CACHE:
        return write_cache(path, parent);
    case FILE_COPY:
        return copy(path, extra);
    case FILE_APPEND:
        return append(path);
    case FILE_READ_INI:
        return result_of(config_write_snapshot(path, extra, stdout) && fflush(stdout) == 0);
    }
    return FILE_FAILED;
}

void file_child_main(int count, char **arguments)
{
    if (count < 3)
        _exit(FILE_FAILED);
    prctl(PR_SET_NAME, "lumad-files");
    /* Not exit(): the libraries' destructors would only keep the parent waiting. */
    _exit(run(arguments[0][0] - '0', (pid_t)strtol(arguments[1], NULL, 10), arguments[2],
              arguments[3]));
}
