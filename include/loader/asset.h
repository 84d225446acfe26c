/*
 * Slides and masks, prepared for one viewport: cut, turned, and mapped with every page present.
 * Asking for one that someone already holds shares it. A slide goes with its last reference, which
 * also cancels its job; masks stay in a bounded cache.
 */
#pragma once

#include "loader/loader.h"
#include "pixel/layers.h"
#include "spec/pan_zoom.h"
#include "spec/picture_view.h"
#include "spec/playback.h"
#include "spec/slide.h"

enum asset_state { ASSET_LOADING, ASSET_READY, ASSET_FAILED };

/* Each of these holds a descriptor; an asset past either limit fails. */
#define ASSET_READY_LIMIT 128
#define ASSET_PASSED_LIMIT 64 /* loading from a caller's descriptor */

struct asset;

/*
 * `settled` is called whenever an asset leaves ASSET_LOADING or stalls. It may take and drop
 * assets.
 */
void loader_on_asset(struct loader *loader, void (*settled)(void *data), void *data);

/*
 * `version` tells versions of a file apart. `fd` is read in place of the image's path unless it is
 * -1; it is duplicated. Both functions return NULL only when out of memory.
 */
struct asset *asset_slide(struct loader *loader, const struct slide_spec *spec, uint64_t version,
                          int fd, const struct viewport *viewport);

/* A cached mask that was made from a file is ready once the file proves unchanged. */
struct asset *asset_mask(struct loader *loader, const struct mask_spec *spec,
                         const struct viewport *viewport);

/* For an asset that a screen waits for: it loads first, and is evicted last. Accepts NULL. */
void asset_prioritize(struct asset *asset);

/* Takes a reference. Accepts NULL. */
struct asset *asset_ref(struct asset *asset);
void asset_unref(struct asset *asset);

enum asset_state asset_state(const struct asset *asset);

/* It is loading, but has got no further for a second: its drive may hang. */
bool asset_is_stalled(const struct asset *asset);

/* Runs the event loop until the asset has settled; for programs that have no screen to keep. */
bool asset_wait(struct asset *asset);

/* Once failed: the cause, without the file's name. */
const char *asset_error(const struct asset *asset);

/* Once failed: the file itself is at fault, so a retry is of no use until it changes. */
bool asset_refused(const struct asset *asset);

/*
 * What the file of a slide or mask that is ready has turned out to be. The loader decodes no clip,
 * so a mask that is one has no values: see source/mask.h.
 */
enum clip_kind asset_clip_kind(const struct asset *asset);

/* Whether a slide that is ready is a picture that pans and zooms. */
bool asset_moves(const struct asset *slide);

/* The parts of such a slide, which last as long as its asset. */
struct moving_slide {
    const struct slide_spec *spec;
    const struct viewport *viewport;
    struct pan_zoom_layout layout;
    struct rect reach;                  /* the part of the whole picture that `picture` holds */
    const uint32_t *picture, *backdrop; /* turned as the panel is, with no padding between rows */
};

struct moving_slide asset_moving_slide(const struct asset *slide);

/*
 * The text and caption for a clip or a slide that moves, with premultiplied alpha, and where they
 * lie on the panel. The frame has no pixels if there are none.
 */
struct frame asset_words(const struct asset *slide, struct rect *rect);

/* The size of the picture in a slide that is ready, as the loader reports it. A clip has none. */
struct picture_extent asset_extent(const struct asset *slide);

/* How a picture of this extent lies in the slide, if it stands still. */
struct picture_view asset_view(const struct asset *slide, struct picture_extent extent);

/* The pixels of a slide that is ready, is no clip and does not move. */
struct picture asset_picture(const struct asset *slide);

/* The values of a mask that is ready, and does not move. */
const struct mask *asset_values(const struct asset *mask);

/* Any mask that is ready, as it lies at `progress`. */
struct mask asset_mask_at(const struct asset *mask, double progress);
