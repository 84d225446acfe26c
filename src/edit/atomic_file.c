#include "edit/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX ".lumad-web-"
#define SUFFIX ".tmp"
#define LINK_LIMIT 8
/* Another sign that shares the folder may still be writing a younger one. */
#define STALE_SECONDS 300

/* How this process's temporary names start. Its own files are never stale, whatever the clocks say.
 */
static char own_prefix[32];

static void choose_own_prefix(void)
{
    snprintf(own_prefix, sizeof(own_prefix), PREFIX "%08x-", arc4random());
}

static const char *get_own_prefix(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_own_prefix);
    return own_prefix;
}

static void choose_temporary_name(struct atomic_file *file)
{
    snprintf(file->temporary, sizeof(file->temporary), "%s%08x" SUFFIX, get_own_prefix(),
             arc4random());
}

void atomic_file_remove_if_stale(int folder, const char *name)
{
    struct stat status;
    if (strncmp(name, PREFIX, strlen(PREFIX)) == 0 && strcmp(strrchr(name, '.'), SUFFIX) == 0 &&
        !strstr(name, get_own_prefix()) &&
        fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        llabs((long long)time(NULL) - status.st_mtime) > STALE_SECONDS)
        unlinkat(folder, name, 0);
}

int atomic_file_open(struct atomic_file *file, int folder, mode_t mode)
{
    *file = (struct atomic_file){.folder = folder};
    file->fd = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    /* FAT and network file systems have no unnamed files. */
    if (file->fd < 0 && errno == EOPNOTSUPP) {
        choose_temporary_name(file);
        file->fd = openat(folder, file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    }
    if (file->fd < 0)
        return errno;
    /* FAT refuses both, and then the mount's options decide. */
    struct stat status;
    if (fstat(folder, &status) == 0)
        (void)!fchown(file->fd, (uid_t)-1, status.st_gid);
    fchmod(file->fd, mode);
    return 0;
}

int atomic_file_append(struct atomic_file *file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->fd, (const char *)bytes + done, size - done);
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

int rename_no_replace(int from_folder, const char *from, int to_folder, const char *to)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (renameat2(from_folder, from, to_folder, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL)
        return errno;
    /* NFS and some FUSE file systems lack the flag. A hard link is as safe. */
    if (linkat(from_folder, from, to_folder, to, 0) == 0)
        return unlinkat(from_folder, from, 0) == 0 ? 0 : errno;
    if (errno == EEXIST)
        return errno;
    /* With neither, only this program's own requests can be kept apart. */
    struct stat status;
    pthread_mutex_lock(&lock);
    int cause = fstatat(to_folder, to, &status, AT_SYMLINK_NOFOLLOW) == 0 ? EEXIST : errno;
    if (cause == ENOENT)
        cause = renameat(from_folder, from, to_folder, to) == 0 ? 0 : errno;
    pthread_mutex_unlock(&lock);
    return cause;
}

int atomic_file_expose(struct atomic_file *file)
{
    if (*file->temporary)
        return 0;
    char path[32];
    snprintf(path, sizeof(path), "/proc/self/fd/%d", file->fd);
    choose_temporary_name(file);
    return linkat(AT_FDCWD, path, file->folder, file->temporary, AT_SYMLINK_FOLLOW) < 0 ? errno : 0;
}

int atomic_file_commit(struct atomic_file *file, int folder, const char *name, bool replace)
{
    int cause = fsync(file->fd) == 0 ? 0 : errno;
    if (!cause)
        cause = atomic_file_expose(file);
    if (!cause && replace)
        cause = renameat(file->folder, file->temporary, folder, name) == 0 ? 0 : errno;
    else if (!cause)
        cause = rename_no_replace(file->folder, file->temporary, folder, name);
    if (cause)
        return cause;
    *file->temporary = '\0';
    /* Some file systems cannot sync a folder. The file is there either way. */
    fsync(folder);
    return 0;
}

void atomic_file_finish(struct atomic_file *file)
{
    if (file->fd < 0)
        return;
    close(file->fd);
    file->fd = -1;
    if (*file->temporary)
        unlinkat(file->folder, file->temporary, 0);
}

int atomic_write_at(int folder, const char *name, const void *bytes, size_t size, mode_t mode)
{
    struct atomic_file file;
    int cause = atomic_file_open(&file, folder, mode);
    if (!cause)
        cause = atomic_file_append(&file, bytes, size);
    if (!cause)
        cause = atomic_file_commit(&file, folder, name, true);
    atomic_file_finish(&file);
    return cause;
}

int atomic_write(const char *path, const void *bytes, size_t size, mode_t mode)
{
    char target[PATH_MAX], parent[PATH_MAX], name[PATH_MAX];
    if (snprintf(target, sizeof(target), "%s", path) >= (int)sizeof(target))
        return ENAMETOOLONG;
    int folder = AT_FDCWD, cause = ELOOP;
    for (int links = 0; links < LINK_LIMIT; links++) {
        memcpy(parent, target, sizeof(target));
        snprintf(name, sizeof(name), "%s", basename(target));
        int next = openat(folder, dirname(parent), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (next < 0) {
            cause = errno;
            break;
        }
        if (folder >= 0)
            close(folder);
        folder = next;
        ssize_t length = readlinkat(folder, name, target, sizeof(target) - 1);
        if (length < 0) {
            cause = atomic_write_at(folder, name, bytes, size, mode);
            break;
        }
        target[length] = '\0';
    }
    if (folder >= 0)
        close(folder);
    return cause;
}
