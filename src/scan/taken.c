/* `order = taken`. */
#include <stdlib.h>
#include <time.h>

#include "state.h"

/*
 * Photos are dated by a clock on the wall, so other times are brought to that. Signs that play in
 * step must agree whatever their time zones, and leave them in UTC.
 */
static usec_t wall_clock_time(const struct scan *scan, usec_t utc)
{
    time_t seconds = (time_t)(utc / SECOND);
    struct tm local;
    return !scan->lengths && localtime_r(&seconds, &local) ? utc + local.tm_gmtoff * SECOND : utc;
}

usec_t taken_time(const struct scan *scan, const struct file_facts *facts, usec_t modified)
{
    const int64_t limit = FOREVER / SECOND / 4;
    usec_t taken = CLAMP_TO(facts->taken, -limit, limit) * SECOND;
    if (!(scan->asks & ASK_DATE))
        return modified;
    /* Unread files come last. So dates that arrive never change the order of those played so far.
     */
    if (facts->asks && facts->date == TAKEN_UNREAD)
        return FOREVER;
    if (facts->date == TAKEN_LOCAL)
        return taken;
    return wall_clock_time(scan, facts->date == TAKEN_UTC ? taken : modified);
}

/* Names were stored in the order of the walk, which settles ties. */
static int compare_oldest(const void *a, const void *b)
{
    const struct found *left = a, *right = b;
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    return (left->entry.name > right->entry.name) - (left->entry.name < right->entry.name);
}

void taken_sort(struct scan *scan)
{
    if (scan->found.count > 1)
        qsort(scan->found.items, scan->found.count, sizeof(struct found), compare_oldest);
}
