/* A slide's words. */
#pragma once

#include "pixel/frame.h"
#include "spec/slide.h"
#include "util/base.h"

/*
 * Draws the text and the caption over what `out` holds. At least one of them is not empty. `behind`
 * is the picture against which they must be legible, or NULL if that may be any. `obstacles` are
 * in the pixels of `out`, and stand for the spec's own.
 */
bool text_draw(const struct slide_spec *spec, const struct frame *out, const struct frame *behind,
               const struct obstacles *obstacles, struct error *error);

/* Draws a spec with `notice` over what `out` holds, which is dark. */
bool text_draw_notice(const struct slide_spec *spec, const struct frame *out, struct error *error);
