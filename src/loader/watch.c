/*
 * The child lists the sources and adds the inotify watches, since both can hang. This side reads
 * the events and decides when to scan again. While a scan runs, events wait in the kernel, so that
 * they are judged by the keys which that scan brings.
 *
 * A scan may ask for files to be read, as to count a PDF's pages. The inspector does that, and
 * another scan follows. The first one's listing is a guess, and is held back for a while.
 * Where many photos are still to be read, it is held back only until some of them have been.
 */
#include "loader/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "ini_trust.h"
#include "inspector.h"
#include "job.h"
#include "scan/result.h"
#include "util/log.h"
#include "util/timer.h"

#define DEBOUNCE (100 * MSEC)       /* a scan waits for this long a gap in the events */
#define DEBOUNCE_LIMIT (600 * MSEC) /* the longest that a scan waits for such a gap */
#define IDLE_PAUSE SECOND           /* between reads of events that concern no slide */
#define RETRY (30 * SECOND)
#define GUESS_DELAY (3 * SECOND) /* the longest that a listing waits for files to be read */

struct watch {
    struct loader *loader;
    watch_changed *changed;
    void *data;
    struct scan_query query;
    struct scan_line *lines;
    size_t line_bytes;
    struct source_problem *problems;
    bool *hangs;

    int inotify;
    sd_event_source *events, *mounts, *debounce, *rescan;
    usec_t dirty_since; /* or 0 */
    usec_t retry_at;    /* when sources that hang are tried again */
    int failures;

    struct inspector *inspector;
    int guesses;     /* scans in a row that had unread files */
    usec_t guess_at; /* when such a scan's listing will have to do */

    struct ini_trust ini_trust;

    struct loader_job *job;
    struct block *latest; /* the last scan, for its keys */
    struct block *listed; /* the scan that the listing lies in */
    uint64_t version;
    struct listing listings[2], *listing;
};

static void watch_scan(struct watch *watch);

static const char *source_path(const struct watch *watch, size_t index)
{
    uint32_t offset = watch->lines[index].path;
    return offset ? (const char *)watch->lines + offset : "";
}

static bool event_matters(const struct watch *watch, const struct inotify_event *event)
{
    if (!watch->latest)
        return true;
    struct scan_view scan = scan_view(watch->latest->payload);
    return scan_event_matters(&scan, event);
}

static void mark_dirty(struct watch *watch)
{
    if (!watch->dirty_since)
        watch->dirty_since = clock_now();
}

/* Reads the inotify events. A timer paces this, so that a storm of events costs few turns. */
static void read_events(struct watch *watch)
{
    _Alignas(struct inotify_event) char buffer[16384];
    bool any = false, matters = false;
    ssize_t size = 0;
    for (int i = 0; i < 8 && (size = read(watch->inotify, buffer, sizeof(buffer))) > 0; i++) {
        any = true;
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            matters = matters || event_matters(watch, event);
            ini_trust_event(&watch->ini_trust, event);
            at += sizeof(*event) + event->len;
        }
    }
    if (matters)
        mark_dirty(watch);
    if (watch->events)
        sd_event_source_set_enabled(watch->events, any ? SD_EVENT_OFF : SD_EVENT_ON);
    if (watch->dirty_since && (!matters || clock_now() - watch->dirty_since >= DEBOUNCE_LIMIT))
        watch_scan(watch);
    else if (any)
        timer_set(watch->debounce, matters || size > 0 ? DEBOUNCE : IDLE_PAUSE);
}

static int on_events(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)fd, (void)events;
    read_events(data);
    return 0;
}

static int on_debounce(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    read_events(data);
    return 0;
}

static int on_rescan(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    watch_scan(data);
    return 0;
}

static int on_mounts(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)fd, (void)events;
    struct watch *watch = data;
    jobs_retry_stuck_paths(watch->loader);
    watch->retry_at = 0;
    if (!watch->job && !watch->dirty_since)
        timer_set(watch->debounce, DEBOUNCE);
    mark_dirty(watch);
    return 0;
}

static bool check_scan(void *data, const struct block *block, size_t from, size_t to)
{
    const struct watch *watch = data;
    return scan_check(block->payload, block->size, &watch->query, watch->lines, from, to);
}

/* Keeps a source's problem, of at most `limit` bytes. If it is new, logs it and returns true. */
static bool note_problem(struct watch *watch, size_t index, const char *text, size_t limit)
{
    struct source_problem problem;
    snprintf(problem.text, sizeof(problem.text), "%.*s", (int)limit, text);
    if (strcmp(problem.text, watch->problems[index].text) == 0)
        return false;
    watch->problems[index] = problem;
    if (problem.text[0])
        log_warning("%s: %s", source_path(watch, index), problem.text);
    return true;
}

