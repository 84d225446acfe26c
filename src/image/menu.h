/* Draws a scene that has `title` or `item` lines. */
#pragma once

#include "typeset.h"

/* `behind` is as for text_draw(). False when out of memory. */
bool menu_draw(cairo_t *cairo, const struct frame *behind, const struct slide_spec *spec,
               struct rect room);
