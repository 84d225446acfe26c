/* What all drawing of words shares: pango's layouts, a cairo canvas on a frame, and legible ink. */
#pragma once

#include <pango/pangocairo.h>

#include "pixel/frame.h"
#include "spec/slide.h"
#include "util/base.h"

/* The font of a `font` key. An empty one is the default, which is `bold` or not. Free it. */
PangoFontDescription *choose_font(const char *description, bool bold);

/* A layout of these words as plain text, which need not be UTF-8. */
PangoLayout *layout_create(const char *words, const PangoFontDescription *font);

/* `size` is in pixels to the em. */
void layout_set_size(PangoLayout *layout, double size);

/* Draws each line aligned within `area`, from its top. */
void layout_show(cairo_t *cairo, PangoLayout *layout, struct rect area, enum text_align align);

/* The left edge of something `width` wide that is aligned within `room`. */
int aligned_left(struct rect room, int width, enum text_align align);

/* A canvas that draws on the frame's pixels. */
cairo_t *canvas_begin(const struct frame *frame);

/* Destroys the canvas, and says whether all drawing on it worked. */
bool canvas_finish(cairo_t *cairo, struct error *error);

/* `color` is 0xrrggbb. */
void canvas_set_color(cairo_t *cairo, uint32_t color, double alpha);

/* A translucent plate a little larger than `area`, on which words of that size and ink read. */
void canvas_draw_plate(cairo_t *cairo, struct rect area, double size, uint32_t ink);

/* Close enough to the luminance that contrast is defined by, from 0 to 1. */
double luminance(uint32_t color);

/* Whether dark words read better than light ones on that luminance. */
bool is_light(double level);

struct ink {
    uint32_t color;
    double alpha;
    bool plate; /* the words need one behind them */
};

/* The ink for words in `area` of the picture `behind`, which is NULL if that may be any. */
struct ink choose_ink(const struct slide_spec *spec, bool caption, const struct frame *behind,
                      struct rect area);
