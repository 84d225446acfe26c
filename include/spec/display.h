/* Which outputs a [display] section asks for, and in what mode. */
#pragma once

#include "spec/geometry.h"

enum backend_kind { BACKEND_AUTO, BACKEND_DRM, BACKEND_FBDEV, BACKEND_HEADLESS };
enum rgb_range { RANGE_AUTO, RANGE_FULL, RANGE_LIMITED };

enum mode_kind {
    MODE_DEFAULT, /* the preferred mode, but 1080p on a 4K screen; headless: 1920x1080@60 */
    MODE_PREFERRED,
    MODE_EXACT,
};

struct mode {
    enum mode_kind kind;
    struct size size;
    double refresh_hz; /* 0 for any */
};

struct backlight_spec {
    bool enabled;
    char *folder; /* in sysfs; NULL for the backlight of each of the section's connectors */
};

struct display_spec {
    enum backend_kind backend;
    char *device;    /* NULL to find one; headless: where to record the frames */
    char *connector; /* NULL for every connected one that no other section names */
    struct mode mode;
    enum rgb_range rgb_range;
    struct backlight_spec backlight;
};
