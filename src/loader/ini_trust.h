/*
 * Decides when a changed slides.ini is whole. Until then a scan keeps the dates and the
 * `enabled = no` that it lifts, so that one which is half written, or gone for a moment, shows
 * nothing that should not be seen.
 */
#pragma once

#include <sys/inotify.h>

#include "util/base.h"

/* Starts zeroed. */
struct ini_trust {
    bool waiting, writing;
    uint64_t version; /* of the slides.ini files, as the scans have seen them */
    usec_t since;
    usec_t delay; /* the longest that the events since the last wait call for, or 0 */
};

/* Takes note of any inotify event. */
void ini_trust_event(struct ini_trust *trust, const struct inotify_event *event);

/* Takes note of a scan: the version that it saw, and whether it has kept something back. */
void ini_trust_scanned(struct ini_trust *trust, uint64_t version, bool kept_back, usec_t now);

/* From when `version` counts as whole; FOREVER while nothing waits for that. */
usec_t ini_trust_time(const struct ini_trust *trust);
