/* What a scan is to list, in a form without pointers that can be sent to a child. */
#pragma once

#include "spec/listing.h"

/* Files and folders in one playlist. A source that goes past either is reported and left out. */
#define SCAN_FILE_LIMIT 200000
#define SCAN_FOLDER_LIMIT 50000

/* Errors in slides.ini files that a result keeps, and as many warnings. */
#define SCAN_NOTE_LIMIT 100

/* A clip that claims to be longer counts as this long, so that the sum of all cannot overflow. */
#define SCAN_LENGTH_LIMIT (SECOND * 3600 * 24 * 30)

/* The numbers of its lines, which come in this order and are followed by their strings. */
struct scan_query {
    enum order order;
    uint32_t sources, images, excludes, transitions;
    bool lengths;   /* as in the rules */
    unsigned asks;  /* scan_asks() of the rules */
    uint32_t facts; /* how many records of known facts come with it */
    bool has_trusted_ini;
    uint64_t trusted_ini; /* the `ini_version` that counts as whole: see loader/ini_trust.h */
};

/* A `slide` line, a scene's image, an `exclude` pattern or a transition's name. */
struct scan_line {
    uint32_t scene, path; /* offsets from the first line; 0 for none */
    bool skip;            /* its drive hangs: copy its entries from the previous result */
    bool was_file;        /* at the previous scan */
};

/* Fills in the query and returns its lines, which take `*size` bytes. Free them. NULL without
 * memory. */
struct scan_line *scan_query_pack(struct scan_query *query, const struct slide_source *sources,
                                  size_t count, const struct listing_rules *rules, size_t *size);

/* What these rules need to know of every file: ASK_DATE and ASK_SHAPE, or 0. */
unsigned scan_asks(const struct listing_rules *rules);
