/*
 * A source is anything that a screen can show: it has pixels at a time, and knows when they next
 * change. Each kind is one constant `struct source_type`, in a file of its own in src/source.
 *
 * A time is the moment, on the monotonic clock, at which a frame will reach the screen; in lumafx
 * it counts from the first frame. All calls come from the event loop, and none may block.
 */
#pragma once

#include "loader/asset.h"
#include "media/media.h"

/* A handle, passed by value. Zeroed, it is no source. */
struct source {
    const struct source_type *type;
    void *object;   /* the kind's own state, from source_create() */
    uint32_t color; /* all the state of a plain colour */
};

struct source_status {
    enum asset_state state;
    const char *error; /* once failed: the cause, without the file's name */
    bool refused;      /* once failed: the file is at fault, so a retry is of no use */

    struct clip_info clip; /* once ready; CLIP_NONE unless it is a clip */
    bool ended;            /* the clip's last frame is up; `error` is set if it broke off */
};

/* Some containers round their frames' times, which must not repeat one frame and skip the next. */
#define FRAME_TIME_ROUNDING MSEC

/* How a clip is to go on. */
struct source_play {
    struct playback playback;
    usec_t lead; /* a frame is taken this long before its time: half a refresh, to be the nearest */
    struct speaker *speaker; /* or NULL, where it is not to be heard */
    float gain;              /* of its sound, from 0 to 1 */
};

/* A clip's frames that were drawn, and those whose time passed without that. */
struct frame_count {
    uint64_t shown, dropped;
};

struct source_type {
    /* For a kind that has an object: lets go of what that holds, when its last reference goes. */
    void (*finish)(struct source source);

    /* Optional; without it, the source is always ready. Only a ready source is drawn. */
    struct source_status (*status)(struct source source);

    /* Optional. A screen waits for this source, so it loads before the others. */
    void (*prioritize)(struct source source);

    /*
     * The pixels at `time`, with a new id if they differ from the last. They stay as they are until
     * the next call, so screens that share a source that moves may see each other's frames. It runs
     * for each frame, and must not allocate.
     */
    struct picture (*picture)(struct source source, usec_t time);

    /*
     * The first time after `time` at which the pixels differ, or FOREVER; `time + 1` asks for every
     * refresh. A screen asks again on each pass of the event loop, so an event may change the
     * answer.
     *
     * Optional. A kind without it never changes, and its pixels are a colour or lie in an asset.
     * That lets the loader's child draw a screenshot of it, in place of the daemon.
     */
    usec_t (*next_change)(struct source source, usec_t time);

    /* Optional, for a slide: where its picture lies, in the frame that was asked for last. */
    struct picture_view (*view)(struct source source);

    /* Optional, for an overlay that moves in its window: sets `band`, `x` and `y` for that frame.
     */
    void (*place_overlay)(struct source source, struct overlay *overlay);

    /* Optional, for a kind that only stands for another: that source, or no source until then. */
    struct source (*inner)(struct source source);

    /* Optional, for a picture that pans and zooms. Until this is called, it stands at its start. */
    void (*move)(struct source source, const struct pan_zoom_timing *timing);

    /* The rest is optional, and for clips. With NULL for `play`, the clip stops where it is. */
    void (*play)(struct source source, const struct source_play *play);

    /* The frames since the last call. */
    struct frame_count (*count_frames)(struct source source);

    /* Runs the event loop until it can show `position`, and stops there; see clip_wait_for(). */
    void (*wait_for)(struct source source, usec_t position);
};

/* A source with one reference, whose object is `size` zeroed bytes. No source without memory. */
struct source source_create(const struct source_type *type, size_t size);

/* What opens slides. */
struct source_context {
    struct loader *loader;
    struct media *media;
};

struct slide_request {
    const struct slide_spec *spec;
    uint64_t version; /* tells versions of its file apart */
    int fd;           /* read in place of the image's path unless it is -1; it is duplicated */
    const struct viewport *viewport;
    usec_t start; /* if it is a clip: the position of the first frame that is needed */
};

/* Starts to load a slide, as the kind of source that it calls for. No source without memory. */
struct source source_open(const struct source_context *context,
                          const struct slide_request *request);

/*
 * A clip with the words of this asset above it. It takes over the clip and a reference to the
 * asset, also where it gives no source for lack of memory.
 */
struct source source_clip(struct clip *clip, struct asset *words);

/* A slide for which asset_moves() holds. It takes over the reference, as source_clip() does. */
struct source source_pan_zoom(struct asset *asset);

/* A slide or a snapshot. It takes over the reference in the same way; NULL gives no source. */
struct source source_still(struct asset *asset);

/* `color` is 0xrrggbb. */
struct source source_color(uint32_t color);

/* These accept no source, which counts as loading for ever. */
struct source source_ref(struct source source);
void source_unref(struct source source);
struct source_status source_status(struct source source);
void source_prioritize(struct source source);
usec_t source_next_change(struct source source, usec_t time);
bool source_can_change(struct source source);
bool source_pans(struct source source);
struct picture_view source_view(struct source source);
void source_move(struct source source, const struct pan_zoom_timing *timing);
void source_play(struct source source, const struct source_play *play);
struct frame_count source_count_frames(struct source source);
void source_wait_for(struct source source, usec_t position);

/*
 * For programs that have no screen to keep: runs the event loop until the source is ready or has
 * failed. No source counts as lack of memory.
 */
bool source_wait_until_loaded(struct source source, sd_event *loop, struct error *error);

static inline bool source_is_ready(struct source source)
{
    return source_status(source).state == ASSET_READY;
}

static inline bool source_same(struct source a, struct source b)
{
    return a.type == b.type && a.object == b.object && a.color == b.color;
}

/* The source must be ready. */
struct picture source_picture(struct source source, usec_t time);
