/* What the wall clock says should play. Times are CLOCK_REALTIME, read in the local zone. */
#pragma once

#include "config/config.h"

/*
 * Whether `wall` is within the days, dates and hours. An hour that is repeated in autumn counts
 * once: through its repeat, nothing changes.
 */
bool calendar_covers(const struct calendar *calendar, usec_t wall);

/* calendar_covers() in two halves, for many calendars at one time. */
int64_t calendar_local_time(usec_t wall);
bool calendar_covers_local(const struct calendar *calendar, int64_t local);

/* Whether the calendar's last day has passed, so that it will never be on again. */
bool calendar_has_ended(const struct calendar *calendar, usec_t wall);

/* The last schedule that covers `wall` and has a playlist or `power = off`, or NULL. */
const struct schedule *schedule_at(const struct config *config, usec_t wall);

/*
 * The playlist of the last schedule that covers `wall` and names one, or NULL. It is what plays
 * even if a later schedule has the power off and the screen is kept on regardless.
 */
const struct playlist *schedule_playlist(const struct config *config, usec_t wall);

/*
 * The last schedule that covers `wall` and sets a brightness, or NULL. Unless the clock is
 * `trusted`, only those without calendar keys count.
 */
const struct schedule *schedule_brightness(const struct config *config, usec_t wall, bool trusted);

/* The first time after `wall` at which a schedule or a scene may start or end, or FOREVER. */
usec_t schedule_next_edge(const struct config *config, usec_t wall);

/* The same for the files that slides.ini dates. */
usec_t listing_next_edge(const struct listing *listing, usec_t wall);

/* When the local clock next reaches `second` of the day, or jumps over it. */
usec_t wall_next_time(usec_t wall, int second);

/* When the local clock reaches `second` of `day`, which is counted from 1970-01-01. */
usec_t wall_at_date(int32_t day, int second);
