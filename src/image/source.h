/* A picture file as a stream of rows, whatever its format. */
#pragma once

#include <stdio.h>

#include "spec/geometry.h"
#include "util/base.h"

/* docs/slides.md states these. */
#define SOURCE_SIDE_LIMIT 65500
#define SOURCE_MEGAPIXEL_LIMIT 500
#define SOURCE_MEGABYTE_LIMIT 1024
#define SOURCE_SCAN_LIMIT 100

#define SOURCE_TRUNCATED "the file is cut short"
#define SOURCE_NO_MEMORY "not enough memory for this picture"

/* A row has four bytes a pixel, in the order of a frame's on a little-endian machine. */
enum { BLUE, GREEN, RED, ALPHA, CHANNELS };

enum source_model {
    MODEL_OPAQUE, /* alpha is all ones */
    MODEL_ALPHA,  /* alpha is straight */
    MODEL_CMYK,   /* the four inks in that order, with 255 for no ink */
};

struct source {
    const struct decoder *decoder;
    FILE *file;
    int64_t bytes;
    void *state; /* the decoder's */

    /* Known once open. */
    struct size size; /* as stored */
    int orientation;  /* EXIF's 1 to 8: what is still to be done to the rows */
    bool deep;        /* it can give 16 bits a channel */

    /* Known once started. */
    enum source_model model;
    struct size rows;   /* the size that is read */
    struct point scale; /* pixels read for each one stored */
    void *profile;      /* ICC, or NULL; freed with the source */
    size_t profile_size;
};

struct source_request {
    struct point scale; /* at which the picture will be shown, along the stored axes */
    bool deep;          /* rows of uint16_t, for a source that is `deep` */
};

/*
 * `open` reports the size with source_set_size() before it decodes any pixel.
 * `start` may deliver another size if that serves the request better. `read` is called once for
 * each row, from the top; by the last one it has noticed a file that is cut short. `close` is
 * called whenever `state` is set, even after a failure, and frees it.
 */
struct decoder {
    bool (*open)(struct source *source, struct error *error);
    bool (*start)(struct source *source, struct source_request request, struct error *error);
    bool (*read)(struct source *source, void *row, struct error *error);
    void (*close)(struct source *source);
    const void *data; /* for decoders that share their functions */
};

extern const struct decoder jpeg_decoder, png_decoder, pnm_decoder;

/* Only in a build with gdk-pixbuf. */
extern const struct decoder webp_decoder, gif_decoder, bmp_decoder, tiff_decoder, heic_decoder,
    avif_decoder, svg_decoder;

/* The source takes over `file`, which must be seekable. Close it whether or not it opened. */
bool source_open(struct source *source, FILE *file, struct error *error);
bool source_open_fd(struct source *source, int fd, struct error *error);
void source_close(struct source *source);

/* For decoders. */
bool source_set_size(struct source *source, int64_t width, int64_t height, struct error *error);
bool source_set_profile(struct source *source, const void *icc, size_t size, struct error *error);
bool source_read_at(const struct source *source, int64_t offset, void *bytes, size_t size);

/* As a copy does that set the file's size first and has not got to the end. So does padding. */
bool source_ends_in_zeros(const struct source *source);
