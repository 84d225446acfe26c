/* Turns a mask's keys into its values. */
#pragma once

#include "pixel/frame.h"
#include "spec/mask.h"
#include "util/base.h"

/*
 * Fills `out`, upright and at its size: shape, placement, invert and equalising. `source` is the
 * file's channel for MASK_FILE, the alpha of a character or file particle, and else NULL. The same
 * keys give the same values on every run.
 */
bool mask_build(const struct mask_spec *spec, const struct plane *source, const struct plane *out,
                struct error *error);
