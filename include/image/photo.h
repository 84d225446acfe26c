/* What a photo or a video says about itself. As for image.h, only the loader's child calls these.
 */
#pragma once

#include "spec/geometry.h"
#include "spec/slide.h"

#define DESCRIPTION_LIMIT 1024 /* bytes, with the terminator */

/* How much of a date is known. A scan of an old print may have only its year. */
enum date_precision { DATE_NONE, DATE_YEAR, DATE_MONTH, DATE_DAY };

struct photo_date {
    enum date_precision precision;
    int64_t seconds; /* since 1970 on the camera's clock, whose time zone is left aside */
    bool is_utc;     /* the clock is UTC, as in most videos */
};

struct photo {
    struct photo_date taken;
    char description[DESCRIPTION_LIMIT]; /* one line of UTF-8, or empty */
};

/* Reads a picture's or a video's tags. Whatever is missing or damaged stays zero. */
void photo_read(int fd, struct photo *photo);

/* A picture's size once it is upright, without decoding it. Zero for any other file. */
struct size photo_size(int fd);

/* Fills an empty caption with what the slide's `caption_from` names. `fd` is its image, or -1. */
void photo_caption(struct slide_spec *spec, int fd);
