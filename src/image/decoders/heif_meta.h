/*
 * The `meta` box of a HEIC or AVIF file (ISO/IEC 23008-12), for what Debian 12's libheif 1.15
 * cannot do with it: it rejects the references that iPhones write, gives no access to single tiles,
 * and does not say how a picture is cropped and turned, which it can do itself only at 8 bits.
 * The patched box has no crops or turns left for the picture.
 */
#pragma once

#include "../image_input.h"

struct heif_meta {
    /* The box's contents, patched: libheif reads these in place of the file's at `offset`. */
    uint8_t *bytes;
    int64_t offset;
    size_t size;

    uint32_t *tiles; /* item ids, row by row, if the picture is a grid */
    size_t tile_count;

    bool grey, av1;
    struct size coded;
    struct rect crop;
    int orientation; /* as in EXIF; 0 if the box says nothing */

    struct extent exif, xmp; /* the first block of each, or zero */
};

/* Call heif_meta_finish() after a failure too. */
bool heif_meta_read(struct heif_meta *meta, const struct image_input *input, struct error *error);
void heif_meta_finish(struct heif_meta *meta);
