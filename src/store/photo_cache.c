/* The file is a header, and then a table of `struct file_facts` as it lies in memory. */
#include "store/photo_cache.h"

#include <stdlib.h>
#include <string.h>

#include "loader/saved_facts.h"
#include "scan/query.h"
#include "store/file_job.h"

/* Change the number along with the records, or with the way in which their values are found. */
#define FORMAT "lumad photos 1\n"
_Static_assert(sizeof(struct file_facts) == 48, "the records have changed, and so must FORMAT");

/* Files that no playlist lists, as on a stick that is unplugged, are kept up to this number. */
#define ABSENT_LIMIT 50000
#define RECORD_LIMIT (SCAN_FILE_LIMIT + ABSENT_LIMIT)

#define WRITE_INTERVAL (3600 * SECOND) /* spares an SD card where photos trickle in */
#define MANY_PHOTOS 1000               /* do not wait for that interval */
#define LONGEST_READING (600 * SECOND) /* after which a part of the work is saved */
#define FLUSH_SILENCE SECOND

struct contents {
    char format[sizeof(FORMAT)];
    uint64_t count, checksum;
    struct file_facts records[];
};

struct photo_cache {
    struct loader *loader;
    void (*wake)(void *data);
    void *data;
    char *path; /* NULL while no playlist has use for the file */
    struct file_job job;
    bool reading, pending;
    struct contents *contents; /* or NULL */

    uint64_t saved,
        saving; /* loader_photos_read() as of the last good write, and of the last try */
    usec_t dirty_since, quiet_until;
};

static size_t size_of(size_t count)
{
    return sizeof(struct contents) + count * sizeof(struct file_facts);
}

/* Word by word, since the loop waits for it. */
static uint64_t checksum_of(const struct contents *contents)
{
    uint64_t sum = contents->count, word;
    const char *bytes = (const char *)contents->records;
    for (size_t at = 0; at < contents->count * sizeof(struct file_facts); at += sizeof(word)) {
        memcpy(&word, bytes + at, sizeof(word));
        sum = hash_mix(sum, word);
    }
    return sum;
}

static void tell_loader(struct photo_cache *cache, bool pending)
{
    const struct contents *contents = cache->contents;
    cache->pending = pending;
    loader_set_saved_facts(cache->loader,
                           (struct saved_facts){contents ? contents->records : NULL,
                                                contents ? contents->count : 0, pending});
}

static void set_contents(struct photo_cache *cache, struct contents *contents)
{
    free(cache->contents);
    cache->contents = contents;
    tell_loader(cache, false);
}

/* A copy of a file that is whole and of this format, or NULL. */
static struct contents *decode(const char *bytes, size_t size)
{
    bool fits = size >= size_of(0) && size <= size_of(RECORD_LIMIT);
    struct contents *contents = fits ? malloc(size) : NULL;
    if (!contents)
        return NULL;
    memcpy(contents, bytes, size);
    if (memcmp(contents->format, FORMAT, sizeof(FORMAT)) == 0 && contents->count <= RECORD_LIMIT &&
        size_of(contents->count) == size && contents->checksum == checksum_of(contents))
        return contents;
    free(contents);
    return NULL;
}

static void on_done(void *data, enum file_result result, const char *output, size_t size)
{
    struct photo_cache *cache = data;
    if (cache->reading) {
        set_contents(cache, result == FILE_DONE ? decode(output, size) : NULL);
        if (result == FILE_DONE && !cache->contents)
            log_info("%s is damaged or from another version: reading the photos again",
                     cache->path);
    } else if (result == FILE_DONE) {
        cache->saved = cache->saving;
    }
    cache->reading = false;
    cache->wake(cache->data);
}

