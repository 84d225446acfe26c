#include "process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/crash.h"
#include "sandbox/spawn.h"

#define PAYLOAD_LIMIT ((off_t)SIDE_LIMIT * SIDE_LIMIT * 4)

static int spawn(pid_t *pid, int program, int request_fd, const struct job_request *request)
{
    char number[16];
    snprintf(number, sizeof(number), "%d", request_fd);
    int fds[2 + INPUT_LIMIT] = {request_fd, request->reply};
    memcpy(fds + 2, request->inputs, sizeof(request->inputs));
    return sandbox_spawn(pid, program, (char *[]){LOADER_PROGRAM, number, NULL}, fds,
                         COUNT_OF(fds));
}

pid_t loader_process_start(int program, struct job_request *request, size_t size,
                           struct error *error)
{
    pid_t pid = -1;
    request->protocol = protocol_version();
    request->parent = getpid();
    request->reply = memfd_create("lumad-result", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    int fd = request->reply < 0 ? -1 : memfd_create("lumad-request", MFD_CLOEXEC);
    errno = fd < 0 ? errno : ENOMEM; /* what a short write means */
    int failure = fd >= 0 && write(fd, request, size) == (ssize_t)size
                      ? spawn(&pid, program, fd, request)
                      : errno;
    if (fd >= 0)
        close(fd);
    if (failure) {
        if (request->reply >= 0)
            close(request->reply);
        error_set(error, "cannot start the loader: %s", strerror(failure));
        return -1;
    }
    return pid;
}

static bool check_exit(const siginfo_t *end, struct job_reply *reply)
{
    int status = end->si_status;
    if (end->si_code == CLD_EXITED && status == EXIT_MISMATCH)
        return error_set(&reply->error, LOADER_PROGRAM " belongs to another version of lumad");
    if (end->si_code == CLD_EXITED && status == EXIT_NO_MEMORY) {
        reply->status = REPLY_REFUSED;
        return error_set(&reply->error, "needs more memory than the loader may use");
    }
    if (end->si_code == CLD_EXITED)
        return status == 0 || error_set(&reply->error, "the loader ended with status %d", status);
    if (status == SIGKILL)
        return error_set(&reply->error, "the loader was killed, perhaps for lack of memory");
    if (!signal_is_crash(status))
        return error_set(&reply->error, "the loader was killed (%s)", strsignal(status));
    reply->status = REPLY_REFUSED;
    return error_set(&reply->error, "the loader crashed (%s)", strsignal(status));
}

/* The seals come first: only with them do the size and the contents stay as they are read. */
static bool read_reply(int fd, struct job_reply *reply, size_t *size)
{
    struct stat status;
    struct job_reply sent;
    int seals = fcntl(fd, F_GET_SEALS);
    if (seals < 0 || (seals & REPLY_SEALS) != REPLY_SEALS || fstat(fd, &status) < 0 ||
        status.st_size < PAYLOAD_OFFSET || status.st_size > PAYLOAD_OFFSET + PAYLOAD_LIMIT ||
        pread(fd, &sent, sizeof(sent), 0) != sizeof(sent) || sent.status > REPLY_UNCHANGED)
        return error_set(&reply->error, "the loader's result is malformed");
    *reply = sent;
    reply->error.text[sizeof(reply->error.text) - 1] = '\0';
    *size = status.st_size - PAYLOAD_OFFSET;
    return reply->status >= REPLY_DONE;
}

struct block *process_collect(const siginfo_t *end, int fd, struct job_reply *reply)
{
    size_t size = 0;
    *reply = (struct job_reply){.status = REPLY_FAILED};
    if (pread(fd, &reply->in_partner, sizeof(reply->in_partner),
              offsetof(struct job_reply, in_partner)) < 0)
        reply->in_partner = false;
    if (!check_exit(end, reply) || !read_reply(fd, reply, &size)) {
        close(fd);
        return NULL;
    }
    struct block *block = block_map(fd, size);
    if (!block)
        *reply = (struct job_reply){.status = REPLY_FAILED, .error = {"out of memory"}};
    return block;
}
