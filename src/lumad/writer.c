#include "lumad/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "util/log.h"

#define JOB_LIMIT 1024
#define EXIT_WAIT_SECONDS 3

struct job {
    struct job *next;
    bool (*run)(const struct job *job);
    char *text;
    int fd;
    char path[];
};

struct writer {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t thread;
    bool started, stopping;
    struct job *jobs;
};

static void job_destroy(struct job *job)
{
    if (job->fd >= 0)
        close(job->fd);
    free(job->text);
    free(job);
}

static bool write_text(int fd, const char *text)
{
    for (size_t left = strlen(text); left;) {
        ssize_t written = write(fd, text, left);
        if (written < 0)
            return false;
        text += written;
        left -= written;
    }
    return true;
}

static bool write_file(int fd, int from)
{
    off_t offset = 0;
    ssize_t sent;
    while ((sent = sendfile(fd, from, &offset, 1 << 20)) > 0)
        continue;
    return sent == 0;
}

static bool run_append(const struct job *job)
{
    int fd = open(job->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0640);
    if (fd < 0)
        return false;
    off_t end = lseek(fd, 0, SEEK_END);
    bool ok = write_text(fd, job->text);
    int cause = errno;
    /* Half a line, left by a full disk, would spoil the next one too. */
    if (!ok && end >= 0 && ftruncate(fd, end) < 0)
        cause = errno;
    close(fd);
    errno = cause;
    return ok;
}

static bool run_replace(const struct job *job)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof(path), "%s.new", job->path);
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
    if (fd < 0)
        return false;
    bool ok = (job->text ? write_text(fd, job->text) : write_file(fd, job->fd)) && fsync(fd) == 0 &&
              rename(path, job->path) == 0;
    int cause = errno;
    close(fd);
    if (!ok)
        unlink(path);
    int folder = ok ? open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    errno = cause;
    return ok;
}

static bool run_remove(const struct job *job)
{
    return unlink(job->path) == 0 || errno == ENOENT;
}

static void *work(void *data)
{
    struct writer *writer = data;
    pthread_mutex_lock(&writer->lock);
    while (writer->jobs || !writer->stopping) {
        struct job *job = writer->jobs;
        if (!job) {
            pthread_cond_wait(&writer->wake, &writer->lock);
            continue;
        }
        writer->jobs = job->next;
        pthread_mutex_unlock(&writer->lock);
        if (!job->run(job))
            log_error("cannot write %s: %s", job->path, strerror(errno));
        job_destroy(job);
        pthread_mutex_lock(&writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static bool start_thread(struct writer *writer)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    writer->started = pthread_create(&writer->thread, NULL, work, writer) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return writer->started;
}

/* A job that makes a file anew takes the place of one that is still waiting to. */
static bool enqueue(struct writer *writer, struct job *job)
{
    size_t count = 0;
    struct job **link = &writer->jobs;
    while (*link) {
        struct job *old = *link;
        if (job->run != run_append && strcmp(old->path, job->path) == 0) {
            *link = old->next;
            job_destroy(old);
        } else {
            link = &old->next;
            count++;
        }
    }
    if (count >= JOB_LIMIT && job->run == run_append)
        return false;
    *link = job;
    return true;
}

static void submit(struct writer *writer, bool (*run)(const struct job *), const char *path,
                   char *text, int fd)
{
    struct job *job = malloc(sizeof(*job) + strlen(path) + 1);
    if (!job) {
        free(text);
        return;
    }
    *job =
        (struct job){.run = run, .text = text, .fd = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 3)};
    memcpy(job->path, path, strlen(path) + 1);
    pthread_mutex_lock(&writer->lock);
    bool taken = (writer->started || start_thread(writer)) && enqueue(writer, job);
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
    if (!taken) {
        log_error("cannot write %s: the disk does not keep up", path);
        job_destroy(job);
    }
}

void writer_append(struct writer *writer, const char *path, char *text)
{
    if (text)
        submit(writer, run_append, path, text, -1);
}

void writer_replace(struct writer *writer, const char *path, char *text)
{
    if (text)
        submit(writer, run_replace, path, text, -1);
}

void writer_copy(struct writer *writer, const char *path, int fd)
{
    submit(writer, run_replace, path, NULL, fd);
}

void writer_remove(struct writer *writer, const char *path)
{
    submit(writer, run_remove, path, NULL, -1);
}

struct writer *writer_create(void)
{
    struct writer *writer = malloc(sizeof(*writer));
    if (writer)
        *writer =
            (struct writer){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    return writer;
}

void writer_destroy(struct writer *writer)
{
    if (!writer)
        return;
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
    struct timespec limit = {.tv_sec = (time_t)(clock_wall() / SECOND + EXIT_WAIT_SECONDS)};
    /* A thread that hangs on a dead disk keeps its memory, and ends with the process. */
    if (!writer->started || pthread_timedjoin_np(writer->thread, NULL, &limit) == 0)
        free(writer);
}
