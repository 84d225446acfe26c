/*
 * The show on one display, as a state machine. It does no I/O and reads no clock.
 *
 * Its owner tells it what happens, calls player_advance(), and then acts on the three steps: it
 * loads what they name, draws player_pose(), and calls again by player_deadline().
 */
#pragma once

#include "show/moment.h"
#include "show/step.h"
#include "spec/pose.h"

#define QUEUE_LIMIT 16

#define ALERT_REFUSAL "an alert is up; `clear` ends it"

struct player;

enum phase {
    PHASE_STILL,   /* the current step is on the screen, and no transition runs */
    PHASE_SWEEP,   /* a transition straight from one slide to the next */
    PHASE_CLOSING, /* the first half of a curtain */
    PHASE_CLOSED,  /* waiting for the incoming slide to load or, after `cover`, for a command */
    PHASE_OPENING, /* the second half of a curtain */
};

/* The steps that a player has at one time. A step moves up this list, and keeps its id. */
enum step_slot {
    STEP_CURRENT,  /* on the screen */
    STEP_INCOMING, /* in its transition */
    STEP_UPCOMING, /* planned, and to be loaded */
    STEP_SLOT_COUNT,
};

enum show_event {
    SHOW_TRANSITION_START,
    SHOW_HALFWAY, /* a curtain has closed */
    SHOW_TRANSITION_END,
    SHOW_INTERRUPTED, /* in place of the end; the next sweep starts from the frame on screen */
    SHOW_SKIPPED,     /* a slide failed to load */
    SHOW_CLIP_BROKE,  /* a clip has stopped early, on its last good frame */
    SHOW_PLAYLIST,    /* another playlist plays now */
    SHOW_PAUSED,
    SHOW_RESUMED,
};

/* Both may ask the player questions, but not change it. `error` is NULL unless something failed. */
struct player_listener {
    /* `step` is NULL for the events that concern no slide. */
    void (*event)(void *data, enum show_event event, usec_t time, const struct step *step,
                  const char *error);
    /* Called once for each change that player_enqueue() took, when it has ended or failed. */
    void (*done)(void *data, const struct change *change, const char *error);
};

/* How someone who sets up the sign can reach it. */
struct host_label {
    char text[160]; /* "lobby (192.168.1.20)", or empty while it is not known */
};

/* What a client has the built-in fallback scene say. It may hold a secret, such as a setup code. */
struct notice {
    char text[1024]; /* lines, of which the first is the heading; empty for no notice */
    char link[NOTICE_LINK_LIMIT]; /* for a QR code, or empty */
};

/* ---- Setting up ---- */

/*
 * Returns a player that is not visible yet, or NULL when out of memory. The config must stay valid
 * until the player is destroyed, or until the next player_configure() has returned.
 */
struct player *player_create(const struct config *config, const struct display_config *display,
                             uint64_t seed, const struct player_listener *listener, void *data,
                             usec_t now);

/* Fails the changes that have not ended, and frees the player. Accepts NULL. */
void player_destroy(struct player *player);

/*
 * Switches to a new config and keeps the position. Every listing has to be set again afterwards.
 * Returns false, with nothing changed, when out of memory.
 */
bool player_configure(struct player *player, const struct config *config,
                      const struct display_config *display, usec_t now);

/* Sets a playlist's slides. They are borrowed until the next call for that playlist returns. */
void player_set_listing(struct player *player, const struct playlist *playlist,
                        const struct listing *listing);

/*
 * Resumes from a saved player_position(): as if `play` had chosen `chosen`, and the show had got to
 * `slide` in `playlist`. Either playlist may be NULL. The slide counts only before the first
 * listing.
 */
void player_restore(struct player *player, const struct playlist *chosen,
                    const struct playlist *playlist, const char *slide, int64_t round,
                    int64_t counted);

/* Tells the player that local time has jumped while the wall clock has not. */
void player_note_time_zone(struct player *player);

/* Whether the built-in fallback scene would name the host, as it does until the sign has played. */
bool player_wants_host(const struct player *player);

