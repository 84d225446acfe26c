/* Fractal noise. It is smooth, so it is drawn small and scaled up. */
#pragma once

#include "pixel/frame.h"
#include "spec/mask.h"

/* The smallest plane that holds all the detail. */
struct size clouds_size(const struct mask_spec *spec, struct size screen);

/* `out` spans the screen, in pixels of any size. */
void clouds_draw(const struct mask_spec *spec, struct size screen, const struct plane *out);
