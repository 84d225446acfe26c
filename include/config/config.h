/* lumad.ini and the command line as plain structs. All paths in them are absolute. */
#pragma once

#include <stdio.h>

#include "config/input.h"
#include "config/look.h"
#include "config/options.h"
#include "config/report.h"
#include "spec/calendar.h"
#include "spec/cec.h"
#include "spec/display.h"
#include "spec/listing.h"
#include "spec/playback.h"
#include "spec/simd.h"
#include "spec/transition.h"
#include "util/value.h"

struct daemon_config {
    char *socket;
    enum simd simd;
    int threads; /* 0 for auto */
    enum decoder_choice decoder;
    char *state_file, *cache_file, *play_log;
};

struct scene {
    char *name;
    char *image, *text; /* either or both may be NULL; the text has a menu's lines too */
    struct menu_spec menu;
    int art;
    struct look look;
    struct calendar calendar;
    struct turns turns;
};

struct playlist {
    char *name;
    struct slide_source *sources;
    size_t source_count;
    struct listing_rules rules;
    /* A shallow copy of the scene for each of the first of `rules.images`, as it plays there. */
    struct scene *stand_ins;
    size_t stand_in_count;
    bool sync;
    struct look look;
};

struct schedule {
    char *name;
    const struct playlist *playlist; /* NULL with `off`, and where it sets only the brightness */
    bool off;
    int brightness; /* in percent; 0 where it sets none */
    struct calendar calendar;
};

#define ROTATE_AUTO (-1)

struct display_config {
    char *name; /* empty for a plain [display] */
    struct display_spec spec;
    struct cec_spec cec;
    char *audio_device; /* an ALSA name, or `auto`; NULL is `auto` too */
    int rotate;         /* degrees clockwise, or ROTATE_AUTO for the output's own orientation */
    uint32_t background;
    bool has_background; /* it was given */
    double margin;
    bool margin_is_percent;
    struct size wall;  /* columns and rows of a video wall; 1x1 for a screen on its own */
    struct size tile;  /* this screen's column and row in it, from 1 */
    struct size bezel; /* the picture's pixels that are hidden between two screens */
    struct reservations reserved;    /* for its overlays, whether they are on or not */
    const struct scene *fallback;    /* never NULL: by default the built-in one, with ART_CALM */
    const struct playlist *playlist; /* never NULL */
};

/* It has at least one display and one playlist, whatever the file says. */
struct config {
    struct daemon_config daemon;
    struct display_config *displays;
    struct playlist *playlists;
    struct scene *scenes;
    struct schedule *schedules;
    size_t display_count, playlist_count, scene_count, schedule_count;
    struct overlay_config *overlays; /* the lowest first; see config/overlay.h */
    size_t overlay_count;
    struct input_config input;
    struct transition_library *transitions;
    struct report report;
    usec_t loaded_at; /* monotonic */

    /* Private. */
    struct ini_layers *layers;
    struct ini *ini; /* the layers, merged */
    bool bad_overrides;
};

/* Where a config comes from. Relative paths in it start at the working directory. */
struct config_source {
    const char *file; /* NULL for none */
    bool file_optional;
    const char *const *paths; /* these become the playlist that plays */
    size_t path_count;
    bool demo; /* built-in slides, or the paths, through the built-in transitions */
    const struct setting *overrides; /* see config_option() */
    size_t override_count;
    const struct input_checker *checker; /* without it, [input] is passed over */
};

/* The [daemon], [display], [playlist] and [transition] keys that lumad takes as options. */
enum option_kind config_option(const char *key);
/* For --help: a line for each of those, but for the ones that transition_print_options() has. */
void config_print_options(FILE *file);

/* Whether the command line's overrides are valid by themselves. If not, that is bad usage. */
bool config_overrides_valid(const struct config *config);

/* Faults go into the report and do not fail it: it is NULL only when out of memory. */
struct config *config_load(const struct config_source *source);
void config_destroy(struct config *config);

/* The playlist of that name, in any letter case, or NULL. */
const struct playlist *config_playlist(const struct config *config, const char *name);

/* The scene of that name, in any letter case, or NULL. */
const struct scene *config_scene(const struct config *config, const char *name);

/*
 * Adds an error about a file or folder that the ini file names. It is reported at the section's
 * `key` or, if that is repeated, at the line whose value has the same last path component as
 * `value`.
 */
void config_add_error(struct config *config, const char *section, const char *name, const char *key,
                      const char *value, const char *cause);

/* As config_add_error(), for a warning. */
void config_add_warning(struct config *config, const char *section, const char *name,
                        const char *key, const char *value, const char *cause);

#define DEFAULT_FOLDER "/srv/lumad"
