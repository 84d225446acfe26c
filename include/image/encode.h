/* Pixels into PNG or JPEG. Built apart from the decoders, as `encode_dep`, so that lumafx maps
 * none. */
#pragma once

#include <stdio.h>

#include "pixel/frame.h"
#include "util/base.h"

/* 8-bit RGB; with `alpha`, the top byte of each pixel is its straight alpha. */
bool encode_frame(FILE *file, const struct frame *frame, bool alpha, struct error *error);

/* Grey of `depth` 8 or 16; 24 is RGB with red the high byte, green the low one, blue as red. */
bool encode_plane(FILE *file, const struct plane *plane, int depth, struct error *error);

/* `quality` is from 1 to 100. A failure to write shows in ferror(). */
void encode_jpeg(FILE *file, const struct frame *frame, int quality);
