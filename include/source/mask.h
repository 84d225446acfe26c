/*
 * A mask as a source, because its file may turn out to be a clip: a track matte. Only the loader's
 * child can tell. The source has no picture of its own, and is drawn by source_mask_blend().
 */
#pragma once

#include "source/source.h"

/*
 * Starts to load a mask; no source without memory. It is ready once the loader has made it, and a
 * matte once it has its first frame. A matte fails later on if its decoder breaks off or cannot
 * keep up.
 */
struct source source_mask(const struct source_context *context, const struct mask_spec *spec,
                          const struct viewport *viewport);

/* The functions below take only what source_mask() gives, and all but the last also no source. */

/* The loader's part of it; NULL for no source. The caller gets no reference. */
struct asset *source_mask_asset(struct source mask);

/* Whether it is a matte that is ready. */
static inline bool source_is_matte(struct source mask)
{
    struct source_status status = source_status(mask);
    return status.state == ASSET_READY && status.clip.kind != CLIP_NONE;
}

/* Since when a matte's decoder has been on its way to the first frame; FOREVER if it is not. */
usec_t source_matte_opening_since(struct source mask);

/* Whether it is a matte with a working decoder, and one that `spec` would give too. */
bool source_is_matte_for(struct source mask, const struct mask_spec *spec);

/*
 * The frame at `sweep_time`, from 0 to 1, of a sweep by a mask that is ready, for the screen at
 * `time`. No source gives a fade. The easing chooses a matte's frame, and a backward sweep plays it
 * forward like any other. The blend is valid until the next call.
 */
struct blend source_mask_blend(struct source mask, const struct sweep *sweep, struct picture from,
                               struct picture to, double sweep_time, usec_t time);

/* For programs with no screen to keep: runs the event loop until a matte has that frame. */
void source_matte_wait_for(struct source matte, const struct sweep *sweep, double sweep_time);
