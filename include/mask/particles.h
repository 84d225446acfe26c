/* For each pixel, the earliest time at which any particle reaches it. */
#pragma once

#include "pixel/frame.h"
#include "spec/mask.h"
#include "util/base.h"

/* `out` spans the screen, in pixels of any size. `alpha` is for characters and files. */
bool particles_draw(const struct mask_spec *spec, const struct plane *alpha, struct size screen,
                    const struct plane *out, struct error *error);
