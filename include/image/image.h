/*
 * Files and words into pixels. Only the loader's child calls these: they block, and trust their
 * caller to cap memory and time. An error gives the cause without the file's name. `fd` is an open
 * regular file, which stays open.
 */
#pragma once

#include "pixel/frame.h"
#include "spec/mask.h"
#include "spec/pan_zoom.h"
#include "spec/picture_view.h"
#include "spec/playback.h"
#include "spec/slide.h"
#include "util/base.h"

/*
 * Draws the slide over all of `out`, upright. `fd` is its image, or -1 if it has none. `extent`,
 * which may be NULL, is set to that image's.
 */
bool image_draw_slide(const struct slide_spec *spec, int fd, const struct frame *out,
                      struct picture_extent *extent, struct error *error);

/* A picture that is to pan and zoom, upright and without its words. */
struct moving_picture {
    struct pan_zoom_layout layout;
    struct picture_extent extent;
    struct frame picture, backdrop; /* of the layout's sizes */
};

/* Draws the slide's image or art for `inner`. The caller frees both frames, also if it fails. */
bool image_draw_moving(const struct slide_spec *spec, int fd, struct size inner,
                       struct moving_picture *out, struct error *error);

/*
 * Whether the file is a video, or an animation of more than one frame, by its content. It decodes
 * nothing. image_draw_slide() refuses a video, and draws an animation's first frame.
 */
enum clip_kind image_clip_kind(int fd);

/*
 * Makes `out` transparent and draws the slide's text and caption on it, with premultiplied alpha.
 * They always get a plate, since what will be behind them moves.
 */
bool image_draw_words(const struct slide_spec *spec, const struct frame *out, struct error *error);

/* Allocates `out` at the file's size and fills it with one channel, spread over 16 bits. */
bool image_read_channel(int fd, enum mask_channel channel, struct plane *out, struct error *error);

/* Allocates `out` and fills it with a character's alpha. Fails where no font has it. */
bool image_draw_character(const char *character, struct plane *out, struct error *error);

/*
 * Checks, without decoding pixels, that the file has a known format, is within the limits and is
 * whole. Of a video it checks only that the container is one that plays, and is not cut short.
 */
bool image_probe(int fd, struct error *error);

/* The pages of a PDF. 0 for a file of another kind, and -1 for one that cannot be shown. */
int image_count_pages(int fd, struct error *error);

/* What a video's container says about whether all of it is there. */
enum video_end {
    VIDEO_WHOLE,
    VIDEO_OPEN,      /* it states no size, as with MPEG-TS, so it may still be growing */
    VIDEO_DOUBTFUL,  /* it ends inside a packet or in zeros, as copies do, and some recordings */
    VIDEO_CUT_SHORT, /* it is shorter than it states, or lacks its index */
};

enum video_end image_video_end(int fd);

/* Whether a video carries the mark that ties the clip of a Live Photo to its picture. */
bool image_is_live_photo_clip(int fd);

/*
 * Whether an error from this header's functions is lack of memory, which is no fault of the file.
 */
bool image_out_of_memory(const struct error *error);

/* Whether such an error says that part of the file is missing, as while it is being copied. */
bool image_is_incomplete(const struct error *error);

/* Scales the whole of one frame to fill another. */
bool image_scale(const struct frame *in, const struct frame *out, struct error *error);
