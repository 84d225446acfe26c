#include "private_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "paths.h"
#include "util/socket.h"

#define UNFINISHED ".writing"

struct private_path private_path(const char *name)
{
    struct private_path path;
    snprintf(path.text, sizeof(path.text), "%s/%s", paths.data, name);
    return path;
}

int private_lock(struct error *error)
{
    int fd = open(paths.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX) < 0)
        fd = close_failed(fd);
    if (fd < 0)
        error_set(error, "%s: %s", paths.data, strerror(errno));
    return fd;
}

/* What root writes has to be readable by the service, which owns the folder. */
static bool give_to_owner(int folder, int fd)
{
    struct stat owner;
    return geteuid() != 0 ||
           (fstat(folder, &owner) == 0 && fchown(fd, owner.st_uid, owner.st_gid) == 0);
}

bool private_write(int lock, const char *name, const char *text, struct error *error)
{
    unlinkat(lock, UNFINISHED, 0);
    int fd = openat(lock, UNFINISHED, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && give_to_owner(lock, fd) && dprintf(fd, "%s", text) >= 0 &&
              fsync(fd) == 0 && renameat(lock, UNFINISHED, lock, name) == 0 && fsync(lock) == 0;
    if (!ok)
        error_set(error, "cannot write %s: %s", private_path(name).text, strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok;
}
