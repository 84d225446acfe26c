/* A clip's clock, and which of the frames in its queue is due. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "clip_state.h"

/*
 * A position that moves by less is followed by holding or dropping frames. It covers the refreshes
 * by which the frames that are asked for lie ahead of the clock.
 */
#define JUMP (150 * MSEC)

/*
 * The decoder hears of used frames once the queue is shorter than the first of these, and then
 * between two draws. So it decodes a few at a time with warm caches, and does not compete with the
 * renderer for memory. Below the second it hears at once.
 */
#define REFILL_BELOW (110 * MSEC)
#define URGENT_BELOW (60 * MSEC)

struct clip *clip_open(struct media *media, const struct clip_request *request)
{
    struct clip *clip = calloc(1, sizeof(*clip));
    if (!clip)
        return NULL;
    clip->media = media;
    clip->request.input = request->fd < 0 ? -1 : fcntl(request->fd, F_DUPFD_CLOEXEC, 0);
    clip->request.ring = clip->voice.ring = request->spec->sound ? voice_create_ring() : -1;
    clip->request.start = MAX_OF(request->start, 0);
    clip->request.viewport = request->viewport;
    clip->request.spec = *request->spec;
    clip->playback = (struct playback){.position = clip->request.start, .end = FOREVER};
    clip->jumped = true;
    if ((request->fd < 0 || clip->request.input >= 0) && clip_decoder_open(clip))
        return clip;
    clip_close(clip);
    return NULL;
}

void clip_close(struct clip *clip)
{
    if (!clip)
        return;
    clip_decoder_close(clip);
    voice_stop(&clip->voice);
    if (clip->voice.ring >= 0)
        close(clip->voice.ring);
    if (clip->request.input >= 0)
        close(clip->request.input);
    free(clip);
}

static enum clip_state clip_state(const struct clip *clip)
{
    if (clip->info.kind == CLIP_NONE)
        return clip->process ? CLIP_OPENING : CLIP_FAILED;
    return clip->process || clip->queued > 0 ? CLIP_PLAYING : CLIP_ENDED;
}

struct clip_status clip_status(const struct clip *clip)
{
    enum clip_state state = clip_state(clip);
    bool over = state == CLIP_FAILED || state == CLIP_ENDED;
    return (struct clip_status){
        .state = state,
        .info = clip->info,
        .size = clip->size,
        .error = over && clip->error.text[0] ? clip->error.text : NULL,
        .refused = over && clip->refused,
        .shown = clip->shown,
        .dropped = clip->dropped,
        .late = clip->late,
    };
}

/* Empties the queue, and has the decoder fill it from the playback's position. */
static void jump(struct clip *clip)
{
    /* A clip that has had a frame must go on having one. */
    if (!clip->current.frame.serial && clip->queued > 0)
        clip_frame(clip, 0);
    clip->control.jump++;
    clip->queued = 0;
    clip->jumped = true;
    if (!clip->process)
        media_notify(clip->media);
}

static bool playbacks_same(const struct playback *a, const struct playback *b)
{
    return a->running == b->running && a->end == b->end &&
           a->position - (a->running ? a->time : 0) == b->position - (b->running ? b->time : 0);
}

/* The position of the earliest frame that the clip can still give; -1 if it has none. */
static usec_t earliest_position(const struct clip *clip)
{
    if (!clip->jumped)
        return clip->current.frame.position;
    return clip->queued > 0 ? clip->queue[0].frame.position : -1;
}

/* Whether the frames that wait will last for so long, without help from the decoder. */
static bool queue_lasts(const struct clip *clip, usec_t time)
{
    return clip->playback.running && clip->info.kind != CLIP_LIVE && clip->queued >= 2 &&
           clip->queue[clip->queued - 1].until - clip->current.until >= time;
}

