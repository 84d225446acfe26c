/* A clip's fields. clip_decoder.c puts frames into its queue, and clip.c takes them out. */
#pragma once

#include "media_state.h"

struct queued_frame {
    struct clip_frame frame;
    uint64_t sent_serial; /* the decoder's own number for it */
    usec_t until;         /* the position of the frame after it */
    uint32_t skipped;     /* frames that the decoder left out before it */
    bool late;            /* it arrived after its time */
};

struct clip {
    struct media *media;
    struct media_request request;
    struct process *process; /* NULL once no more frames will come */
    struct arena_view arena;
    struct arena_view old_arena; /* of a decoder that was replaced, while `current` lies in it */
    struct media_control control;
    uint64_t received; /* the serial of the decoder's last frame */
    bool hardware;
    sd_event_source *stall_timer;
    usec_t waiting_since; /* for a frame; FOREVER while none is owed */

    struct playback playback;
    struct queued_frame current; /* what clip_frame() last returned; its serial is 0 before that */
    bool jumped;                 /* `current` is from before the last jump, or there is none */
    struct queued_frame queue[FRAME_LIMIT];
    size_t queued;

    struct voice voice;
    bool has_sound;
    usec_t sound_shift; /* as in the last frame_report */

    struct clip_info info;
    struct size size;   /* as in the last frame_report */
    struct error error; /* empty for none */
    bool refused;
    uint64_t shown, dropped, late;
};

/* Starts the decoder. Only lack of memory returns false; any other fault fails the clip. */
bool clip_decoder_open(struct clip *clip);

void clip_decoder_close(struct clip *clip);

/* Call it when the queue or the playback has changed: tells the decoder, and watches for a stall.
 */
void clip_decoder_update(struct clip *clip);
