/*
 * What passes between the loader and its child. The child's one argument is the number of a memfd
 * that holds a request; it answers in a second memfd, seals that and exits with 0.
 */
#pragma once

#include <fcntl.h>

#include "pixel/blend.h"
#include "pixel/video.h"
#include "scan/query.h"
#include "spec/mask.h"
#include "spec/overlay.h"
#include "spec/pan_zoom.h"
#include "spec/picture_view.h"
#include "spec/slide.h"
#include "util/base.h"

#define LOADER_PROGRAM "lumad-loader"
#define INPUT_LIMIT 3
#define REPLY_SEALS (F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE)
#define PAYLOAD_OFFSET 4096 /* a `struct job_reply` comes before it */
#define EXIT_MISMATCH 3     /* the request comes from another version */

enum job_kind {
    JOB_SLIDE,
    JOB_MASK,
    JOB_SCAN,
    JOB_SCREENSHOT,
    JOB_PROBE,
    JOB_INSPECT,
    JOB_OVERLAY,
    JOB_TEXT
};

/* What each of `inputs` is; -1 for none. */
enum { INPUT_IMAGE };
enum { INPUT_INOTIFY, INPUT_LISTING };
enum { INPUT_BEFORE, INPUT_AFTER, INPUT_MASK };

struct job_request {
    uint64_t protocol; /* protocol_version() of the parent */
    int parent, reply, inputs[INPUT_LIMIT];
    enum job_kind kind;
    struct viewport viewport;
    int preview;            /* of a screenshot: see screenshot_start() */
    uint64_t known_version; /* the version of a result that the parent still has, or 0 */
    unsigned asks;          /* of an inspection: which of ASK_DATE and ASK_SHAPE */
    union {
        struct slide_spec slide;
        struct mask_spec mask;
        struct blend blend;     /* its pointers mean nothing in the child */
        struct scan_query scan; /* its known facts follow, and then its lines */
        uint32_t paths;         /* a probe or an inspection: as many strings follow */
        struct {
            struct overlay_style style;
            int64_t start;
        } overlay; /* as for sheet_load(); the content's text follows, as a text job's path does */
    };
};

enum reply_status {
    REPLY_FAILED,
    REPLY_REFUSED, /* the file is at fault */
    REPLY_DONE,
    REPLY_UNCHANGED, /* `known_version` still holds */
};

struct job_reply {
    uint32_t status;
    uint32_t step;       /* written as a scan goes: 1 + the source that it is reading */
    uint32_t in_partner; /* written as a pair is drawn: its first picture is done */
    uint64_t version;
    /* Of a slide. A clip's payload is not a frame, but the part `words` of one: see asset_words().
     */
    uint32_t clip_kind;
    struct rect words;
    struct pan_zoom_layout layout; /* of a slide that pans and zooms; see moving_payload_of() */
    struct picture_extent extent;  /* of a slide that is no clip */
    struct error error;
};

static inline uint64_t protocol_version(void)
{
    return hash_bytes(sizeof(struct job_request), LUMAD_VERSION, sizeof(LUMAD_VERSION));
}

static inline size_t frame_bytes(struct size size)
{
    return (size_t)size.width * (size_t)size.height * sizeof(uint32_t);
}

/* The payload of a slide that pans and zooms starts with its words. These offsets are in bytes. */
struct moving_payload {
    size_t backdrop, picture, size;
};

/* `reach` is the part of the picture that it holds: see pan_zoom_reach(). */
static inline struct moving_payload moving_payload_of(struct rect words, struct size backdrop,
                                                      struct rect reach)
{
    struct moving_payload at = {.backdrop = frame_bytes((struct size){words.width, words.height})};
    at.picture = at.backdrop + frame_bytes(backdrop);
    at.size = at.picture + frame_bytes((struct size){reach.width, reach.height}) + VIDEO_PADDING;
    return at;
}

/* A probe's payload has one for each path. */
struct probe_result {
    char cause[256]; /* empty for a file that looks good */
    uint8_t is_video;
};

enum verdict {
    VERDICT_READ,       /* also where the file cannot be shown */
    VERDICT_INCOMPLETE, /* until it changes */
    VERDICT_RETRY,      /* the drive has failed, or the file is being written */
};

/* The payload of an inspection has one for each path. */
struct inspection {
    int64_t taken;
    uint32_t pages;
    uint16_t aspect;
    uint8_t date, verdict, is_clip, live_photo;
};
