#include "job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "budget.h"
#include "job_state.h"
#include "process.h"
#include "sandbox/spawn.h"
#include "util/timer.h"

#define TICK (500 * MSEC)
#define STALL (2 * TICK)
#define SLICE ((size_t)512 << 10) /* mapped in one turn of the loop */
#define SCAN_TIME_FACTOR 10       /* times the limit: large network folders are slow to list */
#define PAGE_TIME_DIVISOR 3       /* of the limit: one PDF may have many pages that are too slow */

/*
 * Limits how many children run. A new one weighs 2, one that has worked for a tick or more 1, and
 * one that is blocked 0. So two run at a time, and slow or stuck ones let others start. An urgent
 * job counts only other urgent ones.
 */
#define WEIGHT_LIMIT 5

/*
 * A child on a dead mount may survive SIGKILL. With this many stuck in one folder, or in one tree,
 * further jobs there fail at once.
 */
static const int stuck_limits[] = {2, 8};

static void job_free(struct loader_job *job)
{
    TAILQ_REMOVE(&job->loader->jobs, job, link);
    sd_event_source_disable_unref(job->child);
    block_unref(job->block);
    free(job->request);
    free(job);
}

void job_cancel(struct loader_job *job)
{
    if (!job)
        return;
    timer_set(job->loader->dispatch_timer, 0);
    if (job->state != JOB_RUNNING) {
        job_free(job);
        return;
    }
    kill(job->pid, SIGKILL);
    close(job->reply_fd);
    job->state = JOB_KILLED;
    job->age = 0;
}

static void job_end(struct loader_job *job)
{
    struct loader_job ended = *job;
    job->block = NULL;
    job_cancel(job);
    if (!ended.block && ended.reply.in_partner)
        error_set(&ended.reply.error, FAULT_OF_PARTNER "%s", ended.reply.error.text);
    ended.handler->done(ended.data, &ended.reply, ended.block);
    block_unref(ended.block);
}

static void job_fail(struct loader_job *job, const char *cause)
{
    block_unref(job->block);
    job->block = NULL;
    job->reply.status = REPLY_FAILED;
    error_set(&job->reply.error, "%s", cause);
    job_end(job);
}

static int on_child(sd_event_source *source, const siginfo_t *end, void *data)
{
    (void)source;
    struct loader_job *job = data;
    timer_set(job->loader->dispatch_timer, 0);
    if (job->state == JOB_KILLED) {
        job_free(job);
        return 0;
    }
    job->child = sd_event_source_unref(job->child);
    job->state = JOB_MAPPING;
    job->block = process_collect(end, job->reply_fd, &job->reply);
    if (!job->block)
        job_end(job);
    return 0;
}

static void job_map_slice(struct loader_job *job)
{
    const struct block *block = job->block;
    size_t from = job->mapped, to = MIN_OF(from + SLICE, block->size);
    for (size_t at = from; !job->handler->check && at < to; at += 4096)
        (void)((const volatile uint8_t *)block->payload)[at];
    job->mapped = to;
    if (job->handler->check && !job->handler->check(job->data, block, from, to))
        job_fail(job, "the loader's result is malformed");
    else if (to == block->size)
        job_end(job);
}

/* Where this fails the tick tries again, so that no zombie is left. */
static bool job_watch_child(struct loader_job *job)
{
    return sd_event_add_child(job->loader->loop, &job->child, job->pid, WEXITED, on_child, job) >=
           0;
}

static void job_run(struct loader_job *job)
{
    struct loader *loader = job->loader;
    job->pid =
        loader_process_start(loader->program, job->request, job->request_size, &job->reply.error);
    if (job->pid < 0) {
        job_end(job);
        return;
    }
    job->reply_fd = job->request->reply;
    job->state = JOB_RUNNING;
    if (job->handler->started)
        job->handler->started(job->data);
    if (!job_watch_child(job))
        job_fail(job, "cannot start the loader: out of memory or descriptors");
    if (sd_event_source_get_enabled(loader->tick, NULL) <= 0)
        timer_set(loader->tick, TICK);
    if (sd_event_source_get_enabled(loader->memory_timer, NULL) <= 0 && budget_is_shared(loader))
        timer_set(loader->memory_timer, BUDGET_INTERVAL);
}

