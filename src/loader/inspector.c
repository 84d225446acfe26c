#include "inspector.h"

#include <stdlib.h>
#include <string.h>

#include "media/media.h"
#include "scan/result.h"
#include "spec/page.h"
#include "util/timer.h"

#define BATCH_LIMIT 32 /* files for one child, which then loads poppler once for them all */
#define LONGEST_WAIT_DOUBLINGS 10

/* A file that is being read. The table may be replaced meanwhile. */
struct ticket {
    uint64_t key, version;
};

struct inspector {
    TAILQ_ENTRY(inspector) link;
    struct loader *loader;
    void (*finished)(void *data);
    void *data;
    sd_event_source *step, *retry;
    int doublings; /* of the wait before failed files are read again */

    struct block *scan; /* where the paths lie */
    struct file_facts *table;
    size_t count;
    size_t next;         /* no record before this one is unread */
    bool has_news;       /* which no scan has been given */
    unsigned asks;       /* the part of ASK_PHOTO that is asked of all the files */
    size_t learnt, told; /* files since it was last idle, and how many at the last `finished` */

    /* Either a job reads the files of the tickets, or a decoder measures that of the first. */
    struct ticket tickets[PHOTO_BATCH];
    size_t ticket_count;
    size_t singles; /* jobs that take one file each, to find the one that failed a batch */
    struct loader_job *job;
    struct media *media;
    struct clip *clip;
};

static const char *path_of(const struct inspector *inspector, const struct file_facts *facts)
{
    return scan_view(inspector->scan->payload).paths + facts->path;
}

/* NULL if the file has changed or left the listing. */
static struct file_facts *find(const struct inspector *inspector, struct ticket ticket)
{
    struct file_facts *facts = facts_find(inspector->table, inspector->count, ticket.key);
    return facts && facts->version == ticket.version ? facts : NULL;
}

static void copy_facts(struct file_facts *to, const struct file_facts *from)
{
    uint32_t path = to->path;
    *to = *from;
    to->path = path;
}

static void set_state(struct inspector *inspector, struct file_facts *facts, enum facts_state state)
{
    facts->state = state;
    facts->unmeasured = false;
    facts->date = MAX_OF(facts->date, TAKEN_UNKNOWN);
    inspector->has_news = true;
    inspector->learnt++;
    inspector->loader->photos_read += inspector->asks && state == FACTS_READ;
    if (state != FACTS_FAILED || timer_is_set(inspector->retry))
        return;
    timer_set(inspector->retry, SECOND << inspector->doublings);
    inspector->doublings = MIN_OF(inspector->doublings + 1, LONGEST_WAIT_DOUBLINGS);
}

/* A file that is incomplete keeps what its last version had, and so its slides keep their place. */
static void take_inspection(struct inspector *inspector, struct file_facts *facts,
                            const struct inspection *found)
{
    if (found->verdict != VERDICT_READ) {
        set_state(inspector, facts,
                  found->verdict == VERDICT_INCOMPLETE ? FACTS_READ : FACTS_FAILED);
        return;
    }
    facts->pages = MIN_OF(found->pages, PAGE_LIMIT);
    facts->taken = found->taken;
    facts->date = found->date;
    facts->aspect = found->aspect;
    facts->live_photo = found->live_photo != 0;
    facts->unmeasured = found->is_clip && facts->asks & ASK_LENGTH;
    if (facts->unmeasured)
        return;
    facts->kind = CLIP_NONE;
    facts->length = 0;
    set_state(inspector, facts, FACTS_READ);
}

static void on_job_done(void *data, const struct job_reply *reply, struct block *block)
{
    struct inspector *inspector = data;
    size_t count = inspector->ticket_count;
    inspector->job = NULL;
    timer_set(inspector->step, 0);
    const struct inspection *found =
        block && block->size == count * sizeof(*found) ? (const void *)block->payload : NULL;
    if (!found && count > 1) {
        inspector->singles = count;
        return;
    }
    /* A file that crashes the child is listed as it is, and loading it will tell the user. */
    struct inspection failure = {.verdict =
                                     reply->status == REPLY_REFUSED ? VERDICT_READ : VERDICT_RETRY};
    for (size_t i = 0; i < count; i++) {
        struct file_facts *facts = find(inspector, inspector->tickets[i]);
        if (facts)
            take_inspection(inspector, facts, found ? &found[i] : &failure);
    }
}

