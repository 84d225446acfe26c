/*
 * Paths below the slide folder. They are opened one part at a time and no link is followed, so none
 * leads out of the folder, even while someone changes it. The folder itself may be a link.
 */
#pragma once

#include <limits.h>

#include "util/base.h"

#define SLIDE_PATH_LIMIT 1024 /* bytes, with the terminator */
#define SLIDE_DEPTH_LIMIT 16  /* parts */

#define MASKS_FOLDER ".masks"
#define LOGOS_FOLDER ".logos"

/*
 * Whether it is names joined by single slashes, none of them `.` or `..`, and within the limits.
 * The empty path is the slide folder.
 */
bool slide_path_check(const char *path, struct error *error);

/*
 * Opens a folder below `root` for reading. With `create`, missing parts are made, open to the
 * group. Returns -1 with errno: EINVAL for a path that fails the check, and ELOOP for a link.
 */
int slide_path_open_folder(const char *root, const char *path, bool create);

/* Opens a regular file for reading. It fails in the same way, and with EISDIR for any other kind.
 */
int slide_path_open_file(const char *root, const char *path);

/* Copies the folder of a checked path, which may be empty, and returns its last part. */
const char *slide_path_split(const char *path, char folder[SLIDE_PATH_LIMIT]);

/* Joins a folder, which may be empty, and a name. False if the result is too long. */
bool slide_path_join(char path[SLIDE_PATH_LIMIT], const char *folder, const char *name);

/* What follows `root` in an absolute path: "" for the root itself, and NULL if it lies elsewhere.
 */
const char *slide_path_below(const char *root, const char *absolute);