void clip_set_playback(struct clip *clip, const struct playback *playback)
{
    if (clip->control.showing != clip->current.sent_serial && !queue_lasts(clip, REFILL_BELOW))
        clip_decoder_update(clip);
    bool live = clip->info.kind == CLIP_LIVE || clip->request.spec.live;
    if (live ? playback->running == clip->playback.running
             : playbacks_same(playback, &clip->playback))
        return;
    usec_t now = clock_now();
    if (live) {
        clip->playback = (struct playback){playback->running,
                                           playback_position(&clip->playback, now), now, FOREVER};
    } else {
        /* A playback that starts at a coming refresh has not jumped back. */
        usec_t time = playback->running ? MAX_OF(now, playback->time) : now;
        usec_t from = playback_position(&clip->playback, time);
        usec_t to = playback_position(playback, time);
        clip->playback = *playback;
        if (llabs(to - from) > JUMP || to < earliest_position(clip) - JUMP)
            jump(clip);
    }
    clip_decoder_update(clip);
}

void clip_play_sound(struct clip *clip, struct speaker *speaker, float gain)
{
    struct playback playback = clip->playback;
    playback.position += clip->sound_shift;
    playback.running &= clip_state(clip) == CLIP_PLAYING;
    if (clip->has_sound)
        voice_play(&clip->voice, speaker, &playback, gain * (1 - clip->request.spec.attenuation));
}

/* Frames that a jump or a stopped playback passes over were never meant to be seen. */
static void count_dropped(struct clip *clip, size_t taken)
{
    if (clip->jumped || !clip->playback.running)
        return;
    for (size_t i = 0; i < taken; i++) {
        const struct queued_frame *frame = &clip->queue[i];
        bool passed_over = i + 1 < taken;
        clip->dropped += (uint64_t)frame->skipped + passed_over;
        clip->late += (uint64_t)frame->skipped + (passed_over && frame->late);
    }
}

const struct clip_frame *clip_frame(struct clip *clip, usec_t time)
{
    usec_t position = playback_position(&clip->playback, time);
    size_t taken = !clip->current.frame.serial && clip->queued > 0;
    while (taken < clip->queued && clip->queue[taken].frame.position <= position)
        taken++;
    if (taken == 0)
        return &clip->current.frame;

    count_dropped(clip, taken);
    clip->current = clip->queue[taken - 1];
    clip->current.frame.serial = ++clip->shown;
    clip->jumped = false;
    clip->queued -= taken;
    for (size_t i = 0; i < clip->queued; i++)
        clip->queue[i] = clip->queue[i + taken];
    if (clip->process)
        arena_view_destroy(&clip->old_arena);
    else if (clip->queued == 0)
        media_notify(clip->media);
    if (!queue_lasts(clip, URGENT_BELOW))
        clip_decoder_update(clip);
    return &clip->current.frame;
}

usec_t clip_frame_end(const struct clip *clip)
{
    return clip->current.until;
}

usec_t clip_next_frame_time(const struct clip *clip)
{
    const struct playback *playback = &clip->playback;
    if (clip->queued == 0 || clip->queue[0].frame.position >= playback->end)
        return FOREVER;
    usec_t ahead = clip->queue[0].frame.position - playback->position;
    if (playback->running)
        return MAX_OF(playback->time + ahead, 0);
    return ahead <= 0 ? 0 : FOREVER;
}

bool clip_wait_for(struct clip *clip, usec_t position)
{
    struct playback stopped = {.position = MAX_OF(position, 0), .end = FOREVER};
    /* On its way to a later position the decoder may have passed over frames. */
    bool goes_back = stopped.position < playback_position(&clip->playback, clock_now());
    clip_set_playback(clip, &stopped);
    if (clip->info.kind != CLIP_LIVE && (goes_back || stopped.position < earliest_position(clip))) {
        jump(clip);
        clip_decoder_update(clip);
    }
    while (clip->process) {
        if (clip->info.kind == CLIP_LIVE ||
            (!clip->jumped && stopped.position < clip->current.until) ||
            (clip->queued > 0 && stopped.position < clip->queue[clip->queued - 1].until))
            break;
        /* Frames that are behind the position must make room. */
        if (clip->queued > 0)
            clip_frame(clip, 0);
        if (sd_event_run(clip->media->loop, UINT64_MAX) < 0)
            return false;
    }
    return clip_state(clip) != CLIP_FAILED;
}
