#include "fixture.h"

#include <math.h>
#include <stdlib.h>

#include "mask/pattern.h"

#define GRID ((struct size){32, 18})

static struct mask_spec pattern_of(enum particle_pattern pattern, double angle)
{
    struct mask_spec spec = spec_of(MASK_PARTICLES);
    spec.particles.pattern = pattern;
    spec.angle = angle;
    return spec;
}

static struct plane steps_of(struct mask_spec spec, struct size grid)
{
    struct plane plane = plane_of(grid);
    int *steps = pattern_steps(&spec, grid, (struct point){10, 10});
    foreach (x, y, grid)
        plane_row(&plane, y)[x] = (uint16_t)steps[y * grid.width + x];
    free(steps);
    return plane;
}

static int highest(struct plane steps)
{
    int last = 0;
    foreach (x, y, steps.size)
        last = MAX_OF(last, at(steps, x, y));
    return last;
}

static void straight_patterns_start_where_they_should(void **state)
{
    (void)state;
    const struct {
        enum particle_pattern pattern;
        double angle;
        const char *rows[4];
    } cases[] = {
        {PATTERN_WIPE, 0, {"01234", "01234", "01234", "01234"}},
        {PATTERN_WIPE, 270, {"33333", "22222", "11111", "00000"}},
        {PATTERN_WIPE, 135, {"43210", "54321", "65432", "76543"}},
        {PATTERN_CURTAIN, 90, {"01210", "12321", "23432", "34543"}},
        {PATTERN_CURTAIN, 180, {"43210", "54321", "54321", "43210"}},
        {PATTERN_SHUTTER, 0, {"01210", "01210", "01210", "01210"}},
        {PATTERN_SHUTTER, 90, {"00000", "11111", "11111", "00000"}},
        {PATTERN_SHUTTER, 45, {"01233", "12332", "23321", "33210"}},
        {PATTERN_DIAMOND, 0, {"01210", "12321", "12321", "01210"}},
        {PATTERN_BOX, 0, {"00000", "01110", "01110", "00000"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct plane steps =
            steps_of(pattern_of(cases[i].pattern, cases[i].angle), (struct size){5, 4});
        foreach (x, y, steps.size)
            assert_int_equal(at(steps, x, y), cases[i].rows[y][x] - '0');
    }
}

static void droop_holds_back_whole_lanes(void **state)
{
    (void)state;
    struct mask_spec spec = pattern_of(PATTERN_WIPE, 90);
    spec.particles.droop = 0.5;
    struct plane steps = steps_of(spec, GRID);
    foreach (x, y, GRID)
        assert_int_equal(at(steps, x, y), at(steps, x, 0) + y);
    assert_in_range(highest(steps), 17 + 7, 17 + 9);
}

static void random_takes_16_steps(void **state)
{
    (void)state;
    struct plane steps = steps_of(pattern_of(PATTERN_RANDOM, 0), GRID);
    unsigned seen = 0;
    foreach (x, y, GRID)
        seen |= 1U << at(steps, x, y);
    assert_int_equal(seen, 0xffff);
}

static void an_infection_passes_between_neighbours(void **state)
{
    (void)state;
    struct plane steps = steps_of(pattern_of(PATTERN_INFECT, 0), GRID);
    int sources = 0;
    foreach (x, y, GRID) {
        int step = at(steps, x, y);
        sources += step == 0;
        assert_true(step == 0 || at(steps, MAX_OF(x - 1, 0), y) < step ||
                    at(steps, MIN_OF(x + 1, 31), y) < step ||
                    at(steps, x, MAX_OF(y - 1, 0)) < step ||
                    at(steps, x, MIN_OF(y + 1, 17)) < step);
    }
    assert_in_range(sources, 2, 12);
}

static void a_spiral_winds_out_and_shows_each_cells_particle(void **state)
{
    (void)state;
    struct size square = {31, 31};
    struct mask_spec spec = pattern_of(PATTERN_SPIRAL, 0);
    struct plane one = steps_of(spec, square);
    assert_int_equal(at(one, 15, 15), 0);
    /* The arm is 7.3 cells from the centre after one turn, and goes on clockwise. */
    assert_true(at(one, 22, 15) < at(one, 15, 24) && at(one, 15, 24) < at(one, 4, 15));
    assert_true(at(one, 22, 15) < at(one, 19, 15));
    spec.angle = 90;
    struct plane turned = steps_of(spec, square);
    spec.particles.arms = 2;
    struct plane two = steps_of(spec, square);
    foreach (x, y, square) {
        assert_near(at(turned, 30 - y, x), at(one, x, y), 1);
        assert_near(at(two, 30 - x, 30 - y), at(two, x, y), 1);
    }
    spec = pattern_of(PATTERN_SPIRAL, 0);
    struct plane mask = build(&spec, NULL, (struct size){32 * 9, 18 * 9});
    foreach (x, y, GRID) {
        int centre = at(mask, x * 9 + 4, y * 9 + 4);
        assert_true(centre < at(mask, x * 9 + 3, y * 9 + 4) &&
                    centre < at(mask, x * 9 + 5, y * 9 + 4));
        assert_true(centre < at(mask, x * 9 + 4, y * 9 + 3) &&
                    centre < at(mask, x * 9 + 4, y * 9 + 5));
    }
}

static int interlaced(int step, int last, int passes)
{
    int before = 0;
    for (int other = 0; other <= last; other++)
        before +=
            other % passes < step % passes || (other % passes == step % passes && other < step);
    return before;
}

static struct plane modified(struct plane plain, const struct particle_spec *keys)
{
    struct size grid = plain.size;
    struct plane steps = plane_of(grid);
    int last = highest(plain);
    foreach (x, y, grid) {
        int step =
            at(plain, keys->mirror ? grid.width - 1 - x : x, keys->flip ? grid.height - 1 - y : y);
        step = keys->interlace ? interlaced(step, last, keys->interlace) : step;
        plane_row(&steps, y)[x] = (uint16_t)(keys->reflect ? MIN_OF(step, last - step) : step);
    }
    last = highest(steps);
    if (keys->reverse)
        foreach (x, y, grid)
            plane_row(&steps, y)[x] = (uint16_t)(last - at(steps, x, y));
    return steps;
}

static void modifiers_apply_in_order_to_every_pattern(void **state)
{
    (void)state;
    const struct size grids[] = {{1, 1}, {1, 6}, {7, 5}, {32, 18}};
    for (int i = 0; i < 8 * 4; i++) {
        struct mask_spec spec = pattern_of(i % 8, 45);
        struct plane plain = steps_of(spec, grids[i / 8]);
        for (int set = 0; set < 48; set++) {
            spec.particles.reflect = set & 1;
            spec.particles.reverse = set & 2;
            spec.particles.mirror = set & 4;
            spec.particles.flip = set & 8;
            spec.particles.interlace = (int[]){0, 3, 100}[set / 16];
            assert_int_equal(
                largest_difference(steps_of(spec, plain.size), modified(plain, &spec.particles)),
                0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_patterns_start_where_they_should),
        cmocka_unit_test(droop_holds_back_whole_lanes),
        cmocka_unit_test(random_takes_16_steps),
        cmocka_unit_test(an_infection_passes_between_neighbours),
        cmocka_unit_test(a_spiral_winds_out_and_shows_each_cells_particle),
        cmocka_unit_test(modifiers_apply_in_order_to_every_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, planes_release);
}