static bool take_known(struct inspector *inspector, struct file_facts *facts,
                       const struct file_facts *table, size_t count)
{
    const struct file_facts *known = facts_find(table, count, facts->key);
    if (!known || known->version != facts->version || known->state != FACTS_READ)
        return false;
    copy_facts(facts, known);
    inspector->has_news = true;
    inspector->learnt++;
    return true;
}

/* Takes the facts from an earlier run, another playlist, or the config before a reload. */
static bool borrow(struct inspector *inspector, struct file_facts *facts)
{
    const struct loader *loader = inspector->loader;
    if (take_known(inspector, facts, loader->saved.table, loader->saved.count))
        return true;
    const struct inspector *other;
    foreach (other, &loader->inspectors)
        if (other != inspector && take_known(inspector, facts, other->table, other->count))
            return true;
    return false;
}

static bool needs_reading(struct inspector *inspector, struct file_facts *facts)
{
    return facts->state == FACTS_UNREAD && !borrow(inspector, facts);
}

/* Starts a job for the next unread file and some that follow it. False when out of memory. */
static bool start_job(struct inspector *inspector)
{
    static const struct job_handler handler = {.done = on_job_done};
    const char *paths[PHOTO_BATCH] = {""};
    size_t limit = inspector->singles ? 1 : inspector->asks ? PHOTO_BATCH : BATCH_LIMIT;
    size_t count = 0, bytes = 0;
    inspector->singles -= inspector->singles > 0;
    for (size_t i = inspector->next; i < inspector->count && count < limit; i++) {
        struct file_facts *facts = &inspector->table[i];
        if (facts->unmeasured || !needs_reading(inspector, facts))
            continue;
        inspector->tickets[count] = (struct ticket){facts->key, facts->version};
        paths[count] = path_of(inspector, facts);
        bytes += strlen(paths[count++]) + 1;
    }
    inspector->ticket_count = count;
    struct job_request *request = job_request_create(JOB_INSPECT, bytes);
    if (!request)
        return false;
    request->paths = count;
    request->asks = inspector->asks;
    char *end = (char *)(request + 1);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, paths[i]) + 1;
    inspector->job = job_start(inspector->loader, request, bytes, paths[0], &handler, inspector);
    return inspector->job;
}

static void on_clip_changed(void *data)
{
    const struct inspector *inspector = data;
    timer_set(inspector->step, 0);
}

/* False when out of memory. */
static bool start_measuring(struct inspector *inspector, const struct file_facts *facts)
{
    if (!inspector->media) {
        inspector->media = media_create(inspector->loader->loop, on_clip_changed, inspector);
        if (!inspector->media)
            return false;
        /* The clips on the screen may need all the hardware decoders there are. */
        media_set_decoder(inspector->media, DECODER_SOFTWARE);
    }
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    const char *path = path_of(inspector, facts);
    memcpy(spec.image, path, strnlen(path, sizeof(spec.image) - 1));
    struct clip_request request = {
        .spec = &spec, .fd = -1, .viewport = viewport_plain((struct size){320, 180})};
    inspector->tickets[0] = (struct ticket){facts->key, facts->version};
    inspector->clip = clip_open(inspector->media, &request);
    /* A clip that fails at once is not announced. */
    timer_set(inspector->step, 0);
    return inspector->clip;
}

static void finish_measuring(struct inspector *inspector)
{
    struct clip_status status = clip_status(inspector->clip);
    if (status.state == CLIP_OPENING)
        return;
    clip_close(inspector->clip);
    inspector->clip = NULL;
    struct file_facts *facts = find(inspector, inspector->tickets[0]);
    if (!facts)
        return;
    if (status.state == CLIP_FAILED && !status.refused) {
        set_state(inspector, facts, FACTS_FAILED);
        return;
    }
    bool has_length =
        status.state != CLIP_FAILED && status.info.length > 0 && status.info.length < FOREVER;
    facts->kind = has_length ? status.info.kind : CLIP_NONE;
    facts->length = has_length ? status.info.length : 0;
    set_state(inspector, facts, FACTS_READ);
}

/* Each report costs a scan, so the next one waits until four times as many files are known. */
static void report_progress(struct inspector *inspector)
{
    if (!inspector->asks || inspector->learnt < MAX_OF(4 * inspector->told, PHOTO_BATCH))
        return;
    inspector->told = inspector->learnt;
    inspector->finished(inspector->data);
}

