/* What lies among people's pictures and is never a slide. Letter case is ignored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Files and folders: hidden ones, bins, snapshots, thumbnail stores and unfinished downloads. */
bool name_is_ignored(const char *name);

/* Files only: the notes, edits and indexes that programs keep beside pictures. */
bool name_is_sidecar(const char *name);

enum live_photo { LIVE_PHOTO_NO, LIVE_PHOTO_PERHAPS, LIVE_PHOTO_YES };

/* Whether the file is the clip of a Live Photo, as far as its name and its neighbours' tell. */
enum live_photo live_photo_by_name(const char *path);

/*
 * Whether one of a playlist's `exclude` globs leaves out a file, or a folder that it is in. `base`
 * is the length of the `slide` line's part of the absolute path.
 */
bool path_is_excluded(const char *pattern, const char *path, size_t base);
