/*
 * The daemon's own files (the state, the cache, the play log, the ini files in a reload) are read
 * and written by a child: lumad itself, started anew for each job. A thread would not do. One that
 * hangs on a dead mount cannot be ended, and keeps its process from exiting.
 */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "util/base.h"
#include "util/log.h"

#define FILE_JOB_OPTION "--file-job"

/* A job that takes longer than this is reported as hanging. */
#define FILE_JOB_TIMEOUT (5 * SECOND)

/* What the child does with the request's `path`. */
enum file_verb {
    FILE_READ_STATE,  /* gives its content; FILE_ABSENT if only its folder exists */
    FILE_WRITE_STATE, /* replaces it with `text`, then deletes its pictures but those in `extra` */
    FILE_COPY,        /* fills it from `fd`, or else from the file that `extra` names */
    FILE_APPEND,      /* adds `text`, whole or not at all */
    FILE_READ_INI,    /* gives a config snapshot; with any `extra`, the file is optional */
    FILE_READ_CACHE,  /* gives its content; FILE_ABSENT if it or its folder does not exist */
    FILE_WRITE_CACHE, /* replaces it with `text`, and makes the folders on the way to it */
};

/* The state file's name, then this, then a picture's name make that picture's path. */
#define PICTURE_INFIX ".picture-"

struct file_request {
    enum file_verb verb;
    const char *path;
    const char *text, *extra; /* either may be NULL */
    int fd;                   /* from descriptor_wrap(), or -1 */
    size_t size;              /* of a `text` that is no string; else 0 */
};

enum file_result { FILE_DONE, FILE_FAILED, FILE_ABSENT };

/* `output` is valid during the call. It may start the next job. */
typedef void file_job_done(void *data, enum file_result result, const char *output, size_t size);

/* Runs one request at a time, and remembers how the last one went. */
struct file_job {
    sd_event *loop;
    file_job_done *done;
    void *data;

    pid_t pid; /* 0 while idle */
    sd_event_source *child;
    int output;
    usec_t started_at;
    struct error action; /* "cannot write PATH", for the log */
    int abandoned;       /* children that were killed, and have not ended yet */

    struct error error; /* empty after a success */
    struct log_once logged;
    int failures;
    usec_t retry_at; /* after a failure: when to try again, ever more rarely */
};

/* Sets up an idle job. It must not move afterwards, and must last for as long as the loop runs. */
void file_job_init(struct file_job *job, sd_event *loop, file_job_done *done, void *data);

/* Starts the child. A failure is logged once for each cause; after false, `done` is not called. */
bool file_job_start(struct file_job *job, const struct file_request *request);

/* Kills the child, if there is one, without calling `done`, and forgets earlier failures. */
void file_job_cancel(struct file_job *job);

/* Whether a child is at work. */
static inline bool file_job_is_busy(const struct file_job *job)
{
    return job->pid != 0;
}

/* When the job under way will count as hanging; FOREVER if there is none, or it does already. */
usec_t file_job_deadline(const struct file_job *job, usec_t now);

/* Whether the job under way has taken longer than FILE_JOB_TIMEOUT. */
bool file_job_hangs(const struct file_job *job, usec_t now);

/* Why it hangs or last failed, or NULL. */
const char *file_job_problem(const struct file_job *job, usec_t now);

/*
 * Before and after the loop: blocks until the job is over, and calls `done`. It gives up, and
 * returns false, once the job hangs or the child has done no work for `silence`.
 */
bool file_job_wait(struct file_job *job, usec_t silence);

/* The child finds the request's `fd` here. */
#define FILE_CHILD_FD 3