static int on_step(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct inspector *inspector = data;
    if (inspector->clip)
        finish_measuring(inspector);
    if (inspector->job || inspector->clip || (inspector->asks && inspector->loader->saved.pending))
        return 0;
    /* All that can be had without reading is there for the first report. */
    for (size_t i = 0; inspector->next == 0 && i < inspector->count; i++)
        needs_reading(inspector, &inspector->table[i]);
    for (; inspector->next < inspector->count; inspector->next++) {
        struct file_facts *facts = &inspector->table[inspector->next];
        if (!needs_reading(inspector, facts))
            continue;
        if (!(facts->unmeasured ? start_measuring(inspector, facts) : start_job(inspector)))
            timer_set(inspector->step, SECOND);
        report_progress(inspector);
        return 0;
    }
    inspector->learnt = inspector->told = 0;
    if (!timer_is_set(inspector->retry))
        inspector->doublings = 0;
    if (inspector->has_news)
        inspector->finished(inspector->data);
    return 0;
}

static int on_retry(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct inspector *inspector = data;
    for (size_t i = 0; i < inspector->count; i++)
        if (inspector->table[i].state == FACTS_FAILED)
            inspector->table[i].state = FACTS_UNREAD;
    inspector->next = 0;
    timer_set(inspector->step, 0);
    return 0;
}

bool inspector_update(struct inspector *inspector, struct block *scan)
{
    struct scan_view view = scan_view(scan->payload);
    size_t count = view.header->facts;
    struct file_facts *table = count ? calloc(count, sizeof(*table)) : NULL;
    if (count && !table)
        return false;
    /* The old table has what was learnt while the scan ran. */
    const struct file_facts *old = inspector->table;
    for (size_t i = 0, k = 0; i < count; i++) {
        table[i] = view.facts[i];
        while (k < inspector->count && old[k].key < table[i].key)
            k++;
        if (k < inspector->count && old[k].key == table[i].key &&
            old[k].version == table[i].version)
            copy_facts(&table[i], &old[k]);
    }
    free(inspector->table);
    block_unref(inspector->scan);
    inspector->scan = block_ref(scan);
    inspector->table = table;
    inspector->count = count;
    inspector->asks = count ? table[0].asks & ASK_PHOTO : 0;
    inspector->next = 0;
    timer_set(inspector->step, 0);
    return true;
}

const struct file_facts *inspector_hand_over(struct inspector *inspector, size_t *count)
{
    inspector->has_news = false;
    *count = inspector->count;
    return inspector->table;
}

struct inspector *inspector_create(struct loader *loader, void (*finished)(void *data), void *data)
{
    struct inspector *inspector = malloc(sizeof(*inspector));
    if (!inspector)
        return NULL;
    *inspector = (struct inspector){.loader = loader, .finished = finished, .data = data};
    TAILQ_INSERT_TAIL(&loader->inspectors, inspector, link);
    inspector->step = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_step, inspector);
    inspector->retry = timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_retry, inspector);
    if (inspector->step && inspector->retry)
        return inspector;
    inspector_destroy(inspector);
    return NULL;
}

void inspector_destroy(struct inspector *inspector)
{
    if (!inspector)
        return;
    TAILQ_REMOVE(&inspector->loader->inspectors, inspector, link);
    job_cancel(inspector->job);
    clip_close(inspector->clip);
    media_destroy(inspector->media);
    sd_event_source_disable_unref(inspector->step);
    sd_event_source_disable_unref(inspector->retry);
    block_unref(inspector->scan);
    free(inspector->table);
    free(inspector);
}

void loader_set_saved_facts(struct loader *loader, struct saved_facts saved)
{
    loader->saved = saved;
    struct inspector *inspector;
    foreach (inspector, &loader->inspectors) {
        inspector->next = 0;
        timer_set(inspector->step, 0);
    }
}

uint64_t loader_photos_read(const struct loader *loader)
{
    return loader->photos_read;
}

bool loader_is_inspecting(const struct loader *loader)
{
    const struct inspector *inspector;
    foreach (inspector, &loader->inspectors)
        if (inspector->learnt && inspector->next < inspector->count)
            return true;
    return false;
}

void loader_for_each_facts(const struct loader *loader,
                           void (*visit)(void *data, const struct file_facts *table, size_t count),
                           void *data)
{
    const struct inspector *inspector;
    foreach (inspector, &loader->inspectors)
        visit(data, inspector->table, inspector->count);
}
