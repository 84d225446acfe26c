/* The keys that a playlist, a scene and a command may each set; the nearest to the slide wins. */
#pragma once

#include <stdio.h>

#include "config/options.h"
#include "spec/slide.h"

struct names {
    char **at;
    size_t count;
};

/* Appends a copy. False when out of memory. */
bool names_add(struct names *names, const char *name);
void names_finish(struct names *names);

/* Zeroed, it sets nothing. */
struct look {
    uint32_t given; /* a bit for each key that was set */
    usec_t hold;    /* may be FOREVER */
    /* Names for config_transition(); none if not set. `random` is spelled out into its choices. */
    struct names transitions;
    bool random;
    enum fit fit;
    enum slide_motion motion;
    float motion_amount;
    uint32_t background, text_color;
    enum text_align text_align;
    enum text_position text_position, caption_position;
    struct caption_from caption_from;
    char *font, *caption;
    bool overlays;
    bool sound;
    float volume; /* from 0 to 1 */
};

#define DEFAULT_HOLD (10 * SECOND)
#define DEFAULT_TRANSITION "fade"

/*
 * Whether `key` is a look key that a command takes: any but `transition`, which needs the config.
 */
enum option_kind look_option(const char *key);

/* Parses the value of one such key into the look. */
bool look_set(struct look *look, const char *key, const char *value, struct error *error);
void look_finish(struct look *look);

/* Prints a line of --help for each such key. */
void look_print_options(FILE *file);

/* Whether the look sets `hold`. */
bool look_has_hold(const struct look *look);

/* Makes it as if `hold` had not been given. */
void look_drop_hold(struct look *look);

/* Overwrites what the look sets, and nothing else. */
void look_apply(const struct look *look, struct slide_spec *slide, usec_t *hold);
