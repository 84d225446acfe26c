/* Timers for waits and retries. They yield to input, so what has come in time counts as in time. */
#pragma once

#include <systemd/sd-event.h>

#include "util/base.h"

/* One that is not set, or NULL. */
sd_event_source *timer_make(sd_event *loop, sd_event_time_handler_t handler, void *data);
/* It goes off once, after this long; FOREVER stops it. */
void timer_set(sd_event_source *timer, usec_t delay);

/* Starts zeroed. */
struct backoff {
    usec_t ceiling;
    usec_t up_since; /* 0 while the peer is away; the owner sets it */
};

/*
 * The wait after a failure. It doubles up to `longest`, and is random so that a fleet does not come
 * back all at once. Only a link that has held for a while starts again from the shortest.
 */
usec_t backoff_next(struct backoff *backoff, usec_t longest);
