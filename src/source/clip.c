/* A video, an animation or a live stream: a decoder's frames, with the slide's words on them. */
#include "source/source.h"

struct clip_source {
    struct clip *clip;
    struct asset *words;
    struct source_play play;
    struct frame_count counted;

    /* The frame that was asked for last. */
    struct video_picture picture;
    uint64_t serial, id; /* `id` is 0 before the first */
    usec_t first_time;   /* for which it was first asked */
};

static void clip_source_finish(struct source source)
{
    struct clip_source *self = source.object;
    clip_close(self->clip);
    asset_unref(self->words);
}

static struct source_status clip_source_status(struct source source)
{
    const struct clip_source *self = source.object;
    struct clip_status status = clip_status(self->clip);
    return (struct source_status){
        .state = status.state == CLIP_OPENING  ? ASSET_LOADING
                 : status.state == CLIP_FAILED ? ASSET_FAILED
                                               : ASSET_READY,
        .error = status.error,
        .refused = status.refused,
        .clip = status.info,
        .ended = status.state == CLIP_ENDED,
    };
}

static struct picture clip_source_picture(struct source source, usec_t time)
{
    struct clip_source *self = source.object;
    const struct clip_frame *frame = clip_frame(self->clip, time + self->play.lead);
    if (!self->id || frame->serial != self->serial) {
        self->serial = frame->serial;
        self->id = picture_new_id();
        self->first_time = time;
        self->picture = frame->picture;
        self->picture.words = asset_words(self->words, &self->picture.words_rect);
    }
    return (struct picture){.video = &self->picture, .id = self->id};
}

static usec_t clip_source_next_change(struct source source, usec_t time)
{
    const struct clip_source *self = source.object;
    /* Another screen has moved the clip on, to a frame that this one has yet to draw. */
    if (self->first_time > time)
        return self->first_time;
    usec_t next = clip_next_frame_time(self->clip);
    return next == FOREVER ? FOREVER : MAX_OF(next - self->play.lead, time + 1);
}

static struct picture_view clip_source_view(struct source source)
{
    const struct clip_source *self = source.object;
    return asset_view(self->words, picture_extent_of(clip_status(self->clip).size));
}

static void clip_source_play(struct source source, const struct source_play *play)
{
    struct clip_source *self = source.object;
    struct playback *playback = &self->play.playback;
    if (play) {
        self->play = *play;
    } else if (playback->running) {
        playback->position = playback_position(playback, clock_now());
        playback->running = false;
    } else {
        return;
    }
    clip_set_playback(self->clip, playback);
    clip_play_sound(self->clip, play ? play->speaker : NULL, self->play.gain);
}

static struct frame_count clip_source_count_frames(struct source source)
{
    struct clip_source *self = source.object;
    struct clip_status status = clip_status(self->clip);
    struct frame_count since = {status.shown - self->counted.shown,
                                status.dropped - self->counted.dropped};
    self->counted = (struct frame_count){status.shown, status.dropped};
    return since;
}

static void clip_source_wait_for(struct source source, usec_t position)
{
    const struct clip_source *self = source.object;
    clip_wait_for(self->clip, position);
}

static const struct source_type clip_type = {
    .finish = clip_source_finish,
    .status = clip_source_status,
    .picture = clip_source_picture,
    .next_change = clip_source_next_change,
    .view = clip_source_view,
    .play = clip_source_play,
    .count_frames = clip_source_count_frames,
    .wait_for = clip_source_wait_for,
};

struct source source_clip(struct clip *clip, struct asset *words)
{
    struct source source =
        clip ? source_create(&clip_type, sizeof(struct clip_source)) : (struct source){0};
    struct clip_source *self = source.object;
    if (!self) {
        clip_close(clip);
        asset_unref(words);
        return source;
    }
    *self = (struct clip_source){.clip = clip, .words = words};
    return source;
}
