/*
 * Plays clips: videos, animations and live streams. Each has a confined lumad-media of its own,
 * which decodes a few frames ahead into shared memory, and then waits for them to be used. Nothing
 * here blocks, and no callback is made from inside the call that asks for it.
 */
#pragma once

#include <systemd/sd-event.h>

#include "pixel/video.h"
#include "sound/speaker.h"
#include "spec/playback.h"
#include "spec/slide.h"

struct media;
struct clip;

/*
 * `changed` is called when a clip's state changes, and when a frame arrives for a clip that had
 * none waiting. It may open and close clips, and may be NULL. Returns NULL only when out of memory:
 * without lumad-media, each clip fails. SIGCHLD must be blocked already, as loader_create() does.
 */
struct media *media_create(sd_event *loop, void (*changed)(void *data), void *data);

/* For tests: with another decoder than lumad-media, or NULL, and another limit on its silence. */
struct media *media_create_with(sd_event *loop, const char *program, usec_t stall_limit,
                                void (*changed)(void *data), void *data);

/* Every clip is closed first. Accepts NULL. */
void media_destroy(struct media *media);

/* For the clips that are opened from here on. */
void media_set_decoder(struct media *media, enum decoder_choice decoder);

/* For the self-test, and it blocks: what lumad-media decodes with, or why it cannot start. */
void media_describe(char *text, size_t size);

struct clip_request {
    const struct slide_spec *spec; /* all of it counts but its words */
    int fd; /* from descriptor_wrap(), read in place of the image, or -1; it is duplicated */
    struct viewport viewport;
    usec_t start; /* the position of the first frame that is needed */
};

/* Starts a decoder, with its playback stopped at `start`. NULL only when out of memory. */
struct clip *clip_open(struct media *media, const struct clip_request *request);

/* Ends the decoder, without waiting for it. Accepts NULL. */
void clip_close(struct clip *clip);

enum clip_state {
    CLIP_OPENING,
    CLIP_FAILED,  /* before its first frame */
    CLIP_PLAYING, /* it has a frame to show, from here on */
    CLIP_ENDED,   /* its last frame is up: a live stream is over, or `error` says what went wrong */
};

struct clip_status {
    enum clip_state state;
    struct clip_info info; /* once it has a frame */
    struct size size;      /* likewise: of its picture, upright and in square pixels */
    const char *error;     /* the cause, without the file's name; else NULL */
    bool refused;          /* once failed: the file is at fault, so a retry is of no use */
    uint64_t shown;        /* frames that clip_frame() has returned */
    uint64_t dropped;      /* frames whose time passed while it ran, and that it never returned */
    /* Those of `dropped` that the decoder had not delivered in time, or skipped to catch up. */
    uint64_t late;
};

struct clip_status clip_status(const struct clip *clip);

/*
 * Sets the clock that the clip follows; it is cheap when nothing changes. A decoder that falls
 * behind skips frames, and it seeks where the position jumps either way. While the playback is
 * stopped it decodes nothing. A live stream keeps its own time, and obeys only `running`.
 */
void clip_set_playback(struct clip *clip, const struct playback *playback);

/*
 * Plays its sound, if its spec asks for that, at `gain` times its volume; a NULL speaker stops it.
 * Call it after clip_set_playback(), and on each pass of the event loop while the clip runs.
 */
void clip_play_sound(struct clip *clip, struct speaker *speaker, float gain);

struct clip_frame {
    struct video_picture picture; /* without words */
    uint64_t serial;              /* differs from one frame of the clip to the next */
    usec_t position;
};

/*
 * The latest frame that is due at `time`, or the last one again if none is. The clip must have a
 * frame. The pixels are valid until a later call returns another. It does not allocate.
 */
const struct clip_frame *clip_frame(struct clip *clip, usec_t time);

/* The position at which the frame that clip_frame() last gave is out of date. */
usec_t clip_frame_end(const struct clip *clip);

/*
 * The time from which clip_frame() gives another frame; it may have passed. FOREVER if the playback
 * is stopped before that frame or ends before it, or if that frame has not arrived yet.
 */
usec_t clip_next_frame_time(const struct clip *clip);

/*
 * For programs that have no screen to keep: runs the event loop until the frame for `position` has
 * arrived, and leaves the playback stopped there. False if the clip has failed.
 */
bool clip_wait_for(struct clip *clip, usec_t position);
