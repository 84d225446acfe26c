/* The order in which the cells of a particle mask start. */
#pragma once

#include "spec/mask.h"

/*
 * Each cell's step, row by row, after the modifiers; the lowest is 0. `cell` is a cell's size in
 * pixels. Release with free(); NULL for lack of memory.
 */
int *pattern_steps(const struct mask_spec *spec, struct size grid, struct point cell);
