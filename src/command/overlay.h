/* The `overlay` command's part in `status` and in the state file. */
#pragma once

#include <jansson.h>

#include "sign/sign.h"
#include "store/saved_state.h"

/* The value of `overlays` in `status`. */
json_t *overlays_describe(const struct sign *sign);

/* Lists what commands have set. The record borrows the sign's strings. */
void overlays_collect(const struct sign *sign, struct saved_display *saved);

void overlays_restore(struct sign *sign, const struct saved_display *saved);
