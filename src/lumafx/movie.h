/* Files that lumafx writes: single ones, and animations in the format that their name implies. */
#pragma once

#include <stdio.h>

#include "pixel/frame.h"
#include "util/base.h"

/* `-` is standard output, unless that is a terminal. */
FILE *output_open(const char *path, struct error *error);
/* Removes a regular file unless it is `complete` and all of it was written. Accepts NULL. */
bool output_close(FILE *file, const char *path, bool complete, struct error *error);
bool output_png(const char *path, const struct frame *frame, bool alpha, struct error *error);
bool output_jpeg(const char *path, const struct frame *frame, int quality, struct error *error);

/* An animation being written. The caller sets the first group of fields and zeroes the rest. */
struct movie {
    const struct movie_format *format;
    const char *path;
    struct size size;
    int fps;     /* a WebP takes frames at any times, and drops those above this rate */
    int quality; /* WebP */

    FILE *file;
    int count;
    void *state;
};

struct movie_format {
    bool (*open)(struct movie *movie, struct error *error);
    /* `time` counts from the first frame and does not go back. */
    bool (*add)(struct movie *movie, const struct frame *frame, usec_t time, struct error *error);
    /* Called after any open(). Unless `complete` it only cleans up, and returns false. */
    bool (*close)(struct movie *movie, bool complete, usec_t end, struct error *error);
};

extern const struct movie_format movie_webp, movie_y4m, movie_pngs;

/* The format that a file name implies, or NULL. */
const struct movie_format *movie_format_of(const char *path);
bool has_extension(const char *path, const char *extension);
