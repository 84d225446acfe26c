/*
 * Draws what an overlay shows: upright, with premultiplied alpha, and without its opacity. As with
 * image.h, only the loader's child calls these. `screen` is as for length_pixels().
 */
#pragma once

#include "pixel/frame.h"
#include "spec/overlay.h"
#include "util/base.h"

/* Allocates `out`, no larger than `room`, and draws the picture in `fd` on its background. */
bool overlay_draw_image(const struct overlay_style *style, int fd, struct size screen,
                        struct size room, struct frame *out, struct error *error);

/* The same for words that stand still. */
bool overlay_draw_label(const struct overlay_style *style, const char *text, struct size screen,
                        struct size room, struct frame *out, struct error *error);

/* Where the reserved places are. One that reaches past a third of the screen is left out. */
struct obstacles reservations_measure(const struct reservations *reserved, struct size screen);

/* A text laid out as one line, in pixels. */
struct ticker_line {
    int height;              /* of its band */
    uint32_t band;           /* the band's colour */
    int width;               /* of the whole text */
    int ink_top, ink_height; /* the rows of the band that the letters touch */
    bool right_to_left;      /* the text starts at its right end */
    struct ticker_runs *runs;
};

/* Measures the text. `style` must outlive the line, which is to be finished also if this fails. */
bool ticker_line_init(struct ticker_line *line, const struct overlay_style *style, const char *text,
                      struct size screen, struct size room, struct error *error);
void ticker_line_finish(struct ticker_line *line);

/* Fills `out`, which is `ink_height` high, with the letters from column `left` of the text on. */
bool ticker_line_draw(const struct ticker_line *line, int left, const struct frame *out,
                      struct error *error);
