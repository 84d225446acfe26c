/* `play-log`: a line of JSON for each slide that was seen, and for power, start and stop. */
#pragma once

#include <jansson.h>
#include <systemd/sd-event.h>

#include "util/base.h"

struct play_log;

/* What a slide's line says about it. */
struct played_slide {
    const char *scene;
    const char *partner;  /* the second picture of a pair, or NULL */
    const char *playlist; /* NULL for a slide that is in none */
    const char *text;     /* a message's words, or NULL */
    bool alert;
};

/* What the log has yet to say about one display. Its owner sets the first two, and zeroes the rest.
 */
struct play_track {
    struct play_log *log;
    const char *display; /* its name, which may be empty */

    json_t *line;      /* of the slide that is up, or NULL */
    usec_t seen_since; /* 0 while that cannot be seen */
    bool logged;       /* its own line is written, so more time goes into `seen` lines */
    bool off;          /* as of the last `power` line */
};

/* Returns a log with no path yet, or NULL. `wake` asks for a call of play_log_update(). */
struct play_log *play_log_create(sd_event *loop, void (*wake)(void *data), void *data);

/* Cancels its write and frees it. Accepts NULL. */
void play_log_destroy(struct play_log *log);

/* Sets the file, or NULL to log nothing. The path is borrowed until the next call. */
void play_log_set_path(struct play_log *log, const char *path);

/* Adds the `start` line. */
void play_log_start(struct play_log *log);

/* After the loop has ended: adds the `stop` line, and waits a short while for the disk. */
void play_log_stop(struct play_log *log);

/* Writes the lines that wait. Returns when it is next needed, or FOREVER. */
usec_t play_log_update(struct play_log *log, usec_t now);

/* Why lines cannot be written, or NULL. */
const char *play_log_problem(const struct play_log *log, usec_t now);

/* Notes that a slide's transition has ended. Its time counts at once if it is `visible`. */
void play_track_arrive(struct play_track *track, const struct played_slide *slide, bool visible,
                       usec_t time);

/* Logs for how long the slide has been seen, and stops counting. */
void play_track_leave(struct play_track *track, usec_t time);

/* Logs the slide that is up, and forgets it. */
void play_track_finish(struct play_track *track);

/* Follows the display's power, and whether it shows its slide. Returns when it is next needed. */
usec_t play_track_update(struct play_track *track, bool showing, bool powered, usec_t now);
