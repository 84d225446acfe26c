/* `lumad --check`, for one picture or mask: whether it can be loaded. */
#pragma once

#include "config/config.h"
#include "source/source.h"

struct check {
    struct config *config; /* faults are added to its report */
    sd_event *loop;
    struct source_context sources;
    bool *good_scenes; /* for each of the config's scenes: whether it can be drawn */
};

/* Decodes a picture, a page or the first frame of a clip. False, with the cause, if that fails. */
bool check_picture(const struct check *check, const char *path, struct error *error);

/* The same, and gives its own size in pixels. */
bool check_measure(const struct check *check, const char *path, struct point *pixels,
                   struct error *error);

/* Decodes a picture, and reports a failure as a fault of that key in that section. */
bool check_image(const struct check *check, const char *section, const char *name, const char *key,
                 const char *path);

/* The same for a transition's mask file. With a NULL `key`, the mask's own key is at fault. */
void check_masks(const struct check *check, const char *transition, const char *section,
                 const char *name, const char *key);
