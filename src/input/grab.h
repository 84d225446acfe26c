/* Opens input devices, and takes those that could type at the console for ourselves. */
#pragma once

#include "util/base.h"

#define WAITING_LIMIT 32

struct grabs {
    bool wanted;
    int waiting[WAITING_LIMIT]; /* open, but not ours alone yet */
    size_t count;
};

/* The descriptor, or a negative errno. */
int grabs_open(struct grabs *grabs, const char *path, int flags);
void grabs_close(struct grabs *grabs, int fd);

/* Call it whenever a device has had news. */
void grabs_retry(struct grabs *grabs);