/* Kills the child and queues the job again. A copy of the job stays behind to reap the child. */
static void job_evict(struct loader_job *job)
{
    struct loader_job *reaper = malloc(sizeof(*reaper));
    if (!reaper)
        return;
    *reaper = *job;
    reaper->request = NULL;
    sd_event_source_set_userdata(reaper->child, reaper);
    TAILQ_INSERT_TAIL(&job->loader->jobs, reaper, link);
    job_cancel(reaper);

    job->child = NULL;
    job->state = JOB_QUEUED;
    job->cpu_time = job->age = job->idle = 0;
    job->memory = 0;
    job->evictions++;
}

static int on_memory_timer(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct loader *loader = data;
    budget_measure(loader);
    struct loader_job *victim = budget_victim(loader);
    if (victim)
        job_evict(victim);
    if (budget_is_shared(loader))
        timer_set(loader->memory_timer, BUDGET_INTERVAL);
    return 0;
}

static bool job_is_stuck(const struct loader_job *job)
{
    return job->state == JOB_KILLED && job->age > TICK;
}

static bool job_drive_is_hung(const struct loader_job *job)
{
    int all = 0, near[COUNT_OF(stuck_limits)] = {0};
    const struct loader_job *other;
    foreach (other, &job->loader->jobs) {
        if (!job_is_stuck(other))
            continue;
        all++;
        for (size_t i = 0; i < COUNT_OF(near); i++)
            if (job->path_hashes[i] && job->path_hashes[i] == other->path_hashes[i] &&
                ++near[i] == stuck_limits[i])
                return true;
    }
    /*
     * A first scan has no path to judge by, so stuck scans may fill only half of the child limit.
     */
    return all >= (job->kind == JOB_SCAN ? LOADER_CHILD_LIMIT / 2 : LOADER_CHILD_LIMIT);
}

/* Urgent jobs run first, and screenshots last. */
static int job_priority(const struct loader_job *job)
{
    return job->urgent ? 2 : job->kind != JOB_SCREENSHOT;
}

static bool job_has_room(const struct loader_job *job)
{
    int children = 0, weight = 0;
    const struct loader_job *other;
    foreach (other, &job->loader->jobs) {
        children += other->state == JOB_RUNNING || other->state == JOB_KILLED;
        if (other->state == JOB_RUNNING && other->idle == 0 && (other->urgent || !job->urgent))
            weight += other->age > TICK ? 1 : 2;
    }
    return weight + 2 <= WEIGHT_LIMIT && children < LOADER_CHILD_LIMIT;
}

/*
 * Does one step in each iteration of the loop. It is a timer, since a deferred source would starve
 * the others of its priority.
 */
static int on_dispatch(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct loader *loader = data;
    struct loader_job *job, *next = NULL, *mapping = NULL;
    int stuck = 0;
    foreach (job, &loader->jobs) {
        stuck += job_is_stuck(job);
        if (job->state == JOB_MAPPING && !mapping)
            mapping = job;
        if (job->state == JOB_QUEUED && (!next || job_priority(job) > job_priority(next)) &&
            budget_admits(job))
            next = job;
    }
    if (next && stuck > 0 && job_drive_is_hung(next))
        job_fail(next, "its drive does not answer");
    else if (mapping)
        job_map_slice(mapping);
    else if (next && job_has_room(next))
        job_run(next);
    else
        return 0;
    timer_set(loader->dispatch_timer, 0);
    return 0;
}

/* The job must be running. */
static usec_t job_time_limit(const struct loader_job *job)
{
    usec_t time = job->loader->limits.time;
    if (job->kind == JOB_INSPECT || (job->kind == JOB_SLIDE && job->request->slide.page))
        return time / PAGE_TIME_DIVISOR;
    return job->kind == JOB_SCAN ? time * SCAN_TIME_FACTOR : time;
}

static bool job_check_timeout(struct loader_job *job)
{
    if (job->state != JOB_RUNNING)
        return false;
    const struct loader_limits *limits = &job->loader->limits;
    usec_t limit = job_time_limit(job);
    if (job->idle < limits->silence && job->age <= limit)
        return false;
    if (pread(job->reply_fd, &job->reply, sizeof(job->reply), 0) != sizeof(job->reply))
        job->reply.step = 0;
    /* Blame the file only if the child spent its time computing, and not blocked. */
    job->reply.status = job->cpu_time > limit / 2 ? REPLY_REFUSED : REPLY_FAILED;
    if (job->age > limit)
        error_set(&job->reply.error, "takes more than %g s to read", (double)limit / SECOND);
    else
        error_set(&job->reply.error, "timed out: the loader or the drive hung for %g s",
                  (double)limits->silence / SECOND);
    return true;
}

