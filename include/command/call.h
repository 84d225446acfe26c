/*
 * A call is a request, from the moment that it comes in until it has been carried out.
 *
 *   CHECKING -+-> DEFERRED -> (its time comes) -> CHECKING
 *             +-> PLAYING -> WAKING (an alert only)
 *             +-> RELOADING
 *             +-> ENCODING
 *
 * A call can end in any state, and most end in CHECKING. Its one reply is apart from the states: it
 * goes out at the end, or sooner if the client has not asked to wait.
 */
#pragma once

#include "command/cue_timing.h"
#include "command/operands.h"
#include "control/server.h"
#include "sign/sign_set.h"

enum call_state {
    CALL_CHECKING,  /* being checked and run, within one callback of the loop */
    CALL_DEFERRED,  /* a cue: it waits for the time of its --after or --at */
    CALL_PLAYING,   /* its change is queued, or in its transition, on at least one sign */
    CALL_WAKING,    /* its alert has played, and the reply waits for the screens to come on */
    CALL_RELOADING, /* it waits for the reload to succeed or be refused */
    CALL_ENCODING,  /* its screenshot is being made */
};

/* The signs that a call goes to. */
struct targets {
    struct sign **at;
    size_t count;
};

/* A file that --verify is loading. */
struct call_trial {
    struct source source;
    char *name;
};

struct call {
    struct dispatcher *dispatcher;
    struct call *next;
    enum call_state state;
    struct client *client; /* NULL once nobody waits for the reply */
    json_t *reply;         /* what is sent if the call succeeds */
    struct error error;

    struct request request;
    char *folder;                  /* where the caller's relative paths start, or NULL */
    struct attachment *attachment; /* the file that came with it, or NULL */
    bool restricted;               /* as its connection was */
    bool from_press;               /* it is the command of an input binding */
    struct operands operands;      /* read when it runs */
    struct call_trial trials[3];   /* the slide, and a curtain's two masks */

    int cue;                  /* its id, if it is or was a cue; else 0 */
    usec_t due;               /* on its clock, once the cue has fallen due */
    struct cue_timing timing; /* of a cue with --at */
    bool lasting;             /* the cue's effect is still wanted long after its time */
    bool held_back;           /* the cue was due, and could not run */

    size_t unfinished;             /* in CALL_PLAYING: signs that have still to end the change */
    struct screenshot *screenshot; /* in CALL_ENCODING */
    sd_event_source *retry;        /* before that, while memory for it is being prepared */
    bool shows_notice;             /* the screenshot may */
};

/* Adds an empty call to the dispatcher. `client` may be NULL. Without memory it says so to that. */
struct call *call_create(struct dispatcher *dispatcher, struct client *client);

/* Sends the reply, or `error` unless that is NULL, and keeps the call. With no client, it logs. */
void call_answer(struct call *call, const char *error);

/* Answers the call as call_answer() does, and destroys it. */
void call_end(struct call *call, const char *error);

/* Ends the call with the error that has been set in it. */
void call_fail(struct call *call);

/* Frees the call without a reply. */
void call_destroy(struct call *call);

/* Adds a line to the reply's `warnings`. */
void call_warn(struct call *call, const char *text);

/* The sign that --display names, or all without it. Empty, with the error, if there is no such. */
struct targets call_targets(const struct call *call, struct error *error);

/* Drops the files that --verify is loading. */
void call_drop_trials(struct call *call);