/* Alternates between two listings, since the callback still reads the old one. */
static void watch_publish(struct watch *watch, struct listing listing, struct block *block)
{
    struct block *old = watch->listed;
    watch->listing = &watch->listings[watch->listing == watch->listings];
    *watch->listing = listing;
    watch->listing->problems = watch->problems;
    watch->listed = block_ref(block);
    watch->changed(watch->data, watch->listing);
    block_unref(old);
}

/* The inspector has learnt something. A file that keeps changing must not make scans spin. */
static void on_inspected(void *data)
{
    struct watch *watch = data;
    if (watch->job)
        mark_dirty(watch);
    else
        timer_set(watch->rescan, watch->guesses > 1 ? DEBOUNCE_LIMIT : 0);
}

/* Whether the scan's listing is held back. If so, another scan has been arranged. */
static bool waits_for_facts(struct watch *watch, struct block *block)
{
    if (!inspector_update(watch->inspector, block)) {
        timer_set(watch->rescan, SECOND);
        return true;
    }
    const struct scan_header *header = scan_view(block->payload).header;
    if (!header->unread) {
        watch->guesses = 0;
        return false;
    }
    if (watch->guesses++ == 0)
        watch->guess_at = clock_now() + GUESS_DELAY;
    bool is_long = watch->query.asks && header->unread > PHOTO_BATCH;
    if (clock_now() >= watch->guess_at || (is_long && header->unread < header->facts))
        return false;
    timer_set_at(watch->rescan, watch->guess_at);
    return true;
}

static void scan_succeeded(struct watch *watch, const struct job_reply *reply, struct block *block)
{
    struct scan_view scan = scan_view(block->payload);
    block_unref(watch->latest);
    watch->latest = block_ref(block);
    watch->failures = 0;
    if (waits_for_facts(watch, block))
        return;
    bool changed = false;
    usec_t delay = scan.header->rescan_ms ? scan.header->rescan_ms * MSEC : FOREVER;
    for (size_t i = 0; i < watch->query.sources; i++) {
        watch->hangs[i] = watch->lines[i].skip;
        if (watch->hangs[i]) {
            delay = MIN_OF(delay, MAX_OF(watch->retry_at - clock_now(), DEBOUNCE));
            continue;
        }
        watch->lines[i].was_file = scan.reports[i].is_file;
        changed |= note_problem(watch, i, scan.reports[i].problem, sizeof(scan.reports[i].problem));
    }
    ini_trust_scanned(&watch->ini_trust, scan.header->ini_version, scan.header->kept_back,
                      clock_now());
    if (scan.header->kept_back)
        delay = MIN_OF(delay, MAX_OF(ini_trust_time(&watch->ini_trust) - clock_now(), DEBOUNCE));
    if (delay != FOREVER)
        timer_set(watch->rescan, delay);
    if (reply->status == REPLY_UNCHANGED && watch->listing) {
        if (changed)
            watch_publish(watch, *watch->listing, watch->listed);
        return;
    }
    watch->version = reply->version;
    struct listing listing = {.entries = scan.entries,
                              .count = scan.header->entries,
                              .names = scan.names,
                              .unreachable = scan.header->unreachable,
                              .details = scan.details,
                              .settings = scan.settings,
                              .notes = scan.notes,
                              .settings_count = scan.header->settings,
                              .note_count = scan.header->notes,
                              .texts = scan.texts,
                              .ini_version = scan.header->ini_version};
    watch_publish(watch, listing, block);
}

static void scan_failed(struct watch *watch, const struct job_reply *reply)
{
    /* A source that hangs is passed over for a while, so that the others stay live. */
    size_t index = (size_t)reply->step - 1;
    bool hung = index < watch->query.sources && !watch->lines[index].skip, retried = false;
    if (hung) {
        watch->hangs[index] = true;
        note_problem(watch, index, reply->error.text, sizeof(reply->error.text));
    }
    for (size_t i = 0; i < watch->query.sources; i++)
        retried |= watch->hangs[i] && !watch->lines[i].skip;
    if (retried) {
        watch->retry_at = clock_now() + RETRY;
        timer_set(watch->rescan, 0);
        return;
    }

    if (++watch->failures == 2)
        log_warning("cannot list the slides: %s", reply->error.text);
    timer_set(watch->rescan, MIN_OF(DEBOUNCE << MIN_OF(watch->failures, 16), RETRY));
    if (watch->listing || watch->failures != 2)
        return;
    for (size_t i = 0; i < watch->query.sources; i++)
        snprintf(watch->problems[i].text, sizeof(watch->problems[i].text), "%.500s",
                 reply->error.text);
    watch_publish(watch, (struct listing){.names = "", .unreachable = ALL_SOURCES}, NULL);
}