/* Adds a sorted table's photos to `*data`, whose own records win. Without memory it adds none. */
static void merge(void *data, const struct file_facts *table, size_t count)
{
    struct contents *old = *(struct contents **)data;
    size_t old_count = old ? old->count : 0, room = MIN_OF(old_count + count, RECORD_LIMIT);
    struct contents *merged = malloc(size_of(room));
    if (!merged)
        return;
    *merged = (struct contents){.format = FORMAT};
    for (size_t i = 0, k = 0; i < count || k < old_count;) {
        if (k < old_count && (i == count || old->records[k].key <= table[i].key)) {
            i += i < count && old->records[k].key == table[i].key;
            merged->records[merged->count++] = old->records[k++];
            continue;
        }
        const struct file_facts *facts = &table[i++];
        if (facts->state == FACTS_READ && facts->asks & ASK_PHOTO &&
            merged->count + old_count - k < room)
            merged->records[merged->count++] = *facts;
    }
    free(old);
    *(struct contents **)data = merged;
}

static void start_writing(struct photo_cache *cache, usec_t now)
{
    struct contents *contents = NULL;
    const struct contents *old = cache->contents;
    cache->saving = loader_photos_read(cache->loader);
    cache->dirty_since = FOREVER;
    cache->quiet_until = now + WRITE_INTERVAL;
    loader_for_each_facts(cache->loader, merge, &contents);
    if (contents && old && old->count <= contents->count + ABSENT_LIMIT)
        merge(&contents, old->records, old->count);
    if (!contents)
        return;
    contents->checksum = checksum_of(contents);
    set_contents(cache, contents);
    file_job_start(&cache->job, &(struct file_request){.verb = FILE_WRITE_CACHE,
                                                       .path = cache->path,
                                                       .text = (const char *)contents,
                                                       .size = size_of(contents->count),
                                                       .fd = -1});
}

static const char *wanted_path(const struct config *config)
{
    for (size_t i = 0; i < config->playlist_count; i++)
        if (scan_asks(&config->playlists[i].rules) & ASK_PHOTO)
            return config->daemon.cache_file;
    return NULL;
}

static void follow_path(struct photo_cache *cache, const char *path)
{
    if (path && cache->path ? strcmp(path, cache->path) == 0 : path == cache->path)
        return;
    file_job_cancel(&cache->job);
    set_contents(cache, NULL);
    free(cache->path);
    cache->path = path ? strdup(path) : NULL;
    cache->saved = cache->saving = 0;
    cache->quiet_until = 0;
    struct file_request request = {.verb = FILE_READ_CACHE, .path = cache->path, .fd = -1};
    cache->reading = cache->path && file_job_start(&cache->job, &request);
    tell_loader(cache, cache->reading);
}

static bool is_dirty(const struct photo_cache *cache)
{
    return cache->path && loader_photos_read(cache->loader) > cache->saved;
}

usec_t photo_cache_update(struct photo_cache *cache, const struct config *config, usec_t now)
{
    follow_path(cache, wanted_path(config));
    if (cache->pending && file_job_hangs(&cache->job, now))
        tell_loader(cache, false);
    if (file_job_is_busy(&cache->job) || !is_dirty(cache))
        return file_job_deadline(&cache->job, now);
    cache->dirty_since = MIN_OF(cache->dirty_since, now);
    usec_t due = loader_is_inspecting(cache->loader) ? cache->dirty_since + LONGEST_READING : now;
    if (loader_photos_read(cache->loader) - cache->saving < MANY_PHOTOS)
        due = MAX_OF(due, cache->quiet_until);
    if (due > now)
        return due;
    start_writing(cache, now);
    return cache->quiet_until;
}

void photo_cache_flush(struct photo_cache *cache)
{
    if (!file_job_wait(&cache->job, FLUSH_SILENCE) || !is_dirty(cache))
        return;
    start_writing(cache, clock_now());
    file_job_wait(&cache->job, FLUSH_SILENCE);
}

struct photo_cache *photo_cache_create(sd_event *loop, struct loader *loader,
                                       void (*wake)(void *data), void *data)
{
    struct photo_cache *cache = malloc(sizeof(*cache));
    if (!cache)
        return NULL;
    *cache =
        (struct photo_cache){.loader = loader, .wake = wake, .data = data, .dirty_since = FOREVER};
    file_job_init(&cache->job, loop, on_done, cache);
    return cache;
}

void photo_cache_destroy(struct photo_cache *cache)
{
    if (!cache)
        return;
    file_job_cancel(&cache->job);
    if (cache->path)
        set_contents(cache, NULL);
    free(cache->path);
    free(cache);
}
