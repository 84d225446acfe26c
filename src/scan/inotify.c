/* Puts inotify watches on everything whose change would alter the listing. */
#include <errno.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "event_key.h"
#include "state.h"

#define SELF_EVENTS (IN_DELETE_SELF | IN_MOVE_SELF)
#define NAME_EVENTS (SELF_EVENTS | IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB)
#define CONTENT_EVENTS (NAME_EVENTS | IN_MODIFY | IN_CLOSE_WRITE)
#define LINK_LIMIT 40 /* as in the kernel */

static void add_watch(struct scan *scan, const char *folder, const char *name, uint32_t events)
{
    int wd = inotify_add_watch(scan->inotify, folder[0] ? folder : "/",
                               events | IN_MASK_ADD | IN_ONLYDIR | IN_EXCL_UNLINK);
    if (wd < 0) {
        /* A folder that cannot be read may still be passed through, and hardly ever moves. */
        if (name[0] || errno != EACCES)
            scan_again(scan, SLOW_RESCAN);
        return;
    }
    uint64_t keys[] = {event_key(wd, ""), event_key(wd, name)}, wanted = wd;
    array_append(scan, &scan->keys, keys, name[0] ? 2 : 1, sizeof(keys[0]));
    array_append(scan, &scan->wds, &wanted, 1, sizeof(wanted));
}

void inotify_watch_folder(struct scan *scan, const char *path)
{
    add_watch(scan, path, ANY_NAME, CONTENT_EVENTS);
}

void inotify_watch_name(struct scan *scan, const char *folder, const char *name)
{
    add_watch(scan, folder, name, CONTENT_EVENTS);
}

/* Watches the entry of `real` that starts after `slash`, by its name. */
static void watch_entry(struct scan *scan, char *real, size_t slash, uint32_t events)
{
    real[slash] = '\0';
    add_watch(scan, real, real + slash + 1, events);
    real[slash] = '/';
}

/*
 * Resolves the path as the kernel would. Folders on the way are watched only for their own moving
 * or removal, so that busy ones such as /tmp wake nobody. A link, a missing part and the last part
 * are watched by name in the folder that holds them.
 */
void inotify_watch_path(struct scan *scan, const char *path)
{
    char real[PATH_MAX] = "", pending[2 * PATH_MAX], target[PATH_MAX];
    snprintf(pending, sizeof(pending), "%s", path);
    size_t length = 0;
    int links = 0;
    for (const char *rest = pending + strspn(pending, "/"); *rest; rest += strspn(rest, "/")) {
        size_t size = strcspn(rest, "/"), slash = length;
        const char *name = rest;
        rest += size;
        if (size <= 2 && strspn(name, ".") == size) {
            while (size == 2 && length > 0 && real[--length] != '/')
                continue;
            continue;
        }
        length += snprintf(real + slash, sizeof(real) - slash, "/%.*s", (int)size, name);
        if (length >= sizeof(real))
            return;

        struct stat status;
        bool last = !rest[strspn(rest, "/")];
        if (!last && lstat(real, &status) == 0 && S_ISDIR(status.st_mode)) {
            add_watch(scan, real, "", SELF_EVENTS);
            check_file_system(scan, real, status.st_dev);
            continue;
        }
        watch_entry(scan, real, slash, NAME_EVENTS);
        if (lstat(real, &status) < 0)
            return;
        if (S_ISREG(status.st_mode))
            watch_entry(scan, real, slash, CONTENT_EVENTS);
        if (S_ISDIR(status.st_mode))
            continue;

        ssize_t target_size = readlink(real, target, sizeof(target));
        size_t rest_size = strlen(rest) + 1;
        if (target_size <= 0 || ++links > LINK_LIMIT || target_size + rest_size > sizeof(pending))
            return;
        memmove(pending + target_size, rest, rest_size);
        memcpy(pending, target, target_size);
        rest = pending;
        length = target[0] == '/' ? 0 : slash;
    }
}

bool check_file_system(struct scan *scan, const char *path, dev_t device)
{
    static const uint32_t remote[] = {
        NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC,   CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
        FUSE_SUPER_MAGIC, V9FS_MAGIC,        CEPH_SUPER_MAGIC, AFS_FS_MAGIC,
        CODA_SUPER_MAGIC, OCFS2_SUPER_MAGIC, 0x786f4256, /* VirtualBox's shared folders */
    };
    struct statfs system;
    if (scan->device_known && scan->device == device)
        return scan->device_keeps_inodes;
    bool is_remote = statfs(path, &system) < 0;
    uint32_t type = is_remote ? 0 : system.f_type;
    for (size_t i = 0; i < COUNT_OF(remote); i++)
        is_remote |= type == remote[i];
    if (is_remote)
        scan_again(scan, SLOW_RESCAN);
    scan->device_known = true;
    scan->device = device;
    scan->device_keeps_inodes =
        !is_remote && type != MSDOS_SUPER_MAGIC && type != EXFAT_SUPER_MAGIC;
    return scan->device_keeps_inodes;
}

static void sort_unique(struct array *array)
{
    uint64_t *values = array->items;
    if (array->count == 0)
        return;
    qsort(values, array->count, sizeof(*values), key_compare);
    size_t kept = 1;
    for (size_t i = 1; i < array->count; i++)
        if (values[i] != values[kept - 1])
            values[kept++] = values[i];
    array->count = kept;
}

/* Watches on folders that have left the playlist would otherwise pile up over the months. */
static void drop_unwanted(struct scan *scan)
{
    static const char prefix[] = "inotify wd:";
    char line[512];
    snprintf(line, sizeof(line), "/proc/self/fdinfo/%d", scan->inotify);
    FILE *file = fopen(line, "r");
    if (!file)
        return;
    while (fgets(line, sizeof(line), file)) {
        if (strncmp(line, prefix, strlen(prefix)) != 0)
            continue;
        uint64_t wd = strtoul(line + strlen(prefix), NULL, 16);
        if (!scan->wds.count ||
            !bsearch(&wd, scan->wds.items, scan->wds.count, sizeof(wd), key_compare))
            inotify_rm_watch(scan->inotify, wd);
    }
    fclose(file);
}

void inotify_finish(struct scan *scan)
{
    sort_unique(&scan->keys);
    sort_unique(&scan->wds);
    drop_unwanted(scan);
}
