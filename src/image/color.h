/* From a source's colours to sRGB. */
#pragma once

#include "source.h"

struct color {
    enum source_model model;
    void *transform; /* NULL where the profile is absent, unusable or as good as sRGB */
    bool grey;
};

/* For a source that has started. */
void color_init(struct color *color, const struct source *source);
void color_finish(struct color *color);

/* In place. Alpha is premultiplied before and after; inks become opaque colours. */
void color_convert(const struct color *color, uint32_t *pixels, int count);

void color_from_inks(uint32_t *pixels, int count);
void color_premultiply(uint32_t *pixels, int count);
void color_unpremultiply(uint32_t *pixels, int count);

/* Lays a premultiplied pixel over an opaque one. */
uint32_t color_over(uint32_t top, uint32_t under);
