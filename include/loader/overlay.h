/*
 * An overlay's pixels, drawn by the loader for one viewport, as a *sheet*: a logo or a label, the
 * next faces of a clock, or a stretch of a ticker. A sheet never changes once it is ready.
 */
#pragma once

#include "loader/asset.h"
#include "pixel/ink_map.h"
#include "spec/overlay.h"

/* What an overlay shows. It never changes, so a new address means new pixels. */
struct overlay_content {
    int references;
    struct overlay_style style;
    char text[]; /* by the style's kind: the image's path, the clock's format, or the words */
};

/* NULL when out of memory. The other two accept NULL. */
struct overlay_content *overlay_content_create(const struct overlay_style *style, const char *text);
struct overlay_content *overlay_content_ref(struct overlay_content *content);
void overlay_content_unref(struct overlay_content *content);

#define CLOCK_FACE_LIMIT 60

/* Where a sheet's frames lie, in the panel's pixels. */
struct sheet_layout {
    struct rect rect; /* empty where the overlay is on another screen of a wall */
    struct size size; /* of each frame */
    int32_t count;    /* of frames: 1, except for a clock */

    /*
     * A ticker's position counts the pixels that it has moved in a pass, from 0, where its text is
     * about to come in, to `length`, where it has left. This sheet serves from `from` to `to`.
     */
    int32_t length, from, to;
    int32_t x, y;   /* from `rect` to the frame, at `from` */
    int32_t dx, dy; /* which way it moves: one is 1 or -1 */
    uint32_t band;

    /* A clock's face is right until this time, in seconds of the wall clock. */
    int64_t until[CLOCK_FACE_LIMIT];
};

struct sheet;

/*
 * `start` is the wall time of a clock's first face, in seconds, or a position that a ticker's sheet
 * is to serve, modulo its length. The loader's `settled` is called when it has loaded or failed.
 * NULL when out of memory.
 */
struct sheet *sheet_load(struct loader *loader, struct overlay_content *content,
                         const struct viewport *viewport, int64_t start);

/* Both accept NULL. The last reference cancels the job. */
struct sheet *sheet_ref(struct sheet *sheet);
void sheet_unref(struct sheet *sheet);

struct overlay_content *sheet_content(const struct sheet *sheet);
int64_t sheet_start(const struct sheet *sheet);

/* These are as for an asset. */
enum asset_state sheet_state(const struct sheet *sheet);
const char *sheet_error(const struct sheet *sheet);
bool sheet_refused(const struct sheet *sheet);

/* For a sheet that is ready. A frame is ARGB with premultiplied alpha, and includes the opacity. */
const struct sheet_layout *sheet_layout(const struct sheet *sheet);
struct picture sheet_picture(const struct sheet *sheet, int index);

/* For a ticker's sheet that is ready. */
struct ink_map sheet_ink_map(const struct sheet *sheet);
