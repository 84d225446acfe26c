/* Files in the data folder, which only its owner can read. */
#pragma once

#include <limits.h>

#include "util/base.h"

struct private_path {
    char text[PATH_MAX];
};

struct private_path private_path(const char *name);

/*
 * Takes the lock that every writer holds, in this process or another. Returns the descriptor to
 * close afterwards, or -1.
 */
int private_lock(struct error *error);

/* With the lock: replaces a file, so that a power cut leaves the old one or the new. */
bool private_write(int lock, const char *name, const char *text, struct error *error);
