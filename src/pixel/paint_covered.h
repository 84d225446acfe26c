/* Paints tiles that lie under overlays. Each pixel is still stored in the surface only once. */
#pragma once

#include "painter.h"

/* Paints a span's `tiles`, which lie under an overlay. A still is read from where it is. */
void paint_covered_span(const struct painter *painter, const struct pass *pass, struct span span,
                        uint64_t tiles);

/* Puts the overlays on the `tiles` of an area, which is no more than a span, and stores them. */
void finish_tiles(const struct painter *painter, struct rows below, int ahead, struct rect area,
                  uint64_t tiles);

/* The same for the tile that the screen's right edge cuts short, which is in the scratch rows. */
void finish_cut_tile(const struct painter *painter, struct rect area);
