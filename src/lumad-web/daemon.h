/* Asking lumad. Each call blocks, and has a connection of its own, so any thread may make one. */
#pragma once

#include "client/connection.h"
#include "http.h"

enum daemon_trust {
    DAEMON_RESTRICTED,  /* for words that a client chose: they can name no file */
    DAEMON_UNRESTRICTED /* only for words that this program has put together and checked */
};

/*
 * Sends a JSON array of words, whose reference it takes, and returns the reply, which may be a
 * refusal. Returns NULL, with the error in plain words, if the daemon is absent or does not answer.
 */
json_t *daemon_ask(enum daemon_trust trust, json_t *words, struct error *error);

/*
 * The same for a handler: returns only a reply that is `ok`. Otherwise it has answered the request:
 * with 400 and the daemon's refusal, or with 503. A slow reply, as with --wait, is waited for
 * as long as the daemon is alive and the client is there.
 */
json_t *daemon_ask_for(struct http_request *request, enum daemon_trust trust, json_t *words);

/* Visits the slides of the playlist as they come from the daemon, which may be none or too few. */
void daemon_list(void (*visit)(void *data, const char *path), void *data);

/* Replies 503, for an error from daemon_ask(). */
void daemon_report_absence(struct http_request *request, const struct error *error);

/* Connects without waiting for a daemon that is frozen. The socket does not block. */
bool daemon_connect(struct connection *connection, struct error *error);

/*
 * Sends a client's words, restricted, and waits as daemon_ask_for() does. The daemon's reply
 * becomes the request's. It is passed on piece by piece, so its length costs no memory.
 */
void daemon_relay(struct http_request *request, json_t *words);

/* Puts the errno of a failed attempt to connect into plain words. Returns false. */
bool daemon_explain_errno(struct error *error);
