/* Takes requests from the socket and from inside the daemon, and keeps their calls until they end.
 */
#pragma once

#include "control/server.h"
#include "sign/health.h"

struct call;
struct presses;

/* Its owner sets the first seven fields, and zeroes the rest. */
struct dispatcher {
    struct sign_set *signs;
    struct health *health;
    struct presses *presses;
    const struct config_source *source;
    usec_t started_at; /* of the daemon */
    /* Starts a reload, which ends, perhaps at once, with dispatcher_reloaded(). */
    void (*reload)(void *data);
    void *data;

    struct call *calls;       /* every call that has not ended, the newest first */
    struct client *borrower;  /* of the screens, which come back when it hangs up; or NULL */
    struct client *announcer; /* of the notice, which ends when it hangs up; or NULL */

    struct cues wall_cues;   /* of --at */
    struct cues shared_cues; /* of --after without --display, on `shared_clock` */
    usec_t shared_clock;     /* runs while any show's clock does */
    int last_cue;            /* the id that was given out last */
};

/* For server_create(), with the dispatcher as its data. */
extern const struct server_listener dispatcher_listener;

/* Carries out a command that has no client. A failure is logged. */
void dispatcher_run(struct dispatcher *dispatcher, const char *const *words, size_t count,
                    bool from_press);

/*
 * The calls' part of the update pass, which follows the signs': it answers alerts and --verify, and
 * runs the cues that are due. Returns when it is next needed, or FOREVER.
 */
usec_t dispatcher_update(struct dispatcher *dispatcher, struct moment at);

/* For sign_listener's `change_done`. The change's call ends once all its signs have reported. */
void dispatcher_change_done(struct dispatcher *dispatcher, const struct change *change,
                            const char *error);

/* For sign_listener's `removing`: cancels that sign's cues. */
void dispatcher_remove_sign(struct sign *sign);

/* Ends the `reload` calls, with `error` if the reload was refused. */
void dispatcher_reloaded(struct dispatcher *dispatcher, const char *error);

/* Frees the calls that are left. The server and the signs have gone by now. */
void dispatcher_finish(struct dispatcher *dispatcher);
