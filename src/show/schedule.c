#include "show/schedule.h"

#include <time.h>

#include "util/value.h"

/* No zone sets its clocks back by more than this many seconds. */
#define SET_BACK_LIMIT 7200

/* Seconds since 1970-01-01 00:00 on the local clock's face. */
static int64_t local_seconds(int64_t seconds)
{
    struct tm local;
    time_t time = (time_t)seconds;
    return seconds + (localtime_r(&time, &local) ? local.tm_gmtoff : 0);
}

/* `seconds + wait`, or the change of daylight saving that comes first. */
static int64_t stop_at_zone_change(int64_t seconds, int wait)
{
    int64_t offset = local_seconds(seconds) - seconds;
    int64_t low = seconds, high = seconds + wait;
    if (local_seconds(high) - high == offset)
        return high;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (local_seconds(middle) - middle == offset)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/*
 * Like local_seconds(), but it never runs backward: while an hour is repeated in autumn, it stands
 * at that hour's last second. So each edge of a calendar is passed once.
 */
static int64_t steady_local_seconds(int64_t seconds)
{
    int64_t local = local_seconds(seconds);
    int64_t set_back = local_seconds(seconds - SET_BACK_LIMIT) + SET_BACK_LIMIT - local;
    if (set_back <= 0)
        return local;
    int64_t change = stop_at_zone_change(seconds - SET_BACK_LIMIT, SET_BACK_LIMIT);
    return MAX_OF(local, local_seconds(change - 1));
}

/* The seconds since midnight of a time from local_seconds(). */
static int time_of_day(int64_t local)
{
    return (int)((local % DAY_SECONDS + DAY_SECONDS) % DAY_SECONDS);
}

/* Whether a day, counted from 1970-01-01, is in the range. A range may wrap around the new year. */
static bool range_has_day(const struct date_range *range, int64_t day)
{
    if (range->yearly) {
        struct tm date;
        time_t midnight = (time_t)(day * DAY_SECONDS);
        if (!gmtime_r(&midnight, &date))
            return false;
        day = YEARLY_DAY(date.tm_mon + 1, date.tm_mday);
    }
    if (range->last < range->first)
        return day >= range->first || day <= range->last;
    return day >= range->first && day <= range->last;
}

/* Whether the calendar's hours begin on this day, counted from 1970-01-01. */
static bool starts_on(const struct calendar *calendar, int64_t day)
{
    int weekday = (int)((day + 11) % 7); /* 1970-01-01 was a Thursday */
    return (calendar->days >> weekday & 1) && range_has_day(&calendar->dates, day);
}

int64_t calendar_local_time(usec_t wall)
{
    return steady_local_seconds(wall / SECOND);
}

bool calendar_covers(const struct calendar *calendar, usec_t wall)
{
    return !calendar->limited || calendar_covers_local(calendar, calendar_local_time(wall));
}

bool calendar_covers_local(const struct calendar *calendar, int64_t local)
{
    int second = time_of_day(local);
    int64_t day = (local - second) / DAY_SECONDS;
    if (calendar->from < calendar->until)
        return second >= calendar->from && second < calendar->until && starts_on(calendar, day);
    if (second >= calendar->from)
        return starts_on(calendar, day);
    return second < calendar->until && starts_on(calendar, day - 1);
}

bool calendar_has_ended(const struct calendar *calendar, usec_t wall)
{
    return calendar->limited && !calendar->dates.yearly && !calendar_covers(calendar, wall) &&
           calendar->dates.last < local_seconds(wall / SECOND) / DAY_SECONDS;
}

const struct schedule *schedule_at(const struct config *config, usec_t wall)
{
    for (size_t i = config->schedule_count; i-- > 0;) {
        const struct schedule *schedule = &config->schedules[i];
        if ((schedule->playlist || schedule->off) && calendar_covers(&schedule->calendar, wall))
            return schedule;
    }
    return NULL;
}

const struct schedule *schedule_brightness(const struct config *config, usec_t wall, bool trusted)
{
    for (size_t i = config->schedule_count; i-- > 0;) {
        const struct schedule *schedule = &config->schedules[i];
        if (schedule->brightness && (trusted || !schedule->calendar.limited) &&
            calendar_covers(&schedule->calendar, wall))
            return schedule;
    }
    return NULL;
}

const struct playlist *schedule_playlist(const struct config *config, usec_t wall)
{
    for (size_t i = config->schedule_count; i-- > 0;) {
        const struct schedule *schedule = &config->schedules[i];
        if (schedule->playlist && calendar_covers(&schedule->calendar, wall))
            return schedule->playlist;
    }
    return NULL;
}

/* How long until the local clock next reads `second` of the day: from 1 to DAY_SECONDS. */
static int seconds_until(int64_t local, int second)
{
    return DAY_SECONDS - time_of_day(local - second);
}

/* The seconds until the calendar's hours next begin or end, or `wait` if that is less. */
static int sooner_edge(const struct calendar *calendar, int64_t local, int wait)
{
    if (!calendar->limited)
        return wait;
    int edge = MIN_OF(seconds_until(local, calendar->from), seconds_until(local, calendar->until));
    return MIN_OF(wait, edge);
}

usec_t schedule_next_edge(const struct config *config, usec_t wall)
{
    int64_t seconds = wall / SECOND, local = local_seconds(seconds);
    int wait = DAY_SECONDS + 1;
    for (size_t i = 0; i < config->schedule_count; i++)
        wait = sooner_edge(&config->schedules[i].calendar, local, wait);
    for (size_t i = 0; i < config->scene_count; i++)
        wait = sooner_edge(&config->scenes[i].calendar, local, wait);
    return wait > DAY_SECONDS ? FOREVER : stop_at_zone_change(seconds, wait) * SECOND;
}

usec_t listing_next_edge(const struct listing *listing, usec_t wall)
{
    if (!listing->settings_count)
        return FOREVER;
    int64_t seconds = wall / SECOND, local = local_seconds(seconds);
    int wait = DAY_SECONDS + 1;
    for (size_t i = 0; i < listing->settings_count; i++)
        wait = sooner_edge(&listing->settings[i].calendar, local, wait);
    return wait > DAY_SECONDS ? FOREVER : stop_at_zone_change(seconds, wait) * SECOND;
}

/* The first wall time from `seconds` on at which local_seconds() is at least `goal`. */
static usec_t reach_local(int64_t seconds, int64_t goal)
{
    for (int64_t left; (left = goal - local_seconds(seconds)) > 0;)
        seconds = stop_at_zone_change(seconds, (int)MIN_OF(left, DAY_SECONDS));
    return seconds * SECOND;
}

usec_t wall_next_time(usec_t wall, int second)
{
    int64_t local = local_seconds(wall / SECOND);
    return reach_local(wall / SECOND, local + seconds_until(local, second));
}

usec_t wall_at_date(int32_t day, int second)
{
    int64_t goal = (int64_t)day * DAY_SECONDS + second;
    return reach_local(goal - DAY_SECONDS, goal);
}
