#include "ini_trust.h"

#include "scan/result.h"

/* For how long the files must stay as they are, by how they were changed. */
#define AFTER_RENAME (300 * MSEC)
#define AFTER_WRITE (3 * SECOND) /* also without events, as on a network share */
#define AFTER_REMOVAL (5 * SECOND)
#define WHILE_OPEN (60 * SECOND)

void ini_trust_event(struct ini_trust *trust, const struct inotify_event *event)
{
    if (!scan_event_is_ini(event) || event->mask & IN_ATTRIB)
        return;
    usec_t delay = event->mask & IN_MOVED_TO                   ? AFTER_RENAME
                   : event->mask & (IN_DELETE | IN_MOVED_FROM) ? AFTER_REMOVAL
                                                               : AFTER_WRITE;
    /* Whatever is created or renamed to that name next ends a removal. */
    trust->delay = trust->delay == AFTER_REMOVAL && delay < AFTER_REMOVAL
                       ? AFTER_WRITE
                       : MAX_OF(trust->delay, delay);
    trust->writing = event->mask & (IN_MODIFY | IN_CREATE);
}

void ini_trust_scanned(struct ini_trust *trust, uint64_t version, bool kept_back, usec_t now)
{
    if (kept_back && (!trust->waiting || version != trust->version))
        trust->since = now;
    if (!kept_back)
        trust->delay = 0;
    trust->waiting = kept_back;
    trust->version = version;
}

usec_t ini_trust_time(const struct ini_trust *trust)
{
    if (!trust->waiting)
        return FOREVER;
    return trust->since + (trust->writing ? WHILE_OPEN : trust->delay ? trust->delay : AFTER_WRITE);
}
