#include "loader/followed_file.h"

#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "loader/watch.h"
#include "spec/overlay.h"
#include "util/log.h"
#include "util/text.h"
#include "util/timer.h"

#define GRACE SECOND /* for which a file may be missing or empty while it is being saved */
#define FIRST_RETRY (200 * MSEC)
#define LAST_RETRY (30 * SECOND)

struct followed_file {
    struct loader *loader;
    char *path;
    bool is_text;
    struct watch *watch;
    sd_event_source *grace, *retry;
    usec_t retry_delay;

    bool is_listed;
    uint64_t listed_version; /* as the watch saw it last; 0 if it could not */
    uint64_t read_version;   /* that the latest job was started for */
    struct loader_job *job;

    uint64_t version;
    struct block *text;
    struct error problem;
};

static void announce(const struct followed_file *file)
{
    if (file->loader->settled)
        file->loader->settled(file->loader->settled_data);
}

static void take(struct followed_file *file, uint64_t version, struct block *text)
{
    timer_set(file->grace, FOREVER);
    block_unref(file->text);
    file->text = block_ref(text);
    file->version = version;
}

static void take_nothing_soon(const struct followed_file *file)
{
    if (file->version && sd_event_source_get_enabled(file->grace, NULL) <= 0)
        timer_set(file->grace, GRACE);
}

static int on_grace(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    take(data, 0, NULL);
    announce(data);
    return 0;
}

static void retry_later(struct followed_file *file)
{
    file->retry_delay = CLAMP_TO(file->retry_delay * 2, FIRST_RETRY, LAST_RETRY);
    timer_set(file->retry, file->retry_delay);
}

static void start_reading(struct followed_file *file);

static void note_failure(struct followed_file *file, const struct job_reply *reply, bool malformed)
{
    const char *cause = malformed ? "the loader's result is malformed" : reply->error.text;
    bool is_final = reply->status == REPLY_REFUSED;
    /* A file that was only caught while it was being written is no problem yet. */
    if ((is_final || file->retry_delay) && strcmp(cause, file->problem.text) != 0) {
        error_set(&file->problem, "%s", cause);
        log_warning("%s: %s", file->path, cause);
    }
    if (!is_final)
        retry_later(file);
}

static bool is_string(const struct block *block)
{
    return block->size > 0 && block->size <= OVERLAY_TEXT_LIMIT + 1 &&
           block->payload[block->size - 1] == '\0';
}

static void on_read(void *data, const struct job_reply *reply, struct block *block)
{
    struct followed_file *file = data;
    file->job = NULL;
    if (block && is_string(block)) {
        file->retry_delay = 0;
        if (file->listed_version)
            file->problem.text[0] = '\0';
        if (*text_skip_spaces((const char *)block->payload))
            take(file, file->read_version, block);
        else
            take_nothing_soon(file);
    } else if (file->listed_version) {
        note_failure(file, reply, block);
    }
    if (file->listed_version != file->read_version)
        start_reading(file);
    announce(file);
}

/* A job that runs is left to finish, or a file that keeps changing would never be read. */
static void start_reading(struct followed_file *file)
{
    static const struct job_handler handler = {.done = on_read};
    if (file->job || !file->listed_version)
        return;
    timer_set(file->retry, FOREVER);
    file->read_version = file->listed_version;
    size_t extra = strlen(file->path) + 1;
    struct job_request *request = job_request_create(JOB_TEXT, extra);
    if (request) {
        memcpy(request + 1, file->path, extra);
        file->job = job_start(file->loader, request, extra, file->path, &handler, file);
    }
    if (!file->job)
        retry_later(file);
}

static int on_retry(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    start_reading(data);
    return 0;
}

static void on_listing(void *data, const struct listing *listing)
{
    struct followed_file *file = data;
    const char *problem = listing_problem(listing, 0);
    file->is_listed = true;
    file->listed_version = listing->count && !problem ? listing->entries[0].version : 0;
    if (problem || !file->is_text)
        error_set(&file->problem, "%s", problem ? problem : "");
    /* It leaves the listing if it has been deleted, but not if its drive has gone. */
    if (!listing->count && !listing->unreachable)
        take_nothing_soon(file);
    else if (file->is_text)
        start_reading(file);
    else if (file->listed_version)
        take(file, file->listed_version, NULL);
    announce(file);
}

struct followed_file *followed_file_create(struct loader *loader, const char *path, bool is_text)
{
    struct followed_file *file = malloc(sizeof(*file));
    if (!file)
        return NULL;
    *file = (struct followed_file){loader, strdup(path), .is_text = is_text};
    file->grace = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_grace, file);
    file->retry = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_retry, file);
    /* As a scene's image, the path is neither a glob nor a folder, and may have any extension. */
    struct slide_source source = {"overlay", path};
    if (file->path && file->grace && file->retry)
        file->watch =
            watch_create(loader, &source, 1, &(struct listing_rules){0}, on_listing, file);
    if (file->watch)
        return file;
    followed_file_destroy(file);
    return NULL;
}

void followed_file_destroy(struct followed_file *file)
{
    if (!file)
        return;
    watch_destroy(file->watch);
    job_cancel(file->job);
    sd_event_source_disable_unref(file->grace);
    sd_event_source_disable_unref(file->retry);
    block_unref(file->text);
    free(file->path);
    free(file);
}

bool followed_file_is(const struct followed_file *file, const char *path, bool is_text)
{
    return file->is_text == is_text && strcmp(file->path, path) == 0;
}

bool followed_file_is_settled(const struct followed_file *file)
{
    return file->is_listed && !file->job && (!file->retry_delay || file->problem.text[0]);
}

uint64_t followed_file_version(const struct followed_file *file)
{
    return file->version;
}

const char *followed_file_text(const struct followed_file *file)
{
    return file->text ? (const char *)file->text->payload : "";
}

const char *followed_file_problem(const struct followed_file *file)
{
    return file->problem.text[0] ? file->problem.text : NULL;
}
