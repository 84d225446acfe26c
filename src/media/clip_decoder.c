/* A clip's decoder: takes its reports, and deals with its faults. */
#include <string.h>

#include "clip_state.h"
#include "report.h"
#include "util/log.h"
#include "util/timer.h"

/* Of the limit on a stall: hardware gets a part, since software can step in. */
#define HARDWARE_STALL_DIVISOR 5

/* A decoder that keeps saying that it is busy gets this many times the limit. */
#define BUSY_FACTOR 6

#define HARDWARE_REST (3600 * SECOND)

static void start_decoder(struct clip *clip);

static const char *clip_name(const struct clip *clip)
{
    return clip->request.input < 0 ? clip->request.spec.image : "a client's clip";
}

static bool is_owed_a_frame(const struct clip *clip)
{
    if (!clip->process || clip->queued > 0)
        return false;
    if (clip->info.kind == CLIP_LIVE)
        return clip->playback.running;
    return clip->jumped || clip->current.until < clip->playback.end;
}

static usec_t stall_limit(const struct clip *clip)
{
    bool replaceable = clip->hardware && clip->request.decoder == DECODER_AUTO;
    return clip->media->stall_limit / (replaceable ? HARDWARE_STALL_DIVISOR : 1);
}

/* `heard` says that the decoder has just shown a sign of life. */
static void watch_for_stall(struct clip *clip, bool heard)
{
    bool watching = clip->waiting_since != FOREVER;
    if (!is_owed_a_frame(clip)) {
        clip->waiting_since = FOREVER;
        if (watching)
            timer_set(clip->stall_timer, FOREVER);
    } else if (!watching || heard) {
        usec_t now = clock_now();
        clip->waiting_since = sooner(clip->waiting_since, now);
        timer_set_at(clip->stall_timer,
                     sooner(now + stall_limit(clip),
                            clip->waiting_since + BUSY_FACTOR * clip->media->stall_limit));
    }
}

void clip_decoder_update(struct clip *clip)
{
    clip->control.playback = clip->playback;
    clip->control.showing = clip->current.sent_serial;
    clip->control.kept_from = clip->queued > 0 ? clip->queue[0].sent_serial : clip->received + 1;
    if (clip->process)
        process_send(clip->process, &clip->control);
    watch_for_stall(clip, false);
}

static void stop_decoder(struct clip *clip)
{
    process_end(clip->process);
    clip->process = NULL;
    watch_for_stall(clip, false);
}

/* The frames in the queue still play. */
static void finish(struct clip *clip, const char *cause, bool refused)
{
    stop_decoder(clip);
    error_set(&clip->error, "%s", cause);
    clip->refused = refused;
    media_notify(clip->media);
}

/* A call into a driver cannot be interrupted, so it takes a new process to get away from one. */
static void restart_in_software(struct clip *clip, const char *cause)
{
    log_warning("%s: decoding in software, since with the hardware %s", clip_name(clip), cause);
    stop_decoder(clip);
    clip->media->software_until = clock_now() + HARDWARE_REST;
    clip->request.decoder = DECODER_SOFTWARE;
    clip->request.start = playback_position(&clip->playback, clock_now());
    clip->old_arena = clip->arena;
    clip->arena = (struct arena_view){0};
    /* A clip that has had a frame must go on having one. */
    if (!clip->current.frame.serial && clip->queued > 0)
        clip_frame(clip, clock_now());
    clip->hardware = false;
    clip->received = clip->current.sent_serial = clip->queued = 0;
    clip->jumped = true;
    start_decoder(clip);
}

static void on_lost(void *data, const char *cause, bool crashed)
{
    struct clip *clip = data;
    if (clip->hardware && clip->request.decoder == DECODER_AUTO)
        restart_in_software(clip, cause);
    else
        finish(clip, cause, crashed);
}

