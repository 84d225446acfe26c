/* The one subscription to the daemon's events. It lives on the main thread's event loop. */
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

/* Call it once a second: it connects, or now and then asks whether a quiet daemon still answers. */
void subscription_update(sd_event *loop);

void subscription_stop(void);

/* A number that changes whenever the daemon goes or comes. Any thread may ask. */
unsigned subscription_serial(void);

/* How many events have come. Any thread may ask. */
unsigned subscription_event_count(void);

/* Whether the daemon is there at this moment. Any thread may ask. */
bool subscription_is_up(void);
