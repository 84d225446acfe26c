/*
 * The table of open connections, which bounds their number and the time that they may take. A
 * connection that is not serving a signed-in request has a deadline, and gives way when the table
 * is full, so that strangers cannot keep the owner out. Any thread may call these.
 */
#pragma once

#include "address.h"

#define PEER_LIMIT 128

/* For the TLS handshake and a request's head, and between two requests. */
#define PEER_REQUEST_TIMEOUT (15 * SECOND)

struct peer;

/* Enters a new socket, which stays the caller's. Returns false if there is no room. */
bool peers_add(int fd, const union address *address);

/* The entry of such a socket, which now lasts until peer_remove(); or NULL if it has expired. */
struct peer *peers_claim(int fd);

/* NULL is allowed. */
void peer_remove(struct peer *peer);

/* The connection is cut after `timeout`. With FOREVER it is not, nor does it give way. */
void peer_set_timeout(struct peer *peer, usec_t timeout);

const union address *peer_address(const struct peer *peer);

/* Whether the client has closed its end, or the connection has been cut. */
bool peer_is_gone(const struct peer *peer);

/* Cuts the connections whose deadline has passed. */
void peers_expire(void);

size_t peers_count(void);
