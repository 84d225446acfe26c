#include "timer.h"

#include <unistd.h>

#define SHORTEST (250 * MSEC)
#define STEADY (30 * SECOND)

sd_event_source *timer_make(sd_event *loop, sd_event_time_handler_t handler, void *data)
{
    sd_event_source *timer = NULL;
    if (sd_event_add_time(loop, &timer, CLOCK_MONOTONIC, UINT64_MAX, MSEC, handler, data) >= 0)
        sd_event_source_set_priority(timer, SD_EVENT_PRIORITY_IDLE);
    return timer;
}

void timer_set(sd_event_source *timer, usec_t delay)
{
    sd_event_source_set_time(timer,
                             delay == FOREVER ? UINT64_MAX : (uint64_t)(clock_now() + delay));
    sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

usec_t backoff_next(struct backoff *backoff, usec_t longest)
{
    if (backoff->up_since && clock_now() - backoff->up_since >= STEADY)
        backoff->ceiling = 0;
    backoff->up_since = 0;
    backoff->ceiling = CLAMP_TO(backoff->ceiling * 2, SHORTEST, longest);
    uint64_t chance = hash_mix(hash_mix(clock_wall(), clock_now()), getpid());
    return backoff->ceiling - (usec_t)(chance % (uint64_t)(backoff->ceiling / 2));
}
