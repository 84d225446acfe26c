/* `fit = blur`. */
#pragma once

#include "pixel/frame.h"
#include "util/base.h"

/* Fills `out` around `picture` with a blurred copy of it, enlarged to cover the screen. */
bool blur_surround(const struct frame *out, struct rect picture, struct error *error);
