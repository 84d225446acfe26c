/*
 * The password, and the sessions of browsers and tokens: one file of hashes in the data folder.
 * It is read again whenever it has changed, so what `--set-password` does holds at once in a server
 * that is running. A damaged file lets nobody in. Any thread may call these.
 */
#pragma once

#include <jansson.h>

#include "secret.h"

/* Of each kind. Past it the browser that was used longest ago is signed out; a token is refused. */
#define SESSION_LIMIT 50

/* A browser that has not been here for this long is signed out. */
#define SESSION_IDLE_SECONDS (90 * 24 * 3600)

enum session_kind { SESSION_BROWSER, SESSION_TOKEN };

/* Names a session in lists. It is no secret. */
struct session_id {
    char text[17];
};

enum credentials_result {
    CREDENTIALS_OK,
    CREDENTIALS_REFUSED,
    CREDENTIALS_UNWRITTEN /* the file cannot be written */
};

/* Whether no password has been set yet. */
bool credentials_need_setup(void);

/* The password's hash, or "". */
struct secret credentials_password(void);

/*
 * Sets the password, and signs out every browser but `kept`, which may be NULL. Unless `expected`
 * is NULL, it is refused if that is no longer credentials_password().
 */
enum credentials_result credentials_set_password(const char *password, const char *expected,
                                                 const char *kept, struct error *error);

/*
 * Starts a browser's session, unless `expected` is no longer credentials_password(). If the disk
 * is full it lasts until the program ends, so that the owner can get in to make room.
 */
bool credentials_add_browser(const char *name, const char *address, const char *expected,
                             struct secret *secret);

enum credentials_result credentials_add_token(const char *name, struct secret *secret,
                                              struct session_id *id, struct error *error);

/* The session that has this secret, or "". It notes the use. */
struct session_id credentials_identify(enum session_kind kind, const char *secret,
                                       const char *address);

/* Whether the session still exists. */
bool credentials_is_valid(struct session_id id);

/* A new array of the sessions, without their hashes. */
json_t *credentials_list(void);

/* Ends the session with this id, or the token with this name. Unwritten, it ends until a restart.
 */
enum credentials_result credentials_end(const char *id_or_name, struct error *error);

/* The same for every browser but one. */
enum credentials_result credentials_end_browsers(const char *kept, struct error *error);
