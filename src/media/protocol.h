/*
 * What passes between the daemon and lumad-media. The child's one argument is the number of a
 * SOCK_SEQPACKET socket, in which a request waits. From then on the daemon sends controls, and the
 * child reports. Pixels lie in the arena: a memfd of fixed size, which the daemon makes and seals.
 */
#pragma once

#include "pixel/video.h"
#include "spec/playback.h"
#include "spec/slide.h"

#define MEDIA_PROGRAM "lumad-media"
#define DESCRIBE_OPTION \
    "--describe"        /* with a descriptor's number: it writes a line there instead */
#define EXIT_MISMATCH 3 /* the request comes from another version */
#define OUT_OF_DECODER_MEMORY "needs more memory than the decoder may use"

/* How many frames the daemon may hold: the one that it shows, and those that wait. */
#define FRAME_LIMIT 9

/* No position or length is greater, so sums of them cannot overflow. It is over 100 years. */
#define POSITION_LIMIT ((usec_t)1 << 52)

struct media_request {
    uint64_t protocol; /* media_protocol_version() of the parent */
    int parent, arena;
    int input; /* from descriptor_wrap(), or -1 to open the spec's image */
    int ring;  /* for its sound, or -1 */
    enum decoder_choice decoder;
    usec_t start;
    struct viewport viewport;
    struct slide_spec spec;
};

/* All that the daemon wants at present, so each one replaces those before it. */
struct media_control {
    struct playback playback;
    uint64_t jump; /* counts the jumps of the position; frames from before the last are useless */
    /* The daemon has let go of the frames with a serial below `kept_from`, except for `showing`. */
    uint64_t kept_from, showing;
};

/* A `struct video_layer` with offsets into the arena for pointers, and no type with invalid values.
 */
struct shared_layer {
    uint32_t layout, matrix, full_range;
    struct size size;
    uint32_t offsets[3], strides[3];
    struct area from;
    struct rect to;
};

struct frame_report {
    uint64_t serial;        /* counts from 1 */
    usec_t position, until; /* `until` is the position of the frame after it */
    usec_t length;
    usec_t sound_shift; /* a position in the ring, less that of the frame which goes with it */
    uint32_t has_sound;
    uint32_t kind;    /* an `enum clip_kind` */
    uint32_t skipped; /* frames that were left out before it, to catch up */
    struct size size; /* of the whole picture, upright and in square pixels */
    uint32_t background, layer_count;
    struct shared_layer layers[VIDEO_LAYER_LIMIT];
};

struct end_report {
    usec_t last_good; /* frames after this position may show the damage */
    uint32_t refused; /* the file is at fault */
    char cause[256];  /* empty where a live stream is simply over */
};

enum report_type {
    REPORT_FRAME,
    REPORT_BUSY,    /* it is decoding its way to a frame, and has not stalled */
    REPORT_WARNING, /* a line for the log, in `end.cause` */
    REPORT_END,
};

struct media_report {
    uint32_t type;
    uint32_t hardware; /* a hardware decoder is at work, so a stall or a crash may be its fault */
    uint64_t jump;     /* of the last control that it has read */
    union {
        struct frame_report frame;
        struct end_report end;
    };
};

static inline uint64_t media_protocol_version(void)
{
    uint64_t sizes = hash_mix(hash_mix(sizeof(struct media_request), sizeof(struct media_control)),
                              sizeof(struct media_report));
    return hash_bytes(sizes, LUMAD_VERSION, sizeof(LUMAD_VERSION));
}