static int on_stall(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    struct clip *clip = data;
    struct error cause;
    error_set(&cause, "%s gave no frame for %.0f s",
              clip->info.kind == CLIP_LIVE ? "the stream" : "the decoder or the drive",
              (double)(clock_now() - clip->waiting_since) / SECOND);
    on_lost(clip, cause.text, false);
    return 0;
}

static bool take_frame(struct clip *clip, const struct media_report *report)
{
    const struct frame_report *sent = &report->frame;
    struct queued_frame frame = {
        .frame.position = sent->position,
        .sent_serial = sent->serial,
        .until = sent->until,
        .skipped = sent->skipped,
        .late = playback_position(&clip->playback, clock_now()) > sent->position,
    };
    if (sent->serial != ++clip->received || clip->queued == FRAME_LIMIT ||
        !report_read_frame(sent, &clip->arena, viewport_panel(&clip->request.viewport),
                           &frame.frame.picture))
        return false;
    if (report->jump != clip->control.jump) {
        clip_decoder_update(clip);
        return true;
    }
    clip->has_sound = sent->has_sound && clip->voice.ring >= 0;
    clip->sound_shift = sent->sound_shift;
    clip->size = sent->size;
    if (clip->info.kind == CLIP_NONE)
        clip->info = (struct clip_info){sent->kind, sent->length};
    if (clip->queued == 0)
        media_notify(clip->media);
    clip->queue[clip->queued++] = frame;
    return true;
}

static void take_end(struct clip *clip, const struct end_report *end, const char *cause)
{
    size_t fewest = clip->current.frame.serial ? 0 : 1;
    while (clip->queued > fewest && clip->queue[clip->queued - 1].frame.position > end->last_good)
        clip->queued--;
    bool may_just_end = clip->info.kind == CLIP_LIVE;
    finish(clip, cause[0] || may_just_end ? cause : MALFORMED_REPORT, end->refused != 0);
}

static void on_report(void *data, const struct media_report *report)
{
    struct clip *clip = data;
    char cause[sizeof(report->end.cause)] = "";
    memcpy(cause, report->end.cause, sizeof(cause) - 1);
    clip->hardware = report->hardware != 0;
    if (report->type == REPORT_END)
        take_end(clip, &report->end, cause);
    else if (report->type == REPORT_WARNING)
        log_warning("%s: %s", clip_name(clip), cause);
    else if (report->type != REPORT_BUSY &&
             (report->type != REPORT_FRAME || !take_frame(clip, report)))
        finish(clip, MALFORMED_REPORT, false);
    watch_for_stall(clip, true);
}

static void start_decoder(struct clip *clip)
{
    static const struct process_handler handler = {on_report, on_lost};
    struct media *media = clip->media;
    struct error error;
    if (media->program < 0) {
        error_set(&error, "videos and animations need " MEDIA_PROGRAM ": %s",
                  media->program_error.text);
    } else if (arena_view_create(&clip->arena, &error)) {
        clip->request.arena = clip->arena.fd;
        clip->process = process_start(&media->processes, media->loop, media->program,
                                      &clip->request, &handler, clip, &error);
    }
    if (clip->process)
        clip_decoder_update(clip);
    else
        finish(clip, error.text, false);
}

bool clip_decoder_open(struct clip *clip)
{
    struct media *media = clip->media;
    bool resting = media->decoder == DECODER_AUTO && clock_now() < media->software_until;
    clip->request.decoder = resting ? DECODER_SOFTWARE : media->decoder;
    clip->waiting_since = FOREVER;
    clip->stall_timer = timer_add(media->loop, SD_EVENT_PRIORITY_IDLE, on_stall, clip);
    if (clip->stall_timer)
        start_decoder(clip);
    return clip->stall_timer;
}

void clip_decoder_close(struct clip *clip)
{
    process_end(clip->process);
    sd_event_source_disable_unref(clip->stall_timer);
    arena_view_destroy(&clip->arena);
    arena_view_destroy(&clip->old_arena);
}