static void on_done(void *data, const struct job_reply *reply, struct block *block)
{
    struct watch *watch = data;
    watch->job = NULL;
    timer_set(watch->debounce, DEBOUNCE);
    if (block)
        scan_succeeded(watch, reply, block);
    else
        scan_failed(watch, reply);
}

static void watch_scan(struct watch *watch)
{
    static const struct job_handler handler = {.check = check_scan, .done = on_done};
    timer_set(watch->debounce, FOREVER);
    timer_set(watch->rescan, FOREVER);
    if (watch->events)
        sd_event_source_set_enabled(watch->events, SD_EVENT_OFF);
    watch->dirty_since = 0;

    const char *hung_path = "";
    bool retry = clock_now() >= watch->retry_at;
    for (size_t i = 0; i < watch->query.sources; i++) {
        watch->lines[i].skip = watch->hangs[i] && !retry;
        if (watch->hangs[i] && retry)
            hung_path = source_path(watch, i);
    }
    size_t fact_count;
    const struct file_facts *facts = inspector_hand_over(watch->inspector, &fact_count);
    size_t fact_bytes = fact_count * sizeof(*facts), bytes = fact_bytes + watch->line_bytes;
    struct job_request *request = job_request_create(JOB_SCAN, bytes);
    if (request) {
        request->inputs[INPUT_INOTIFY] = watch->inotify;
        request->inputs[INPUT_LISTING] = watch->listed ? watch->listed->fd : -1;
        request->known_version = watch->version;
        request->scan = watch->query;
        request->scan.facts = fact_count;
        request->scan.has_trusted_ini = clock_now() >= ini_trust_time(&watch->ini_trust);
        request->scan.trusted_ini = watch->ini_trust.version;
        if (fact_count)
            memcpy(request + 1, facts, fact_bytes);
        memcpy((char *)(request + 1) + fact_bytes, watch->lines, watch->line_bytes);
        watch->job = job_start(watch->loader, request, bytes, hung_path, &handler, watch);
    }
    if (!watch->job)
        timer_set(watch->rescan, SECOND);
}

/* If this fails, the child gets no inotify descriptor and asks for periodic rescans. */
static void watch_listen(struct watch *watch)
{
    sd_event *loop = watch->loader->loop;
    int mounts = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    if (mounts < 0)
        return;
    if (sd_event_add_io(loop, &watch->mounts, mounts, EPOLLPRI, on_mounts, watch) < 0) {
        close(mounts);
        return;
    }
    sd_event_source_set_io_fd_own(watch->mounts, true);
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd >= 0 && sd_event_add_io(loop, &watch->events, fd, EPOLLIN, on_events, watch) >= 0)
        watch->inotify = fd;
    else
        close_async(fd);
}

struct watch *watch_create(struct loader *loader, const struct slide_source *sources, size_t count,
                           const struct listing_rules *rules, watch_changed *changed, void *data)
{
    struct watch *watch = malloc(sizeof(*watch));
    if (!watch)
        return NULL;
    *watch = (struct watch){.loader = loader, .changed = changed, .data = data, .inotify = -1};
    watch->lines = scan_query_pack(&watch->query, sources, count, rules, &watch->line_bytes);
    watch->problems = calloc(count + 1, sizeof(*watch->problems));
    watch->hangs = calloc(count + 1, sizeof(*watch->hangs));
    watch->debounce = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_debounce, watch);
    watch->rescan = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_rescan, watch);
    watch->inspector = inspector_create(loader, on_inspected, watch);
    if (!watch->lines || !watch->problems || !watch->hangs || !watch->debounce || !watch->rescan ||
        !watch->inspector) {
        watch_destroy(watch);
        return NULL;
    }
    watch_listen(watch);
    watch_scan(watch);
    return watch;
}

void watch_destroy(struct watch *watch)
{
    if (!watch)
        return;
    job_cancel(watch->job);
    inspector_destroy(watch->inspector);
    sd_event_source_disable_unref(watch->events);
    sd_event_source_disable_unref(watch->mounts);
    sd_event_source_disable_unref(watch->debounce);
    sd_event_source_disable_unref(watch->rescan);
    close_async(watch->inotify);
    block_unref(watch->latest);
    block_unref(watch->listed);
    free(watch->lines);
    free(watch->problems);
    free(watch->hangs);
    free(watch);
}
