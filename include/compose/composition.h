/*
 * What a frame is made of: a stack of layers, of which the lowest is mix(source, source, mask,
 * progress) and each of the others is a source in a rectangle. Screens, screenshots, snapshots and
 * lumafx all get their pixels from composition_layers().
 */
#pragma once

#include "pixel/layers.h"
#include "source/source.h"
#include "spec/pose.h"

/* An upper layer. `rect` is in the panel's pixels, and is the size of the source's frames. */
struct overlay_source {
    struct source source;
    struct rect rect;
};

/* What a pose chooses from. Nothing in it is owned, and any source may be missing. */
struct composition_inputs {
    struct source sides[POSE_SIDE_COUNT];
    const struct transition *transition;
    const struct source
        *masks; /* from source_mask(), one for each of the transition's two sweeps */
    int rotate; /* the viewport's */
    const struct overlay_source *overlays;
    size_t overlay_count;
    uint8_t dim; /* as in struct layers */
};

/* It lists only sources that are ready and that contribute to the frame. Zeroed, it is empty. */
struct composition {
    struct source from, to;    /* `from` is no source where `to` shows alone */
    struct source mask;        /* no source for a fade */
    const struct sweep *sweep; /* points into the inputs' transition */
    double sweep_time;
    enum push push; /* the sweep's, as the panel is turned */
    size_t overlay_count;
    struct overlay_source overlays[OVERLAY_LIMIT];
    uint8_t dim;
};

/*
 * Fails while the pose's `to` is not ready. Without its `from`, as on a screen that was plugged in
 * during the transition, it shows `to` alone; without its mask, it fades. It takes no references.
 */
bool composition_init(struct composition *composition, const struct composition_inputs *inputs,
                      struct pose pose);

/* Asks each source for its pixels at `time`. They are valid until a source is asked again. */
void composition_layers(const struct composition *composition, usec_t time, struct layers *layers);

/* The earliest source_next_change() of its sources. */
usec_t composition_next_change(const struct composition *composition, usec_t time);

/* Whether any of its sources is of a kind that can change. */
bool composition_can_change(const struct composition *composition);

/* Whether both have the same sources in the same places, and are dimmed alike. */
bool composition_same_sources(const struct composition *a, const struct composition *b);

/* Take and drop a reference to each source. */
void composition_ref(const struct composition *composition);
void composition_unref(const struct composition *composition);
