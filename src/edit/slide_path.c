#include "edit/slide_path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_MODE 0775

bool slide_path_check(const char *path, struct error *error)
{
    if (strlen(path) >= SLIDE_PATH_LIMIT)
        return error_set(error, "a path is limited to %d bytes", SLIDE_PATH_LIMIT - 1);
    const char *part = path;
    for (int depth = 1; *path; depth++) {
        size_t size = strcspn(part, "/");
        if (size <= 2 && strspn(part, ".") >= size)
            return error_set(error, "a path starts in the slide folder and stays in it: it has no "
                                    "empty part, '.' or '..'");
        if (size > NAME_MAX)
            return error_set(error, "a name is limited to %d bytes", NAME_MAX);
        if (depth > SLIDE_DEPTH_LIMIT)
            return error_set(error, "a path is limited to %d parts", SLIDE_DEPTH_LIMIT);
        if (!part[size])
            break;
        part += size + 1;
    }
    return true;
}

/* Closes `old` and returns `fd`, with errno as it was. */
static int close_and_return(int old, int fd)
{
    int cause = errno;
    close(old);
    errno = cause;
    return fd;
}

static int open_subfolder(int folder, const char *name, bool create)
{
    struct stat status;
    bool exists = fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists && S_ISLNK(status.st_mode)) {
        errno = ELOOP;
        return -1;
    }
    bool made = create && !exists && mkdirat(folder, name, FOLDER_MODE) == 0;
    if (create && !exists && !made && errno != EEXIST)
        return -1;
    int fd = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (made && fd >= 0) {
        /* The umask may have taken bits away. An inherited set-group-ID bit has to stay. */
        if (fstat(fd, &status) == 0 && (status.st_mode & FOLDER_MODE) != FOLDER_MODE)
            fchmod(fd, (status.st_mode & S_ISGID) | FOLDER_MODE);
        fsync(folder);
    }
    return fd;
}

int slide_path_open_folder(const char *root, const char *path, bool create)
{
    struct error error;
    if (!slide_path_check(path, &error)) {
        errno = EINVAL;
        return -1;
    }
    char copy[SLIDE_PATH_LIMIT], *rest = *path ? copy : NULL;
    snprintf(copy, sizeof(copy), "%s", path);
    int folder = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (folder >= 0 && rest)
        folder = close_and_return(folder, open_subfolder(folder, strsep(&rest, "/"), create));
    return folder;
}

int slide_path_open_file(const char *root, const char *path)
{
    char parent[SLIDE_PATH_LIMIT];
    struct error error;
    if (!slide_path_check(path, &error)) {
        errno = EINVAL;
        return -1;
    }
    const char *name = slide_path_split(path, parent);
    int folder = slide_path_open_folder(root, parent, false);
    if (folder < 0)
        return -1;
    int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int fd = close_and_return(folder, openat(folder, name, flags));
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)))
        return fd;
    errno = EISDIR;
    return close_and_return(fd, -1);
}

const char *slide_path_split(const char *path, char folder[SLIDE_PATH_LIMIT])
{
    const char *slash = strrchr(path, '/');
    snprintf(folder, SLIDE_PATH_LIMIT, "%.*s", slash ? (int)(slash - path) : 0, path);
    return slash ? slash + 1 : path;
}

bool slide_path_join(char path[SLIDE_PATH_LIMIT], const char *folder, const char *name)
{
    return snprintf(path, SLIDE_PATH_LIMIT, "%s%s%s", folder, *folder ? "/" : "", name) <
           SLIDE_PATH_LIMIT;
}

const char *slide_path_below(const char *root, const char *absolute)
{
    size_t length = strlen(root);
    if (strncmp(absolute, root, length) != 0 || (absolute[length] && absolute[length] != '/'))
        return NULL;
    return absolute + length + (absolute[length] == '/');
}