/* Sets the host's name and address for the built-in fallback scene. */
void player_set_host(struct player *player, const struct host_label *host);

/* Sets the notice for the built-in fallback scene. */
void player_set_notice(struct player *player, const struct notice *notice);

/* Whether any part of the notice may be on the screen. */
bool player_may_show_notice(const struct player *player);

/* ---- Commands ---- */

/*
 * False, with the reason, if the queue is full or the change is bound to fail when its turn comes.
 * One that passes may still fail then.
 */
bool player_check_change(const struct player *player, const struct change *change, usec_t wall,
                         struct error *error);

/* Whether the queue would take a change other than an alert or `clear`. `now` is its --now. */
bool player_has_room(const struct player *player, bool now);

/*
 * Queues a change and takes a reference, or returns false because the queue is full. An alert goes
 * to the head of the queue, and once it starts, the changes that were made before it fail.
 */
bool player_enqueue(struct player *player, struct change *change);

/* Fails a change with this error, if it is still queued. */
void player_withdraw(struct player *player, const struct change *change, const char *error);

/* How many changes wait for their turn. One that is in its transition is not among them. */
size_t player_queue_length(const struct player *player);

/* Whether the change is next or in its transition, and its slide and masks have loaded. */
bool player_change_is_ready(const struct player *player, const struct change *change);

/* Stops or restarts the show's clock. Commands still take effect while it is paused. */
void player_pause(struct player *player, bool paused, usec_t now);

/* ---- Running the show ---- */

/* Plans the next step if need be, and starts whatever is due. */
void player_advance(struct player *player, struct moment at);

/* When to call player_advance() at the latest, on the monotonic clock, or FOREVER. */
usec_t player_deadline(const struct player *player, struct moment at);

/* Sets the refresh period of the slowest screen, or 0 when no screen can be seen. */
void player_set_refresh_period(struct player *player, usec_t period, usec_t now);

/* The room that a slide has on the first screen, upright. It decides which pictures pair. */
void player_set_screen_size(struct player *player, struct size size);

/* The step in a slot, whose id is 0 if the slot is empty. A slot's address never changes. */
const struct step *player_step(const struct player *player, enum step_slot slot);

/* Reports whether a step's slide and masks have loaded; true if that is news. Ignores old ids. */
bool player_set_ready(struct player *player, uint64_t id, bool slide, bool masks, usec_t now);

/* Reports that a step's slide failed to load. A `refused` one is not retried until it changes. */
void player_fail_step(struct player *player, uint64_t id, const char *error, bool refused,
                      usec_t now);

/* Fails the command behind the upcoming step without blaming its slide, as for a faulty mask. */
void player_reject_upcoming(struct player *player, const char *error);

/* Ends the phase with this serial, whose last frame has been on every screen since `time`. */
void player_end_phase(struct player *player, uint64_t serial, usec_t time, usec_t now);

/* ---- Clips ---- */

/* Reports what a step's slide is, before player_set_ready() does. True if that is news. */
bool player_set_clip(struct player *player, uint64_t id, struct clip_info info);

/* Reports the length of the upcoming step's track matte, likewise. True if that is news. */
bool player_set_matte_length(struct player *player, usec_t length);

/*
 * Reports that no more frames will come for the `play` with this step_clip id: its stream has ended
 * or, with an `error`, its decoder has failed. True if that is news.
 */
bool player_end_clip(struct player *player, uint64_t play, const char *error, usec_t now);

/* Makes a fault of a clip that is up one of the player's problems, until the clip plays well. */
void player_note_clip_fault(struct player *player, uint64_t play, const char *fault, usec_t now);

/* Whether the current step has no clip, or has shown the whole of it once. */
bool player_clip_has_played(const struct player *player, usec_t now);

/* ---- What to draw ---- */

/* What a frame that reaches the screen at `time` shows. */
struct pose player_pose(const struct player *player, usec_t time);

/* The phase that the show is in. */
enum phase player_phase(const struct player *player);

