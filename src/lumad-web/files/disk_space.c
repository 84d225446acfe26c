#include "disk_space.h"

#include <errno.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>

#include "bin.h"
#include "folder.h"

#define RESERVE_SHARE 20 /* a twentieth of the drive */
#define RESERVE_LIMIT ((int64_t)256 << 20)
/* All uploads together can take only a part of the reserve between two looks at the drive. */
#define STEPS_IN_RESERVE 128
/* What is assumed of a file system that tells no size. JSON carries it exactly. */
#define PLENTY ((int64_t)1 << 50)

/* The free bytes beyond the reserve, which may be fewer than none. */
static int64_t spare_bytes(int folder, int64_t *reserve)
{
    struct statfs drive;
    *reserve = RESERVE_LIMIT;
    if (fstatfs(folder, &drive) < 0 || drive.f_blocks == 0)
        return PLENTY;
    double block = (double)drive.f_frsize;
    *reserve =
        (int64_t)MIN_OF((double)drive.f_blocks * block / RESERVE_SHARE, (double)RESERVE_LIMIT);
    return (int64_t)MIN_OF((double)drive.f_bavail * block, (double)PLENTY) - *reserve;
}

static dev_t device_of(int folder)
{
    struct stat status;
    return fstat(folder, &status) == 0 ? status.st_dev : 0;
}

int64_t disk_space_for_uploads(int folder)
{
    int64_t reserve, bytes = spare_bytes(folder, &reserve) + bin_bytes(device_of(folder));
    return MAX_OF(bytes, 0);
}

int64_t disk_space_claim(int folder, int64_t bytes)
{
    int64_t reserve, spare;
    while ((spare = spare_bytes(folder, &reserve)) < bytes) {
        folders_lock();
        bool removed = bin_remove_oldest(device_of(folder));
        folders_unlock();
        if (!removed)
            return -1;
    }
    return CLAMP_TO(reserve / STEPS_IN_RESERVE, bytes, spare);
}

int disk_check_format(int folder, const char *path, int64_t size)
{
    struct statfs drive;
    if (fstatfs(folder, &drive) < 0)
        return 0;
    bool is_fat = drive.f_type == MSDOS_SUPER_MAGIC;
    if ((is_fat || drive.f_type == EXFAT_SUPER_MAGIC) && strpbrk(path, "\"*:<>?|"))
        return EINVAL;
    return is_fat && size > UINT32_MAX ? EFBIG : 0;
}
