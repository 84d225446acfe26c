/* What a scan makes of the slides.ini files that it meets. */
#pragma once

#include "config/slides_ini.h"
#include "state.h"

/* The names in one folder that are, or were meant to be, its slides.ini. Empty for none. */
struct ini_names {
    char proper[16]; /* the one that is read */
    char unused[16]; /* one that is misnamed, or that loses to it */
};

/* Keeps the name of one of the folder's entries, if it is such a one. */
void ini_names_offer(struct ini_names *names, const char *name);

/* The slides.ini of a folder that is being walked. These form a stack, at `scan.folder`. */
struct folder_ini {
    const struct folder_ini *parent;
    const struct slides_ini *ini; /* NULL if there is none */
    size_t length;                /* of the folder's path */
    bool unusable;                /* it has one that cannot be read */
};

/*
 * Pushes the folder that is the first `length` bytes of `scan.path`. `names` is NULL if the folder
 * has not been listed. Each slides.ini is read once in a scan.
 */
void folder_ini_enter(struct scan *scan, struct folder_ini *folder, size_t length,
                      const struct ini_names *names);
void folder_ini_leave(struct scan *scan);

/* Gives the entry the settings of the file at `scan.path`, or of its page. */
void settings_assign(struct scan *scan, struct found *found);

/* A hash of the settings with this number, which is not 0. */
uint64_t settings_hash(const struct scan *scan, uint32_t number);

/* The number in this scan of settings from an earlier result. */
uint32_t settings_copy(struct scan *scan, const struct scan_view *old, uint32_t number);

/*
 * Keeps the entries' earlier dates and `enabled = no` where the slides.ini that lifts them is
 * unusable, or is not `trusted` to be whole. Returns whether that waits for such trust.
 */
bool settings_keep_limits(struct scan *scan, const struct scan_view *old, bool trusted);

/* After sorting, puts the files of each folder with `order = listed` together and in order. */
void settings_gather_runs(struct scan *scan);

/* Adds a message about a slides.ini to the result. */
void settings_note(struct scan *scan, bool warning, const char *text);

/* Reports each of the ini's sections for a page or a path that names no file below `folder`. */
void section_paths_check(struct slides_ini *ini, const char *folder);
