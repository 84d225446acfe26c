/* A step is one item of the show: a slide, the transition that brings it, and how long it stays. */
#pragma once

#include "config/config.h"
#include "show/change.h"
#include "show/step_clip.h"
#include "spec/pan_zoom.h"

/* How far the show has counted, for the slides that have `every`. */
struct slide_tally {
    int64_t before;   /* how many ordinary slides came before the last one */
    bool in_break;    /* the slide has `every` */
    uint64_t follows; /* then the id of that last ordinary slide, or 0 */
};

/* A position in a playlist, which stays meaningful while files come and go. */
struct cursor {
    const struct deck *deck; /* private to the show; NULL if there is no position */
    int64_t round;
    uint64_t id;       /* of the slide's entry; 0 before the first slide */
    uint64_t anchor;   /* once that entry is gone, the one that came before it; else 0 */
    uint64_t line_bit; /* the source_bit() of its `slide` line */
    struct slide_tally tally;
    char name[PATH_MAX];
};

/* Why a step is shown. */
enum step_role {
    ROLE_NONE,     /* there is no step */
    ROLE_SLIDE,    /* of a playlist */
    ROLE_MESSAGE,  /* shown by a command; the playlist waits at `cursor` */
    ROLE_FALLBACK, /* nothing else can play */
};

/* When a step's transition is to start, provided that it has loaded. */
enum step_start {
    START_AT_ONCE,
    START_AFTER_HOLD, /* of the step before */
    START_NOT_YET,    /* loaded in advance, for a schedule or a scene's hours about to change */
    START_ON_WALL,    /* at `wall_start` */
};

struct step {
    uint64_t id; /* 0 where there is no step; never used twice */
    enum step_role role;
    char name[PATH_MAX]; /* the scene's name, else the file's path */
    struct slide_spec slide;
    uint64_t version; /* changes when the slide's file has to be read again */
    struct transition transition;
    usec_t hold;   /* how long it stays after its transition, or FOREVER */
    bool own_hold; /* its file, scene or command gave the hold, which then counts for a video too */
    struct step_clip clip;

    struct change *origin; /* the command whose options shaped the slide, or NULL */
    struct change *change; /* the command that waits for this step to end, or NULL */

    struct cursor cursor;
    /* In a pair's turn, the entries of the slide's image and partner. Else their ids are 0. */
    struct listing_entry pictures[2];
    uint64_t transition_turn; /* how many times the playlist's list has been drawn from */
    size_t transition_index;  /* in that list, of the last one drawn */

    enum step_start start;
    usec_t wall_start;
    bool keeps_hold;        /* it is a fresh copy of the step before, and continues its hold */
    usec_t hold_spent;      /* how much of the hold is already spent when it arrives */
    usec_t resume_spent;    /* a message: how long the slide at `cursor` had been up, */
    usec_t resume_position; /* and where its clip is to go on */

    bool slide_ready, masks_ready;
    usec_t ready_at; /* when either of those last changed */
    bool failed;     /* its slide could not be loaded */
};

/*
 * Fills in the name, the slide and the hold from the settings of the display, the playlist, the
 * file, the scene and the step's origin, each overriding the last. The last four arguments may be
 * NULL.
 */
void step_apply_settings(struct step *step, const struct display_config *display,
                         const struct playlist *playlist, const struct look *file,
                         const struct scene *scene, const char *path);

/* The playlist that the step is a slide of; NULL for a message or the fallback. */
const struct playlist *step_playlist(const struct step *step);

/* The look that slides.ini gives the step, if it is a slide. Finish it. */
struct look step_file_look(const struct step *step);

/* Where the step is on its path, if it is a picture that pans and zooms. */
struct pan_zoom_timing step_pan_zoom(const struct step *step, usec_t wall);

/* Whether it is an alert, or has `overlays = no`. */
bool step_hides_overlays(const struct step *step);

/* Whether two steps show the same version of the same slide. */
bool step_same_picture(const struct step *a, const struct step *b);

/* Drops the step's references to its commands, and zeroes it. */
void step_clear(struct step *step);

/* Copies a step to uninitialised memory, and takes references to its commands. */
void step_copy(struct step *to, const struct step *from);

/* Clears `to`, moves the step there with its references, and zeroes `from`. */
void step_move(struct step *to, struct step *from);
