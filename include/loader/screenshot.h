/* A picture of what a screen shows, drawn again and encoded in the loader's child. */
#pragma once

#include "loader/asset.h"

#define SCREENSHOT_LIMIT 32 /* under way at once; further ones fail */

struct screenshot;

/* `base64` is NULL on failure, and else valid until the screenshot is destroyed. */
typedef void screenshot_done(void *data, const char *base64, size_t length, const char *error);

/*
 * The frames and the mask of `blend` belong to this loader's assets, which may be dropped as soon
 * as this returns. The picture is turned upright by `viewport`. Unless `preview` is 0, it is a
 * JPEG with at most that many pixels on its longer side.
 */
struct screenshot *screenshot_start(struct loader *loader, const struct blend *blend,
                                    const struct viewport *viewport, int preview,
                                    screenshot_done *done, void *data);

/* At any time, also from inside `done`. One that is not done yet is cancelled. */
void screenshot_destroy(struct screenshot *screenshot);
