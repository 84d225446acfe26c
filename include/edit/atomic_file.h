/*
 * Writes a file so that it appears whole or not at all, also across a power cut. Functions that
 * return an int return 0 or an errno value.
 */
#pragma once

#include <sys/types.h>

#include "util/base.h"

/* A file that is being written. It has no name, or a hidden one where the file system needs one. */
struct atomic_file {
    int folder; /* borrowed */
    int fd;     /* for reading and writing */
    char temporary[64];
};

/* The file gets exactly this mode, and the folder's group, where the file system allows it. */
int atomic_file_open(struct atomic_file *file, int folder, mode_t mode);

int atomic_file_append(struct atomic_file *file, const void *bytes, size_t size);

/* Gives it a hidden name in `temporary`, if it has none, so that another program can check it. */
int atomic_file_expose(struct atomic_file *file);

/*
 * Gives it its name, in any folder of the same file system. Without `replace` that fails with
 * EEXIST, and can be tried with another name.
 */
int atomic_file_commit(struct atomic_file *file, int folder, const char *name, bool replace);

/* Closes it. Unless it was committed, nothing of it is left. */
void atomic_file_finish(struct atomic_file *file);

/* All of the above: makes or replaces `name` in a folder. A link of that name is replaced too. */
int atomic_write_at(int folder, const char *name, const void *bytes, size_t size, mode_t mode);

/* The same by path. Here a link is followed, also to a file that does not exist yet. */
int atomic_write(const char *path, const void *bytes, size_t size, mode_t mode);

/* renameat() that fails with EEXIST rather than replace anything. */
int rename_no_replace(int from_folder, const char *from, int to_folder, const char *to);

/* Removes the entry if it is a temporary file that an earlier run has left behind. */
void atomic_file_remove_if_stale(int folder, const char *name);
