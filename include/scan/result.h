/* What a scan found, as one block of memory without pointers. */
#pragma once

#include <sys/inotify.h>

#include "scan/facts.h"
#include "scan/query.h"

struct source_report {
    uint8_t is_file;
    char problem[511]; /* or empty */
};

/*
 * The start of the block. The arrays follow in the order of `struct scan_view`. A result whose
 * version the caller already knew has no entries, details, settings, notes, names or texts.
 */
struct scan_header {
    uint32_t entries, keys, sources, name_bytes;
    uint64_t unreachable;
    uint32_t rescan_ms; /* inotify will miss some changes, so scan again after this; or 0 */
    uint32_t details;   /* as many as there are entries, or none */
    uint32_t facts, path_bytes;
    uint32_t unread; /* of the facts; the listing is only a guess while there are any */
    uint32_t settings, notes, text_bytes;
    uint32_t kept_back; /* some entries keep their old dates until `ini_version` is trusted */
    uint64_t ini_version;
};

struct scan_view {
    struct scan_header *header;
    struct listing_entry *entries;
    int64_t *times;                 /* when each entry was modified */
    struct listing_detail *details; /* NULL if there are none */
    struct slide_settings *settings;
    struct listing_note *notes;
    struct file_facts *facts;
    uint64_t *keys; /* sorted hashes of the inotify events that can change the listing */
    struct source_report *reports;
    char *names, *paths, *texts;
};

/* The size of the whole block. */
uint64_t scan_bytes(const struct scan_header *header);

/* Points at the arrays of a block whose header is filled in. */
struct scan_view scan_view(void *block);

/*
 * Whether a block of `size` bytes from an untrusted child is a well-formed answer to the query.
 * Call it for one slice [from, to) after another, so that a large result takes many short steps.
 */
bool scan_check(void *block, size_t size, const struct scan_query *query,
                const struct scan_line *lines, size_t from, size_t to);

/* Whether an event from the watches that the scan has added can change the listing. */
bool scan_event_matters(const struct scan_view *scan, const struct inotify_event *event);

/* Whether the event concerns a slides.ini, or a file that was meant to be one. */
bool scan_event_is_ini(const struct inotify_event *event);
