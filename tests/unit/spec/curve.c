#include "unit.h"

#include <math.h>

#include "spec/curve.h"
#include "util/base.h"

static const struct stops uneven = {5, {{0.1, 0.2}, {0.2, 0.7}, {0.6, 0.8}, {0.7, 1}, {0.9, 0}}};

static const struct easing easings[] = {
    {EASING_LINEAR, {0}},
    {EASING_BEZIER, {2, {{0.25, 0.1}, {0.25, 1}}}},
    {EASING_BEZIER, {2, {{0.42, 0}, {0.58, 1}}}},
    {EASING_BEZIER, {2, {{1, 0}, {0, 1}}}},
    {EASING_BEZIER, {2, {{0.3, -0.6}, {0.7, 1.6}}}},
    {EASING_KEY_FRAMES, {3, {{0, 0.1}, {0.3, 0.8}, {1, 0.9}}}},
};

static void stops_are_joined_straight_and_level_at_the_ends(void **state)
{
    (void)state;
    assert_float_equal(stops_at(&uneven, 0), 0.2, 1e-6);
    assert_float_equal(stops_at(&uneven, 0.3), 0.725, 1e-6);
    assert_float_equal(stops_at(&uneven, 1), 0, 1e-6);
}

static void two_stops_at_one_place_make_a_step(void **state)
{
    (void)state;
    const struct stops step = {4, {{0, 0}, {0.5, 0.2}, {0.5, 0.8}, {1, 1}}};
    assert_float_equal(stops_at(&step, 0.5 - 1e-9), 0.2, 1e-6);
    assert_float_equal(stops_at(&step, 0.5), 0.8, 1e-6);
    assert_float_equal(stops_smooth_at(&step, 0.5 - 1e-9), 0.2, 1e-6);
    assert_float_equal(stops_smooth_at(&step, 0.5), 0.8, 1e-6);
}

static void a_smooth_curve_meets_its_stops_without_corner_or_overshoot(void **state)
{
    (void)state;
    for (int i = 0; i < uneven.count; i++) {
        struct point stop = uneven.at[i];
        double before = stops_smooth_at(&uneven, stop.x - 1e-6);
        double after = stops_smooth_at(&uneven, stop.x + 1e-6);
        assert_float_equal(stops_smooth_at(&uneven, stop.x), stop.y, 1e-6);
        assert_true(fabs(after + before - 2 * stop.y) < 1e-9);
    }
    for (int i = 0; i < 1000; i++) {
        double rise = stops_smooth_at(&uneven, (i + 1) / 1e3) - stops_smooth_at(&uneven, i / 1e3);
        assert_true(i < 700 ? rise >= 0 : rise <= 0);
    }
}

static void easings_run_from_exactly_0_to_exactly_1_and_never_back(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(easings); i++) {
        assert_true(easing_at(&easings[i], -1) == 0 && easing_at(&easings[i], 0) == 0);
        assert_true(easing_at(&easings[i], 1) == 1 && easing_at(&easings[i], 2) == 1);
        for (int step = 0; step < 2000; step++)
            assert_true(easing_at(&easings[i], step / 2e3) <=
                        easing_at(&easings[i], (step + 1) / 2e3));
    }
}

static void easings_pass_through_known_points(void **state)
{
    (void)state;
    assert_float_equal(easing_at(&easings[0], 0.3), 0.3, 1e-6);
    /* Half way along, a Bézier curve is at (3 * first + 3 * second + 1) / 8. */
    assert_float_equal(easing_at(&easings[1], 0.3125), 0.5375, 1e-6);
    assert_float_equal(easing_at(&easings[2], 0.5), 0.5, 1e-6);
    assert_float_equal(easing_at(&easings[5], 0.3), 0.8, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stops_are_joined_straight_and_level_at_the_ends),
        cmocka_unit_test(two_stops_at_one_place_make_a_step),
        cmocka_unit_test(a_smooth_curve_meets_its_stops_without_corner_or_overshoot),
        cmocka_unit_test(easings_run_from_exactly_0_to_exactly_1_and_never_back),
        cmocka_unit_test(easings_pass_through_known_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