/* A number that changes whenever a phase begins, to tell which phase a frame was drawn for. */
uint64_t player_phase_serial(const struct player *player);

/* Whether a sweep is running, so that every refresh needs a new frame. */
bool player_moving(const struct player *player);

/* Whether the running sweep starts from the frame that was up at the last SHOW_INTERRUPTED. */
bool player_starts_from_frozen(const struct player *player);

/* The colour of the curtain that closed last. */
uint32_t player_curtain_color(const struct player *player);

/* The [display] section that the player was last configured with. */
const struct display_config *player_display(const struct player *player);

/* ---- Time ---- */

/* Whether player_pause() has paused the show. */
bool player_paused(const struct player *player);

/* Whether any screen can be seen. */
bool player_visible(const struct player *player);

/* Whether the show's clock runs: the show is visible and not paused. */
bool player_running(const struct player *player);

/* The show's clock: for how long it has been running in all. */
usec_t player_clock(const struct player *player, usec_t now);

/* What is left of the latest step's hold, or of its video's pass; or FOREVER. */
usec_t player_remaining(const struct player *player, struct moment at);

/* ---- Slides and playlists ---- */

/* The step that the show has got to: the incoming one unless it has failed, else the current. */
const struct step *player_latest_step(const struct player *player);

/* Whether the first picture has arrived. */
bool player_has_picture(const struct player *player);

/* Whether a picture is up, with no transition running and no step planned after it. */
bool player_is_idle(const struct player *player);

/* Whether the incoming step is in another round of the playlist than the current one. */
bool player_is_changing_round(const struct player *player);

/* The playlist that plays, or that waits behind a message or the fallback. */
const struct playlist *player_playlist(const struct player *player);

/* How many slides that playlist has within their dates and hours. */
size_t player_slide_count(const struct player *player, usec_t wall);

/* The number among those, from 1, of the slide that is up or waits behind a message; else 0. */
size_t player_slide_number(const struct player *player, usec_t wall);

/* Writes those slides' names, each ended by a NUL, unless `names` is NULL. Returns their size. */
size_t player_slide_names(const struct player *player, usec_t wall, char *names);

/* How many slides the playlist has, with those that are disabled or outside their hours. */
size_t player_slide_total(const struct player *player);

/* What a new player needs to go on from here. The pointers last until the player next changes. */
struct player_position {
    uint64_t seed;                   /* for player_create(); the rest is for player_restore() */
    const struct playlist *chosen;   /* by `play`, or NULL */
    const struct playlist *playlist; /* that `slide` is in; NULL if there is no such slide */
    const char *slide;
    int64_t round;
    int64_t counted; /* the slides before it, if some have `every`; else 0 */
};

/* Where the show has got to, for the state file. */
struct player_position player_position(const struct player *player);

/* Whether the playing playlist has no slide that is known to be within reach and able to play. */
bool player_is_stuck(const struct player *player, usec_t wall);

/* A `slide` line that cannot be read, a slide that failed to load, or a clip that plays badly. */
struct playlist_problem {
    const char *path, *cause;
    bool is_folder;     /* `path` is what a `slide` line names, and is not a scene's image */
    bool is_in_playing; /* it is a `slide` line of the playlist that plays */
};

/* Calls `visit` for each problem of each playlist. */
void player_for_each_problem(const struct player *player,
                             void (*visit)(void *data, const struct playlist_problem *problem),
                             void *data);

/* ---- Messages ---- */

/* The command whose message is up or in its transition, or NULL. */
struct change *player_message(const struct player *player);

/* The command of player_message(), if that message stays until another command comes; else NULL. */
const struct change *player_lasting_message(const struct player *player);

/* The command of player_message(), if that message is an alert; else NULL. */
const struct change *player_alert(const struct player *player);

/* The alert that will be up once the queue has played, or NULL. `up` is the one in force now. */
const struct change *player_alert_after_queue(const struct player *player, const struct change *up);

/* How long this change's message would stay, or FOREVER. */
usec_t player_message_hold(const struct player *player, struct change *change);
