/* Masks to test, and ways to measure them. */
#pragma once

#include "unit.h"

#include "mask/build.h"

#define LANDSCAPE ((struct size){192, 108})
#define PORTRAIT ((struct size){108, 192})

/* The default keys, except that nothing is equalised. */
struct mask_spec spec_of(enum mask_shape shape);

/* The planes are freed by planes_release(), which is each group's teardown. */
struct plane plane_of(struct size size);
struct plane build(const struct mask_spec *spec, const struct plane *source, struct size size);
struct plane noise_of(struct size size);
int planes_release(void **state);

int at(struct plane plane, int x, int y);
int largest_difference(struct plane a, struct plane b);
double share_up_to(struct plane plane, double progress);

#define assert_near(value, expected, tolerance) \
    assert_float_equal((double)(value), (double)(expected), (double)(tolerance))

/* Visits every pixel. It has the name that clang-format lays out as a loop. */
#define foreach(x, y, size)                      \
    for (int(y) = 0; (y) < (size).height; (y)++) \
        for (int(x) = 0; (x) < (size).width; (x)++)
