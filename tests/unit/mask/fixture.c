#include "fixture.h"

#include <stdlib.h>

static struct plane planes[8192];
static size_t plane_count;

struct mask_spec spec_of(enum mask_shape shape)
{
    return (struct mask_spec){
        .shape = shape,
        .placement = {.centered = true, .scale = {1, 1}},
        .origin = {0.5, 0.5},
        .stops = {2, {{0, 0}, {1, 1}}},
        .particles = {.grid = {32, 18}, .delay = 1.0 / 16, .loops = 3, .fill_delay = 1, .arms = 1},
    };
}

struct plane plane_of(struct size size)
{
    assert_true(plane_count < COUNT_OF(planes));
    assert_true(plane_alloc(&planes[plane_count], size));
    return planes[plane_count++];
}

struct plane build(const struct mask_spec *spec, const struct plane *source, struct size size)
{
    struct plane out = plane_of(size);
    struct error error;
    /* Different each time, so that a pixel left unwritten shows when two masks are compared. */
    foreach (x, y, size)
        plane_row(&out, y)[x] = (uint16_t)(plane_count * 7919);
    if (!mask_build(spec, source, &out, &error))
        fail_msg("%s", error.text);
    return out;
}

struct plane noise_of(struct size size)
{
    struct plane plane = plane_of(size);
    foreach (x, y, size)
        plane_row(&plane, y)[x] = (uint16_t)hash_mix(x, y);
    return plane;
}

int planes_release(void **state)
{
    (void)state;
    while (plane_count)
        plane_free(&planes[--plane_count]);
    return 0;
}

int at(struct plane plane, int x, int y)
{
    return plane_row(&plane, y)[x];
}

int largest_difference(struct plane a, struct plane b)
{
    int largest = 0;
    foreach (x, y, a.size)
        largest = MAX_OF(largest, abs(at(a, x, y) - at(b, x, y)));
    return largest;
}

double share_up_to(struct plane plane, double progress)
{
    int count = 0;
    foreach (x, y, plane.size)
        count += at(plane, x, y) <= progress * UINT16_MAX;
    return (double)count / plane.size.width / plane.size.height;
}
