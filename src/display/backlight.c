#include "display/backlight.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "display/worker.h"
#include "util/log.h"
#include "util/value.h"

/* Some can only be on or off. The coarsest that really dim, a laptop's, have seven steps. */
#define FEWEST_STEPS 7

#define WRITE_TIMEOUT (2 * SECOND)
#define RETRY_INTERVAL (5 * SECOND)

/* What the thread works on. */
struct write_job {
    int percent;
    bool ok;
    struct error error;
};

struct backlight {
    struct worker *worker;
    void (*changed)(void *data);
    void *data;
    struct write_job job;

    int wanted, written; /* percentages */
    bool lowered;        /* it may be below full */
    usec_t write_at;     /* when the next write is due, or FOREVER */
    usec_t timeout_at;   /* of the write that is under way, or FOREVER */
    struct error fault;  /* empty if there is none */
    char folder[];
};

static int open_attribute(const char *folder, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC);
}

static bool read_steps(const char *folder, int *steps, struct error *error)
{
    char text[32] = "";
    int fd = open_attribute(folder, "max_brightness", O_RDONLY);
    bool ok = (fd >= 0 && read(fd, text, sizeof(text) - 1) >= 0) ||
              error_set(error, "cannot read max_brightness: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok && (value_int(text, FEWEST_STEPS, INT_MAX, steps, error) ||
                  error_set(error, "it has fewer than %d steps", FEWEST_STEPS));
}

/* It rounds up, since 0 switches many backlights off. */
static bool write_percent(const char *folder, int percent, struct error *error)
{
    int steps;
    if (!read_steps(folder, &steps, error))
        return false;
    int fd = open_attribute(folder, "brightness", O_WRONLY | O_TRUNC);
    bool ok = (fd >= 0 && dprintf(fd, "%lld\n", ((long long)steps * percent + 99) / 100) > 0) ||
              error_set(error, "cannot write brightness: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok;
}

static void run_job(void *data)
{
    struct backlight *backlight = data;
    struct write_job *job = &backlight->job;
    job->ok = write_percent(backlight->folder, job->percent, &job->error);
}

static void set_fault(struct backlight *backlight, const char *cause)
{
    struct error fault;
    error_set(&fault, "backlight %s: %s", backlight->folder, cause);
    if (strcmp(fault.text, backlight->fault.text) != 0)
        log_warning("%s; dimming the pixels instead", fault.text);
    backlight->fault = fault;
}

static void on_job_done(void *data)
{
    struct backlight *backlight = data;
    const struct write_job *job = &backlight->job;
    backlight->timeout_at = FOREVER;
    if (job->ok) {
        backlight->written = job->percent;
        backlight->fault.text[0] = '\0';
    } else {
        set_fault(backlight, job->error.text);
    }
    backlight->lowered = backlight->written < 100;
    /* The pixels can make up for a backlight that is too bright, but not for one that is too dim.
     */
    if (!job->ok && backlight->written < backlight->wanted)
        backlight->write_at = MIN_OF(backlight->write_at, clock_now() + RETRY_INTERVAL);
    backlight->changed(backlight->data);
}

struct backlight *backlight_create(sd_event *loop, const char *folder, void (*changed)(void *data),
                                   void *data)
{
    size_t length = strlen(folder) + 1;
    struct backlight *backlight = malloc(sizeof(*backlight) + length);
    if (!backlight)
        return NULL;
    *backlight = (struct backlight){.changed = changed,
                                    .data = data,
                                    .wanted = 100,
                                    .written = 100,
                                    .write_at = FOREVER,
                                    .timeout_at = FOREVER};
    memcpy(backlight->folder, folder, length);
    backlight->worker = worker_create(loop, run_job, on_job_done, backlight);
    if (backlight->worker)
        return backlight;
    free(backlight);
    return NULL;
}

void backlight_destroy(struct backlight *backlight)
{
    if (!backlight)
        return;
    worker_destroy(backlight->worker);
    struct error error;
    if (backlight->lowered && !write_percent(backlight->folder, 100, &error))
        log_warning("backlight %s: %s", backlight->folder, error.text);
    free(backlight);
}

void backlight_set(struct backlight *backlight, int percent)
{
    backlight->wanted = percent;
    backlight->write_at = 0;
}

usec_t backlight_update(struct backlight *backlight, usec_t now)
{
    if (now >= backlight->timeout_at) {
        set_fault(backlight, "it does not answer");
        backlight->timeout_at = FOREVER;
    }
    if (!worker_is_busy(backlight->worker) && now >= backlight->write_at) {
        backlight->job.percent = backlight->wanted;
        backlight->lowered |= backlight->wanted < 100;
        backlight->write_at = FOREVER;
        backlight->timeout_at = now + WRITE_TIMEOUT;
        worker_start(backlight->worker);
    }
    return worker_is_busy(backlight->worker) ? backlight->timeout_at : backlight->write_at;
}

int backlight_level(const struct backlight *backlight)
{
    return backlight_fault(backlight) ? backlight->written : backlight->wanted;
}

const char *backlight_fault(const struct backlight *backlight)
{
    return backlight->fault.text[0] ? backlight->fault.text : NULL;
}
