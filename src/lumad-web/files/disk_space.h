/* Uploads leave a reserve free, so that the system, the daemon's state and edits can be written. */
#pragma once

#include "util/base.h"

/* The bytes that an upload to this folder may take, with the bin's. Hold the folders' lock. */
int64_t disk_space_for_uploads(int folder);

/*
 * Sees to it that `bytes` more can be written, if need be from the bin. Returns how many may be
 * written before asking again, or -1 if there is no room. It may take the folders' lock.
 */
int64_t disk_space_claim(int folder, int64_t bytes);

/* Whether the drive's format can hold such a file. Returns 0, EFBIG or EINVAL. */
int disk_check_format(int folder, const char *path, int64_t size);
