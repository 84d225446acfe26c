#include "store/file_job.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "util/log.h"

#define MOST_DOUBLINGS 5 /* of a wait of one second */
/* A child on a dead mount may outlive SIGKILL, and those must not pile up. */
#define ABANDONED_LIMIT 16
#define HANGS "its drive does not answer"

void file_job_init(struct file_job *job, sd_event *loop, file_job_done *done, void *data)
{
    *job = (struct file_job){.loop = loop, .done = done, .data = data};
}

/* Clears the error and the backoff. */
static void forget_failures(struct file_job *job)
{
    job->error.text[0] = 0;
    log_once_reset(&job->logged);
    job->failures = 0;
    job->retry_at = 0;
}

/* Records a failure, logs it once, and sets the time of the next try. Returns false. */
static bool fail(struct file_job *job, const char *cause)
{
    log_once(&job->logged, LEVEL_ERROR, "%s: %s", job->action.text, cause);
    log_once_sweep(&job->logged);
    job->retry_at = clock_now() + (SECOND << job->failures);
    job->failures = MIN_OF(job->failures + 1, MOST_DOUBLINGS);
    return error_set(&job->error, "%s", cause);
}

/* The child has exited: reads its output, which is the cause after a failure, and calls `done`. */
static void end(struct file_job *job, const siginfo_t *info)
{
    job->child = sd_event_source_disable_unref(job->child);
    job->pid = 0;
    size_t size = (size_t)MAX_OF(lseek(job->output, 0, SEEK_END), 0);
    char *mapped = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, job->output, 0) : NULL;
    close(job->output);
    bool whole = info->si_code == CLD_EXITED && info->si_status <= FILE_ABSENT;
    enum file_result result = whole && mapped != MAP_FAILED ? info->si_status : FILE_FAILED;
    if (mapped == MAP_FAILED)
        mapped = NULL;
    struct error cause = {"lumad's helper ended early, perhaps for lack of memory"};
    if (result == FILE_FAILED && whole && mapped)
        error_set(&cause, "%.*s", (int)MIN_OF(size, sizeof(cause.text)), mapped);
    if (result == FILE_FAILED)
        fail(job, cause.text);
    else
        forget_failures(job);
    job->done(job->data, result, mapped ? mapped : "", mapped ? size : 0);
    if (mapped)
        munmap(mapped, size);
}

/* A child has been reaped: the job's own, or one that was killed earlier. */
static int on_child(sd_event_source *source, const siginfo_t *info, void *data)
{
    struct file_job *job = data;
    if (source == job->child) {
        end(job, info);
    } else {
        job->abandoned--;
        sd_event_source_disable_unref(source);
    }
    return 0;
}

/*
 * Starts the child, and returns 0 or an errno. The child keeps SIGTERM blocked, so a write gets to
 * its end when the service is stopped.
 */
static int spawn(struct file_job *job, const struct file_request *request, int input)
{
    char verb[] = {(char)('0' + request->verb), 0};
    char parent[16];
    snprintf(parent, sizeof(parent), "%d", (int)getpid());
    const char *arguments[] = {"lumad",       FILE_JOB_OPTION, verb, parent,
                               request->path, request->extra,  NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    bool ok =
        !posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, job->output, STDOUT_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) &&
        (request->fd < 0 ||
         !posix_spawn_file_actions_adddup2(&actions, request->fd, FILE_CHILD_FD));
    pid_t pid = 0;
    int failure =
        ok ? posix_spawn(&pid, "/proc/self/exe", &actions, NULL, (char *const *)arguments, environ)
           : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return failure;
    /* A loop that has ended takes no more sources, and file_job_wait() needs none. */
    int result = sd_event_add_child(job->loop, &job->child, pid, WEXITED, on_child, job);
    if (result < 0 && result != -ESTALE) {
        kill(pid, SIGKILL);
        return -result;
    }
    job->pid = pid;
    return 0;
}

bool file_job_start(struct file_job *job, const struct file_request *request)
{
    bool reads = request->verb == FILE_READ_STATE || request->verb == FILE_READ_INI ||
                 request->verb == FILE_READ_CACHE;
    error_set(&job->action, "cannot %s %s", reads ? "read" : "write", request->path);
    if (job->abandoned >= ABANDONED_LIMIT)
        return fail(job, HANGS);
    size_t size = request->text && !request->size ? strlen(request->text) : request->size;
    int input = memfd_create("lumad-input", MFD_CLOEXEC);
    job->output = input < 0 ? -1 : memfd_create("lumad-output", MFD_CLOEXEC);
    errno = job->output < 0 ? errno : EFBIG; /* what a short write means */
    int failure =
        job->output >= 0 && (!size || pwrite(input, request->text, size, 0) == (ssize_t)size)
            ? spawn(job, request, input)
            : errno;
    if (input >= 0)
        close(input);
    if (failure && job->output >= 0)
        close(job->output);
    job->started_at = clock_now();
    return !failure || fail(job, strerror(failure));
}

void file_job_cancel(struct file_job *job)
{
    forget_failures(job);
    if (!job->pid)
        return;
    kill(job->pid, SIGKILL);
    job->pid = 0;
    close(job->output);
    /* The loop keeps the source until the child has ended, or the loop itself has. */
    if (job->child)
        sd_event_source_set_floating(job->child, true);
    job->child = sd_event_source_unref(job->child);
    job->abandoned++;
}

bool file_job_hangs(const struct file_job *job, usec_t now)
{
    return job->pid && now >= job->started_at + FILE_JOB_TIMEOUT;
}

usec_t file_job_deadline(const struct file_job *job, usec_t now)
{
    return job->pid && !file_job_hangs(job, now) ? job->started_at + FILE_JOB_TIMEOUT : FOREVER;
}

const char *file_job_problem(const struct file_job *job, usec_t now)
{
    return file_job_hangs(job, now) ? HANGS : job->error.text[0] ? job->error.text : NULL;
}

/* The CPU time that a process has used, or 0. */
static usec_t processor_time(pid_t pid)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) < 0)
        return 0;
    return time.tv_sec * SECOND + time.tv_nsec / 1000;
}

bool file_job_wait(struct file_job *job, usec_t silence)
{
    usec_t used = 0, worked_at = clock_now();
    while (job->pid) {
        siginfo_t info = {0};
        if (waitid(P_PID, job->pid, &info, WEXITED | WNOHANG) == 0 && info.si_pid) {
            end(job, &info);
            break;
        }
        usec_t now = clock_now(), used_now = processor_time(job->pid);
        if (used_now != used)
            worked_at = now;
        used = used_now;
        if (now >= worked_at + silence || file_job_hangs(job, now))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return true;
}
