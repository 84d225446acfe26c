/* `lumad --check`, for the overlays. */
#pragma once

#include "check_files.h"

/* Reads each overlay's file and draws the overlay, and reports what fails. */
void check_overlays(const struct check *check);
