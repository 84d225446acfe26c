/*
 * What gdk-pixbuf's loaders leave unread or unchecked. Each function refuses a file that is cut
 * short, and notes in the source any orientation or profile that the loader would not report.
 */
#pragma once

#include "source.h"

/* What the loader is fed: `head`, a stretch of the file, and `tail`. At first, the whole file. */
struct excerpt {
    uint8_t head[138];
    size_t head_size;
    int64_t from, to;
    const char *tail;
};

typedef bool container_check(struct source *source, struct excerpt *excerpt, struct error *error);

container_check container_check_webp, container_check_gif, container_check_bmp,
    container_check_heif;
