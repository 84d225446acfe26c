/* The payload of an overlay's job: a `struct sheet_layout`, and the frames after it. */
#pragma once

#include "loader/overlay.h"

#define SHEET_PIXELS_OFFSET 1024
_Static_assert(sizeof(struct sheet_layout) <= SHEET_PIXELS_OFFSET, "the layout fits");

/* The longest side of a frame, which is just below cairo's. */
#define SHEET_SIDE_LIMIT 32000
