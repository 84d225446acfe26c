/* The state of one scan, shared by the files that make it. */
#pragma once

#include <limits.h>

#include "config/look.h"
#include "glob.h"
#include "hash_map.h"
#include "scan/scan.h"
#include "scan/slide_names.h"
#include "util/base.h"

/* Grows by doubling. Once an allocation has failed, `scan.out_of_memory` ends the scan. */
struct array {
    void *items;
    size_t count, capacity;
};

struct found {
    struct listing_entry entry;
    int64_t time;
    struct listing_detail detail;
    bool ini_unusable; /* a slides.ini above it cannot be read */
    uint32_t place;    /* private to settings.c */
};

struct scan {
    int inotify;
    struct array found;            /* struct found */
    struct array names;            /* char */
    struct array keys;             /* uint64_t */
    struct array wds;              /* uint64_t: the watches that are still wanted */
    struct array excludes, images; /* private to rules.c */
    struct array facts;            /* struct file_facts */
    struct array paths;            /* char: those of the facts */
    const struct file_facts *known;
    size_t known_count;
    bool lengths;
    unsigned asks; /* as in the query */
    size_t folders;
    int sleeps;
    usec_t rescan;
    uint64_t unreachable;
    bool out_of_memory;

    /* For slides.ini: see settings.h. */
    struct names transitions;
    const struct folder_ini *folder;
    struct hash_map folders_by_path, settings_by_hash; /* 1 + an index into the next two */
    struct array known_folders;                        /* private to folder_ini.c */
    struct array settings;                             /* struct slide_settings */
    struct array notes;                                /* struct listing_note */
    struct array texts, look;                          /* char */
    struct array transition_values;                    /* uint64_t: their hashes */
    size_t note_counts[2];                             /* errors, warnings */
    uint64_t ini_version, notes_version;
    bool kept_back;

    /* The source that is being read. */
    uint32_t source;
    struct source_report *report;
    bool over_limit;
    char path[PATH_MAX];
    size_t base;      /* where in `path` the part below the source starts */
    struct glob glob; /* what that part has to match */
    int only_page;    /* the page that the source names, or 0 */

    /* The file system that was looked at last. */
    bool device_known, device_keeps_inodes;
    dev_t device;
};

#define SLOW_RESCAN (30 * SECOND)

/* Appends `count` items of `size` bytes. On failure it sets `scan.out_of_memory`. */
bool array_append(struct scan *scan, struct array *array, const void *items, size_t count,
                  size_t size);

/* Asks for another scan within `delay`. */
void scan_again(struct scan *scan, usec_t delay);

/* Adds an entry to the listing. */
void scan_add(struct scan *scan, struct found found, const char *name);

/* As scan_add(), with the entry's page, if it has one, added to the name. */
void scan_add_page(struct scan *scan, struct found found, const char *name);

/* An entry of the source that is being read. `identity` tells it from that source's others. */
struct found scan_entry(const struct scan *scan, const char *identity, uint64_t version,
                        int64_t time);

/* Reads the query's `exclude` patterns and scene images. */
void rules_load(struct scan *scan, const struct scan_query *query, const struct scan_line *lines);

/* Whether an `exclude` pattern matches `scan.path`. */
bool rules_exclude(const struct scan *scan);

/* Whether a pattern such as menu.pdf#page=3 matches this page of `scan.path`. */
bool rules_exclude_page(struct scan *scan, uint32_t page);

/* Adds the file at `scan.path` or one of its pages, the scenes that take its place, or nothing. */
void rules_add_file(struct scan *scan, const struct stat *status, struct found file);

/*
 * What is known of the file at `scan.path`, which is also noted as wanted. All zero for a file
 * whose name says enough. What the query wants of every file is added to `asks`.
 */
struct file_facts facts_look_up(struct scan *scan, const struct stat *status, uint64_t version,
                                unsigned asks);

/* Sorts the facts that are wanted, and returns how many of them are unread. */
size_t facts_finish(struct scan *scan);

/* The time by which a file is sorted: when it was taken if the query asks that, else `modified`. */
usec_t taken_time(const struct scan *scan, const struct file_facts *facts, usec_t modified);

/* Sorts the entries by that time, oldest first. */
void taken_sort(struct scan *scan);

/* Lists a `slide` line that names a file, a folder or a glob. */
void walk_source(struct scan *scan, const char *path, bool was_file);

/* Lists a `slide` line that names a scene. `image` may be NULL. */
void walk_scene(struct scan *scan, const char *name, const char *image, bool was_file);

/* Watches every entry of a folder. Call it before reading, so that no change is missed. */
void inotify_watch_folder(struct scan *scan, const char *path);

/* Watches the content of one entry of a folder, which need not exist. */
void inotify_watch_name(struct scan *scan, const char *folder, const char *name);

/* Watches every folder and link on the way to `path`, and its last part. */
void inotify_watch_path(struct scan *scan, const char *path);

/* Sorts the event keys, and removes the watches that this scan did not ask for. */
void inotify_finish(struct scan *scan);

/*
 * Asks for periodic rescans on a network file system, whose changes inotify does not see. Returns
 * whether the file system's inode numbers are stable.
 */
bool check_file_system(struct scan *scan, const char *path, dev_t device);
