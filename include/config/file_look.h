/* The look that slides.ini gives a file, as a scan returns it. */
#pragma once

#include "config/config.h"

/*
 * Reads lines of `key=value` into a zeroed look; finish it afterwards. The text comes from a child,
 * so any line that slides.ini could not have given is passed over, as is one that names a file.
 */
void file_look_read(const struct config *config, const char *text, struct look *look);
