/* GET /api/events: the daemon's events, from one subscription, for every client that listens. */
#pragma once

#include "http.h"

#define STREAM_LIMIT 48

void events_get(struct http_request *request);

/* Passes an event to every stream. */
void events_publish(const json_t *event);

/* The same for the `daemon` event, which a new stream also begins with. `error` is NULL if it is
 * there. */
void events_set_daemon(const char *error);
