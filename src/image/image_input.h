/* A picture file as a stream of rows, whatever its format. */
#pragma once

#include <stdio.h>

#include "pixel/colorspace.h"
#include "pixel/frame.h"
#include "util/base.h"

/* docs/slides.md states these. */
#define IMAGE_SIDE_LIMIT 65500
#define IMAGE_MEGAPIXEL_LIMIT 500
#define IMAGE_MEGABYTE_LIMIT 1024
#define IMAGE_SCAN_LIMIT 100

#define IMAGE_TRUNCATED "the file is incomplete: its data is cut short"
#define IMAGE_EMPTY "the file is empty"
#define IMAGE_NO_MEMORY "not enough memory for this picture"
#define IMAGE_UNKNOWN "not a picture in a known format"

/* A row has four samples a pixel, in the order of a frame's bytes on a little-endian machine. */
enum { BLUE, GREEN, RED, ALPHA, CHANNELS };

enum image_input_model {
    MODEL_OPAQUE, /* alpha is all ones */
    MODEL_ALPHA,  /* alpha is straight */
    MODEL_CMYK,   /* the four inks in that order, with 255 for no ink */
};

struct image_input_request {
    struct point scale; /* at which the picture will be shown, along the stored axes */
    bool deep;          /* rows of uint16_t, for an input that is `deep` */
};

struct image_input;

/* A part of an input's file. */
struct extent {
    int64_t offset, size;
};

/* A PDF has no rows: its page is drawn straight onto the screen. It is not started or read. */
struct document {
    int fd;   /* of the file; -1 where a document is refused */
    int page; /* from 1; 0 to open none */

    /* Known once open; zero for a picture. */
    int pages;
    struct point extent; /* of the upright page, in pixels where it is not scaled */
    /* Fills all of `out` with a part of the extent. */
    bool (*draw)(struct image_input *input, struct area part, const struct frame *out,
                 struct error *error);
};

struct image_input {
    const struct decoder *decoder;
    FILE *file;
    int64_t bytes;
    bool probing; /* no row will be read, so `open` may leave out what is slow */
    bool raw;     /* a camera's raw file, of which the decoder reads a preview */
    bool ended;   /* the decoder has asked for bytes past the end */
    void *state;  /* the decoder's */
    struct document document;

    /* Known once open. */
    struct size size;    /* as stored */
    struct point canvas; /* the size that an SVG states, which `size` may scale; else zero */
    int orientation;     /* EXIF's 1 to 8: what is still to be done to the rows */
    bool deep;           /* it can give 16 bits a channel; never with inks */
    bool grey;           /* it is stored as one channel, which a grey profile would fit */
    struct colorspace colorspace;
    void *profile; /* ICC, or NULL; freed with the input */
    size_t profile_size;

    /* Known once started. */
    struct image_input_request request;
    enum image_input_model model;
    bool premultiplied; /* as the decoder gives its rows; image_input_read() undoes it */
    struct size rows;   /* the size that is read */
    struct point scale; /* pixels read for each one stored */
    int y;              /* the row to be read next */
};

/*
 * `open` reports the size with image_input_set_size() before it decodes any pixel, and `start` may
 * deliver another size if that serves the request better. `read` is called once for each row, from
 * the top; by the last one it has noticed a file that is cut short. `close` is called whenever
 * `state` is set, even after a failure, and frees it.
 */
struct decoder {
    const char *name; /* of the format, for messages */
    bool (*open)(struct image_input *input, struct error *error);
    bool (*start)(struct image_input *input, struct error *error);
    bool (*read)(struct image_input *input, void *row, struct error *error);
    void (*close)(struct image_input *input);
};

/* These are linked in. The others are modules: see module.h. */
extern const struct decoder jpeg_decoder, png_decoder, pnm_decoder, bmp_decoder;

/*
 * Identifies the format and reads the header. It takes over `file`, which must be seekable. Close
 * the input whether or not this succeeds.
 */
bool image_input_open(struct image_input *input, FILE *file, struct error *error);

/* As image_input_open(), on a descriptor that stays the caller's. */
bool image_input_open_fd(struct image_input *input, int fd, struct error *error);

/* As image_input_open_fd(), but it also takes a PDF. A picture counts as having one page. */
bool image_input_open_page(struct image_input *input, int fd, int page, struct error *error);

/* Prepares to decode, at a size and depth that suit the request. */
bool image_input_start(struct image_input *input, struct image_input_request request,
                       struct error *error);

/* Decodes the next row. */
bool image_input_read(struct image_input *input, void *row, struct error *error);
void image_input_close(struct image_input *input);

/* For decoders, as is the rest: sets the stored size, or refuses one that is past the limits. */
bool image_input_set_size(struct image_input *input, int64_t width, int64_t height,
                          struct error *error);

/* Keeps a copy of the ICC profile. */
bool image_input_set_profile(struct image_input *input, const void *icc, size_t size,
                             struct error *error);

/* Reads exactly `size` bytes at an offset. */
bool image_input_read_at(const struct image_input *input, int64_t offset, void *bytes, size_t size);

/* Zeroed memory, or NULL with the error set. */
void *image_input_alloc(size_t count, size_t size, struct error *error);

/* The whole file in memory that the caller frees, or NULL with the error set. */
uint8_t *image_input_read_all(const struct image_input *input, struct error *error);

/*
 * For a library's failure: blames lack of memory or an incomplete file if there is a sign of
 * either, and else gives the library's `reason`. Returns false.
 */
bool image_input_fail(const struct image_input *input, const char *reason, struct error *error);

/*
 * Whether the file is all zeros from `offset` on, as after a copy that set the size first and did
 * not get to the end. Padding and black pixels look the same, so each format has to judge.
 */
bool image_input_is_zero_from(const struct image_input *input, int64_t offset);
bool image_input_ends_in_zeros(const struct image_input *input);
