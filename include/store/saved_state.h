/* The content of the state file, as plain records. docs/show.md describes its JSON. */
#pragma once

#include "show/attachment.h"
#include "util/base.h"

/* A command, in the words in which it was given. */
struct saved_request {
    char *const *words;         /* ended by NULL */
    const char *folder;         /* where its relative paths start, or NULL */
    struct attachment *picture; /* the file that came with it, or NULL */
};

/* A lasting message or an alert. */
struct saved_message {
    struct saved_request request; /* `words` is NULL if there is no message */
    bool is_scene;                /* its argument named a scene, and not a file */
    bool is_alert;
    int last_cue;     /* of an alert; see struct change */
    usec_t remaining; /* of its hold, or FOREVER */
};

/* What `overlay` commands have set for one overlay. Any of the three may be NULL when read. */
struct saved_overlay {
    const char *name, *mode;
    const char *text; /* NULL where the config's counts */
};

#define SAVED_OVERLAY_LIMIT 16

struct saved_display {
    const char *name;
    bool has_seed;
    uint64_t seed;     /* of its shuffle */
    const char *power; /* the argument of the last `power` command; may be NULL when read */
    int brightness;    /* the percentage of the last `brightness` command; 0 for `auto` */
    bool paused;
    const char *chosen;           /* the playlist that `play` named, or NULL */
    const char *playlist, *slide; /* where the show had got to, or NULL */
    int64_t round;
    int64_t counted; /* slides, for `every` */
    struct saved_message message;
    struct saved_overlay overlays[SAVED_OVERLAY_LIMIT];
    size_t overlay_count;
};

/* A command with --after or --at. */
struct saved_cue {
    struct saved_request request;
    int id;
    bool restricted;
    bool on_wall;   /* it has --at */
    usec_t time;    /* with --at, the wall time at which it is due; else what is left of --after */
    usec_t given;   /* with --at: the wall time of the command */
    bool untrusted; /* with --at: the clock was not trusted then */
};

struct saved_state {
    usec_t saved_at; /* by the wall clock */
    struct saved_display *displays;
    size_t display_count;
    struct saved_cue *cues;
    size_t cue_count;
    int last_cue;     /* the id that was given out last */
    bool awaits_idle; /* [input]'s `on-idle` has still to run */
};

/* The record of the display with exactly that name, or NULL. Accepts a NULL state. */
const struct saved_display *saved_state_display(const struct saved_state *state, const char *name);
