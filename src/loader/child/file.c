/* Opens the file that a job reads, and decides whether a failure is the file's or the drive's. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "image/image.h"
#include "scan/scan.h"
#include "util/descriptor.h"

/* A file with a hole that has not changed for this long is meant to be sparse. */
#define SPARSE_AFTER_SECONDS 60

/* A video that states no size is taken for whole once it has not changed for this long. */
#define QUIET_TIME SECOND

static bool check_regular(struct task *task, const struct stat *status)
{
    mode_t mode = status->st_mode;
    if (S_ISREG(mode))
        return true;
    task->reply.status = REPLY_REFUSED;
    return error_set(&task->reply.error, "is %s, not a regular file",
                     S_ISDIR(mode)    ? "a folder"
                     : S_ISFIFO(mode) ? "a FIFO"
                     : S_ISSOCK(mode) ? "a socket"
                                      : "a device");
}

static bool open_failed(struct task *task)
{
    if (errno != ELOOP)
        return error_set(&task->reply.error, "%s", strerror(errno));
    task->reply.status = REPLY_REFUSED;
    return error_set(&task->reply.error, "is a loop of symbolic links");
}

static bool read_version(struct task *task)
{
    struct stat status;
    if (fstat(task->file, &status) < 0)
        return open_failed(task);
    task->reply.version = file_version(&status, true);
    return check_regular(task, &status);
}

bool task_open(struct task *task, const char *path)
{
    /* Check first: opening a device can have side effects. */
    struct stat status;
    if (stat(path, &status) < 0)
        return open_failed(task);
    if (!check_regular(task, &status))
        return false;
    task->file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (task->file >= 0)
        return read_version(task);
    if (errno != EACCES || status.st_mode & S_IROTH)
        return open_failed(task);
    /* A new mode or owner gives the file a new version, and until then a retry is of no use. */
    task->reply.status = REPLY_REFUSED;
    return error_set(&task->reply.error, "unreadable, mode %03o: %s", status.st_mode & 0777,
                     strerror(EACCES));
}

bool task_open_requested(struct task *task)
{
    const struct job_request *request = task->request;
    const char *path = request->kind == JOB_SLIDE  ? request->slide.image
                       : request->kind == JOB_MASK ? request->mask.file
                                                   : "";
    if (request->kind == JOB_SLIDE && (request->slide.live || request->slide.partner[0]))
        return true;
    if (request->kind == JOB_SLIDE && request->inputs[INPUT_IMAGE] >= 0) {
        task->file = descriptor_unwrap(request->inputs[INPUT_IMAGE]);
        return read_version(task);
    }
    return !path[0] || task_open(task, path);
}

/*
 * Windows shares and download managers set a file's size first and fill it in later, and most
 * formats take the zeros for pixels. Ask before reading, which makes some holes look like data.
 */
bool file_has_holes(int fd)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0 ||
        llabs(clock_wall() / SECOND - status.st_ctime) > SPARSE_AFTER_SECONDS)
        return false;
    off_t hole = lseek(fd, 0, SEEK_HOLE);
    return hole >= 0 && hole < status.st_size;
}

bool task_check_read(struct task *task, bool had_holes, bool drawn)
{
    bool drive_failed = errno == EIO || errno == ESTALE || errno == ETIMEDOUT ||
                        errno == ENOTCONN || errno == EHOSTDOWN || errno == ECONNABORTED;
    struct stat status;
    if (task->file >= 0 && fstat(task->file, &status) < 0)
        return error_set(&task->reply.error, "%s", strerror(errno));
    /* One that was deleted or replaced meanwhile has a new version too, but was read whole. */
    if ((drawn && had_holes) || (task->file >= 0 && status.st_nlink > 0 &&
                                 file_version(&status, true) != task->reply.version))
        return error_set(&task->reply.error, "is still being written");
    if (!drawn && !drive_failed)
        task->reply.status = REPLY_REFUSED;
    return drawn;
}

/* How long ago the file changed. FOREVER for one without a name, which is a client's own copy. */
static usec_t time_since_change(int fd)
{
    struct stat status;
    if (fstat(fd, &status) < 0 || status.st_nlink == 0)
        return FOREVER;
    double changed = (double)status.st_ctim.tv_sec * SECOND + (double)status.st_ctim.tv_nsec / 1000;
    return (usec_t)fmin(fabs((double)clock_wall() - changed), 1e18);
}

bool task_check_video(struct task *task, bool had_holes)
{
    enum video_end end = image_video_end(task->file);
    usec_t age = time_since_change(task->file);
    if (end == VIDEO_OPEN && age < QUIET_TIME)
        usleep(QUIET_TIME - age);
    bool unfinished = had_holes || (end == VIDEO_DOUBTFUL && age < SPARSE_AFTER_SECONDS * SECOND);
    return task_check_read(task, unfinished, image_probe(task->file, &task->reply.error));
}
