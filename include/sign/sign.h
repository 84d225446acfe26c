/* A sign is one [display] section at work: a player, the screens that show it, and their power. */
#pragma once

#include "compose/screen_group.h"
#include "show/cues.h"
#include "sign/dimmer.h"
#include "sign/message_retry.h"
#include "sign/overlays.h"
#include "sign/tv_control.h"
#include "util/log.h"

enum power_mode { POWER_AUTO, POWER_ON, POWER_OFF };
extern const char *const power_words[]; /* in that order, ending with NULL */

/* As `status` gives it. */
enum sign_state {
    SIGN_STARTING,
    SIGN_SHOWING,
    SIGN_TRANSITION,
    SIGN_COVERED,
    SIGN_OFF,
    SIGN_RELEASED,
    SIGN_NO_DISPLAY,
};
extern const char *const sign_state_words[];

/* How long a screen that has been switched on may take to turn up, before it counts as missing. */
#define SCREEN_TIMEOUT (3 * SECOND)

struct sign {
    struct sign_context *context;
    struct player *player;
    struct screen_group *screens;
    struct speaker *speaker;
    struct message_retry retry;
    struct sign_overlays overlays;
    struct tv_control tv;
    struct dimmer dimmer;
    struct play_track play_track;
    uint64_t transitions, skipped; /* for `stats` */
    usec_t host_due;               /* when the player is next told the host's address */
    struct log_once broken_clips;  /* what has been logged of them, */
    usec_t broken_clips_until;     /* and when that is forgotten */

    enum power_mode power_mode;
    bool powered;
    usec_t woken_at; /* when it was last switched on; 0 if it has always been */

    enum sign_state announced_state; /* by the last `state` event */
    bool announced_alert;
    usec_t state_since;

    /* What commands have decided since the start. A state file that is read late leaves it so. */
    struct {
        bool scene, playlist, alert, power, brightness, pause;
    } commanded;

    /* Kept here for src/command, since they last exactly as long as the sign. */
    struct cues cues;     /* of --after with --display, on this show's clock */
    usec_t clock_counted; /* how much of this show's clock the shared clock has taken in */
    bool paused_by_press; /* so the pause ends after [input]'s `idle` */
};

/* Returns a sign for a display of the context's config, or NULL when out of memory. */
struct sign *sign_create(struct sign_context *context, const struct display_config *display,
                         uint64_t seed);

/* Fails the changes that have not ended, and frees the sign. */
void sign_destroy(struct sign *sign);

/* Follows the context to a new config, and keeps its place in the show. False without memory. */
bool sign_configure(struct sign *sign, const struct display_config *display);

/* The name of its [display] section, which may be empty. */
static inline const char *sign_name(const struct sign *sign)
{
    return player_display(sign->player)->name;
}

/* Advances the player, and loads what it needs. Returns when it is next needed, or FOREVER. */
usec_t sign_update(struct sign *sign, struct moment at);

/* Draws on the screens that are due. Returns when it is next needed, or FOREVER. */
usec_t sign_draw(struct sign *sign);

/* Its state at this moment. */
enum sign_state sign_state(const struct sign *sign);

/* Sends the `state` event if the state has changed. */
void sign_announce_state(struct sign *sign, usec_t now);

/* The alert in force, or NULL. After a restart that includes one whose file cannot be read yet. */
const struct change *sign_alert(const struct sign *sign);

/* The alert in force once the queued changes have played, which a new command has to respect. */
const struct change *sign_coming_alert(const struct sign *sign);

/* Adds the sign's name to an event, which it steals, and sends it. */
void sign_emit(const struct sign *sign, json_t *event);
