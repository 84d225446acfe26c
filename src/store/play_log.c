#include "store/play_log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "store/file_job.h"
#include "util/json.h"
#include "util/log.h"

/* A slide's line is as readers of format 1 know it. The others have a number that they can skip. */
#define SLIDE_FORMAT 1
#define EVENT_FORMAT 2

/* Signs are switched off at the wall, so a slide that stays is logged before it goes. */
#define FIRST_LINE_AFTER (60 * SECOND)
#define SEEN_LINE_EVERY (3600 * SECOND)

/* Bytes that wait for a disk which is full or hangs. */
#define BACKLOG_BYTES ((size_t)256 * 1024)
/* How long the exit waits for a drive that does not answer. */
#define EXIT_TIMEOUT (2 * SECOND)

struct play_log {
    void (*wake)(void *data);
    void *data;
    const char *path;
    struct file_job job;
    uint64_t path_hash; /* of the file that the job was last given */
    char *backlog;
    size_t length, submitted; /* of the backlog, and of its part that the job has */
};

/* The present time in UTC, in the form of RFC 3339. */
static json_t *json_wall_time(void)
{
    usec_t wall = clock_wall();
    time_t seconds = (time_t)(wall / SECOND);
    struct tm utc;
    char date[32] = "";
    if (gmtime_r(&seconds, &utc))
        strftime(date, sizeof(date), "%FT%T", &utc);
    return json_sprintf("%s.%03dZ", date, (int)(wall % SECOND / MSEC));
}

/* Adds a line, which it steals, to the backlog. An empty `display` is left out of it. */
static void add_line(struct play_log *log, const char *display, json_t *line)
{
    if (*display)
        json_object_set_new(line, "display", json_text(display));
    json_object_set_new(line, "host", json_host());
    char *text = log->path ? json_line(line) : NULL;
    size_t length = text ? log->length + strlen(text) : 0;
    char *grown = text && length <= BACKLOG_BYTES ? realloc(log->backlog, length + 1) : NULL;
    if (grown) {
        memcpy(grown + log->length, text, length - log->length + 1);
        log->backlog = grown;
        log->length = length;
    } else if (text) {
        log_error("cannot write %s: the disk does not keep up, so lines are lost", log->path);
    }
    free(text);
    json_decref(line);
}

/* Begins a line that is not a slide's. */
static json_t *event_line(const char *event)
{
    return json_pack("{sisoss}", "format", EVENT_FORMAT, "time", json_wall_time(), "event", event);
}

/* Starts to count the time for which the slide is seen. */
static void start_counting(struct play_track *track, usec_t time)
{
    track->seen_since = time;
    if (!track->logged)
        json_object_set_new(track->line, "time", json_wall_time());
}

/* When a slide that stays on the screen gets its next line. */
static usec_t next_line_due(const struct play_track *track)
{
    return track->seen_since + (track->logged ? SEEN_LINE_EVERY : FIRST_LINE_AFTER);
}

void play_track_leave(struct play_track *track, usec_t time)
{
    if (!track->seen_since)
        return;
    json_t *line = track->logged ? event_line("seen") : json_copy(track->line);
    if (track->logged)
        json_object_set(line, "slide", json_object_get(track->line, "scene"));
    json_object_set_new(line, "seen_ms", json_integer(MAX_OF(time - track->seen_since, 0) / MSEC));
    add_line(track->log, track->display, line);
    track->logged = true;
    track->seen_since = 0;
}

void play_track_finish(struct play_track *track)
{
    play_track_leave(track, clock_now());
    json_decref(track->line);
    track->line = NULL;
    track->logged = false;
}

void play_track_arrive(struct play_track *track, const struct played_slide *slide, bool visible,
                       usec_t time)
{
    play_track_finish(track);
    track->line = json_pack("{sisnsoso}", "format", SLIDE_FORMAT, "time", "scene",
                            json_text(slide->scene), "playlist", json_text(slide->playlist));
    if (slide->partner)
        json_object_set_new(track->line, "partner", json_text(slide->partner));
    if (slide->text)
        json_object_set_new(track->line, "text", json_text(slide->text));
    if (slide->alert)
        json_object_set_new(track->line, "alert", json_true());
    /* A slide with no hold may be gone again before the next update. */
    if (visible)
        start_counting(track, time);
}

usec_t play_track_update(struct play_track *track, bool showing, bool powered, usec_t now)
{
    bool seen = track->line && showing;
    if (!seen || now >= next_line_due(track))
        play_track_leave(track, now);
    if (track->off == powered) {
        track->off = !powered;
        json_t *line = event_line("power");
        json_object_set_new(line, "power", json_string(powered ? "on" : "off"));
        add_line(track->log, track->display, line);
    }
    if (!seen)
        return FOREVER;
    if (!track->seen_since)
        start_counting(track, now);
    return track->log->path ? next_line_due(track) : FOREVER;
}

/* A write has ended. If it failed, its lines stay in the backlog. */
static void on_written(void *data, enum file_result result, const char *output, size_t size)
{
    (void)output, (void)size;
    struct play_log *log = data;
    if (result == FILE_DONE) {
        log->length -= log->submitted;
        memmove(log->backlog, log->backlog + log->submitted, log->length + 1);
    }
    log->wake(log->data);
}

/* Starts to append the backlog to the file, unless a write is under way. */
static void write_backlog(struct play_log *log)
{
    if (!log->path || !log->length || file_job_is_busy(&log->job))
        return;
    log->path_hash = hash_bytes(0, log->path, strlen(log->path));
    log->submitted = log->length;
    file_job_start(&log->job,
                   &(struct file_request){FILE_APPEND, log->path, log->backlog, .fd = -1});
}

usec_t play_log_update(struct play_log *log, usec_t now)
{
    struct file_job *job = &log->job;
    /* After a reload has named another file, the old one's failures no longer count. */
    if (file_job_problem(job, now) &&
        (!log->path || hash_bytes(0, log->path, strlen(log->path)) != log->path_hash))
        file_job_cancel(job);
    if (!log->path)
        return FOREVER;
    if (now >= job->retry_at)
        write_backlog(log);
    return log->length && !file_job_is_busy(job) ? job->retry_at : file_job_deadline(job, now);
}

const char *play_log_problem(const struct play_log *log, usec_t now)
{
    return log->path ? file_job_problem(&log->job, now) : NULL;
}

struct play_log *play_log_create(sd_event *loop, void (*wake)(void *data), void *data)
{
    struct play_log *log = malloc(sizeof(*log));
    if (!log)
        return NULL;
    *log = (struct play_log){.wake = wake, .data = data};
    file_job_init(&log->job, loop, on_written, log);
    return log;
}

void play_log_set_path(struct play_log *log, const char *path)
{
    log->path = path;
}

void play_log_start(struct play_log *log)
{
    json_t *line = event_line("start");
    json_object_set_new(line, "version", json_string(LUMAD_VERSION));
    add_line(log, "", line);
}

void play_log_stop(struct play_log *log)
{
    add_line(log, "", event_line("stop"));
    if (file_job_wait(&log->job, EXIT_TIMEOUT)) {
        write_backlog(log);
        file_job_wait(&log->job, EXIT_TIMEOUT);
    }
}

void play_log_destroy(struct play_log *log)
{
    if (!log)
        return;
    file_job_cancel(&log->job);
    free(log->backlog);
    free(log);
}
