/* [overlay NAME]: a picture, a clock or words that lie above the slides. */
#pragma once

#include "config/config.h"
#include "spec/overlay.h"

#define OVERLAYS_PER_DISPLAY 16
#define OVERLAY_SECTION_LIMIT 64

/* At most one of `image`, `clock`, `text` and `text_file` is set. With none, its text is empty. */
struct overlay_config {
    char *name;
    char *image, *clock, *text, *text_file;
    struct overlay_style style;
    struct calendar calendar;
    struct names displays; /* none for all of them */
};

/* The overlay of that name, in any letter case, or NULL. */
const struct overlay_config *config_overlay(const struct config *config, const char *name);

/* Whether it is meant for the display of that name. */
bool overlay_is_for(const struct overlay_config *overlay, const char *display);

/* Fills in `reserved`, which is zeroed, from the overlays of the display of that name. */
void overlays_reserve(const struct config *config, const char *display,
                      struct reservations *reserved);

/* The file that it shows, or NULL. */
static inline const char *overlay_path(const struct overlay_config *overlay)
{
    return overlay->image ? overlay->image : overlay->text_file;
}