static int on_tick(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct loader *loader = data;
    bool again = false, stalled = false;
    struct loader_job *job;
    foreach (job, &loader->jobs) {
        if (job->state == JOB_RUNNING) {
            usec_t cpu_time = sandbox_cpu_time(job->pid);
            job->idle = cpu_time == job->cpu_time ? job->idle + TICK : 0;
            job->cpu_time = cpu_time;
            stalled |= job->idle == STALL;
        } else if (job->state != JOB_KILLED) {
            continue;
        } else if (!job->child) {
            job_watch_child(job);
        }
        job->age += TICK;
        again |= !job_is_stuck(job) || !job->child;
    }
    if (again)
        timer_set(loader->tick, TICK);
    timer_set(loader->dispatch_timer, 0);

    /* Ends one job each tick, since its callback may cancel any other. */
    foreach (job, &loader->jobs)
        if (job_check_timeout(job))
            break;
    if (job)
        job_end(job);
    if (stalled && loader->settled)
        loader->settled(loader->settled_data);
    return 0;
}

bool job_is_stalled(const struct loader_job *job)
{
    return job && job->state == JOB_RUNNING && job->idle >= STALL;
}

struct job_request *job_request_create(enum job_kind kind, size_t extra)
{
    struct job_request *request = calloc(1, sizeof(*request) + extra);
    if (!request)
        return NULL;
    request->kind = kind;
    for (int i = 0; i < INPUT_LIMIT; i++)
        request->inputs[i] = -1;
    return request;
}

/*
 * Hashes the file's folder, and the path's first two components, such as /mnt/nas. Those stand in
 * for the mount point, since looking that up could hang.
 */
static void job_hash_path(struct loader_job *job, const char *path)
{
    const char *folder_end = strrchr(path, '/'), *tree_end = path;
    if (!folder_end)
        return;
    for (int i = 0; i < 2 && tree_end < folder_end; i++)
        tree_end = strchr(tree_end + 1, '/');
    job->path_hashes[0] = hash_bytes(job->kind == JOB_SCAN, path, folder_end - path);
    job->path_hashes[1] = hash_bytes(0, path, tree_end - path);
}

struct loader_job *job_start(struct loader *loader, struct job_request *request, size_t extra,
                             const char *path, const struct job_handler *handler, void *data)
{
    struct loader_job *job = malloc(sizeof(*job));
    if (!job) {
        free(request);
        return NULL;
    }
    *job = (struct loader_job){.loader = loader,
                               .kind = request->kind,
                               .handler = handler,
                               .data = data,
                               .request = request,
                               .request_size = sizeof(*request) + extra};
    job_hash_path(job, path);
    TAILQ_INSERT_TAIL(&loader->jobs, job, link);
    timer_set(loader->dispatch_timer, 0);
    return job;
}

void job_prioritize(struct loader_job *job)
{
    if (!job || job->urgent)
        return;
    job->urgent = true;
    timer_set(job->loader->dispatch_timer, 0);
}

/* Forgets the paths of the oldest few only, or every change of mounts would add stuck children. */
void jobs_retry_stuck_paths(struct loader *loader)
{
    int left = LOADER_CHILD_LIMIT / 4;
    struct loader_job *job;
    foreach (job, &loader->jobs)
        if (job_is_stuck(job) && left-- > 0)
            memset(job->path_hashes, 0, sizeof(job->path_hashes));
}

bool jobs_init(struct loader *loader)
{
    TAILQ_INIT(&loader->jobs);
    loader->dispatch_timer = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_dispatch, loader);
    loader->tick = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_tick, loader);
    loader->memory_timer =
        timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_memory_timer, loader);
    return loader->dispatch_timer && loader->tick && loader->memory_timer;
}

void jobs_finish(struct loader *loader)
{
    for (struct loader_job *job = TAILQ_FIRST(&loader->jobs), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        if (job->state == JOB_RUNNING)
            job_cancel(job);
        if (job->state == JOB_KILLED)
            waitpid(job->pid, NULL, WNOHANG);
        job_free(job);
    }
    sd_event_source_disable_unref(loader->dispatch_timer);
    sd_event_source_disable_unref(loader->tick);
    sd_event_source_disable_unref(loader->memory_timer);
}
