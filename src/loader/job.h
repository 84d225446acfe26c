/* The queue of jobs, and the children that run them. */
#pragma once

#include <sys/queue.h>

#include "block.h"
#include "loader/loader.h"
#include "loader/saved_facts.h"
#include "protocol.h"

/* Under a name that clang-format knows for a loop. */
#define foreach(item, list) TAILQ_FOREACH(item, list, link)

struct loader_job;

struct loader {
    sd_event *loop;
    int program;
    struct loader_limits limits;
    TAILQ_HEAD(, loader_job) jobs;
    sd_event_source *dispatch_timer, *tick, *memory_timer;

    TAILQ_HEAD(, asset) assets; /* the most recently used first */
    void (*settled)(void *data);
    void *settled_data;
    int screenshots;
    struct block *spare; /* of asset_snapshot_for_preview(), or NULL */
    size_t spare_filled; /* how many of its bytes have pages */
    sd_event_source *spare_timer;
    TAILQ_HEAD(, inspector) inspectors;
    struct saved_facts saved;
    uint64_t photos_read;
};

struct job_handler {
    /*
     * Called for one slice of the payload after another, from 0, so that a large result does not
     * hold up the loop. False fails the job. Without it, each slice's pages are made present.
     */
    bool (*check)(void *data, const struct block *block, size_t from, size_t to);

    /* `block` is NULL on failure; take a reference to keep it. The job has been freed. */
    void (*done)(void *data, const struct job_reply *reply, struct block *block);

    /* Optional. The child has descriptors of its own for the inputs from here on. */
    void (*started)(void *data);
};

/* A zeroed request without inputs, followed by `extra` bytes. NULL without memory. */
struct job_request *job_request_create(enum job_kind kind, size_t extra);

/*
 * Takes `request`, whose inputs stay open until the job is done or cancelled. `path` is where the
 * job may hang, or "". Returns NULL when out of memory.
 */
struct loader_job *job_start(struct loader *loader, struct job_request *request, size_t extra,
                             const char *path, const struct job_handler *handler, void *data);

/* Kills or dequeues the job, without calling its handler. Accepts NULL. */
void job_cancel(struct loader_job *job);

/* Puts it ahead of the jobs that are not urgent, in the queue and for memory. Accepts NULL. */
void job_prioritize(struct loader_job *job);

/* Its child has done no work for a second, as on a dead mount. Accepts NULL. */
bool job_is_stalled(const struct loader_job *job);

/* Kills what still runs, without waiting for it. */
void jobs_finish(struct loader *loader);

/* Sets up the empty queue. False without memory. */
bool jobs_init(struct loader *loader);

/* Call it when mounts have changed: lets jobs run again in folders where children are stuck. */
void jobs_retry_stuck_paths(struct loader *loader);

/* The block of the asset that `pixels` lies in, or NULL. */
struct block *assets_find_block(struct loader *loader, const void *pixels);

/* Frees the mask cache. */
void assets_finish(struct loader *loader);

/* Frees the memory that is kept for previews. */
void snapshots_finish(struct loader *loader);
