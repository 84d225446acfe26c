#include "fixture.h"

#include <math.h>
#include <stdlib.h>

static void wipes_run_the_way_of_their_angle(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_WIPE);
    for (int quarter = -4; quarter < 8; quarter++) {
        spec.angle = 90 * quarter;
        struct plane mask = build(&spec, NULL, LANDSCAPE);
        foreach (x, y, LANDSCAPE) {
            double share = quarter & 1 ? (y + 0.5) / 108 : (x + 0.5) / 192;
            assert_near(at(mask, x, y), (quarter & 2 ? 1 - share : share) * UINT16_MAX, 0.6);
        }
    }
    spec.angle = 45;
    struct plane mask = build(&spec, NULL, PORTRAIT);
    foreach (x, y, PORTRAIT)
        assert_near(at(mask, x, y), (x + y + 1) / 300.0 * UINT16_MAX, 0.6);
}

static void an_iris_is_round_about_its_origin(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_IRIS);
    spec.origin = (struct point){0.25, 0.75};
    struct plane mask = build(&spec, NULL, PORTRAIT);
    foreach (x, y, PORTRAIT)
        assert_near(at(mask, x, y), hypot(x - 26.5, y - 143.5) / hypot(81, 144) * UINT16_MAX, 0.6);
}

static void a_clock_turns_clockwise_from_its_angle(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_CLOCK);
    for (int quarter = 0; quarter < 4; quarter++) {
        spec.angle = 90 * quarter;
        struct plane mask = build(&spec, NULL, LANDSCAPE);
        foreach (x, y, LANDSCAPE) {
            double turns = atan2(x - 95.5, 53.5 - y) / (2 * M_PI) - quarter / 4.0;
            assert_near(at(mask, x, y), (turns - floor(turns)) * UINT16_MAX, 0.8);
        }
    }
}

static void the_classic_wipes_follow_their_formulas(void **state)
{
    (void)state;
    struct plane masks[MASK_CHECKER + 1];
    for (enum mask_shape shape = MASK_BOX; shape <= MASK_CHECKER; shape++) {
        struct mask_spec spec = spec_of(shape);
        spec.cell = 20;
        masks[shape] = build(&spec, NULL, LANDSCAPE);
    }
    foreach (x, y, LANDSCAPE) {
        double slat = (x % 20 + 0.5) / 20, second = (x / 20 + y / 20) & 1;
        assert_near(at(masks[MASK_BOX], x, y),
                    fmax(fabs(x - 95.5), fabs(y - 53.5)) / 96 * UINT16_MAX, 0.6);
        assert_near(at(masks[MASK_BARN_DOOR], x, y), fabs(x - 95.5) / 96 * UINT16_MAX, 0.6);
        assert_near(at(masks[MASK_BLINDS], x, y), slat * UINT16_MAX, 0.6);
        assert_near(at(masks[MASK_CHECKER], x, y), (slat + second) / 2 * UINT16_MAX, 0.6);
    }
}

static void diamonds_follow_their_formula(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_DIAMONDS);
    spec.cell = 25;
    struct plane mask = build(&spec, NULL, LANDSCAPE);
    spec.angle = 180;
    struct plane back = build(&spec, NULL, LANDSCAPE);
    foreach (x, y, LANDSCAPE) {
        double distance = (abs(x % 25 - 12) + abs(y % 25 - 12)) / 25.0;
        double sweep = (x + 0.5) / 192 + (y + 0.5) / 108;
        assert_near(at(mask, x, y), (distance + sweep) / 3 * UINT16_MAX, 0.6);
        assert_near(at(back, x, y), (distance + 2 - sweep) / 3 * UINT16_MAX, 0.6);
    }
}

static void a_gradient_passes_through_its_stops(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_GRADIENT), iris = spec_of(MASK_IRIS);
    spec.along = ALONG_RADIUS;
    assert_int_equal(largest_difference(build(&spec, NULL, PORTRAIT), build(&iris, NULL, PORTRAIT)),
                     0);
    spec.along = ALONG_LINE;
    spec.stops = (struct stops){3, {{0, 0}, {0.5, 1}, {1, 0}}};
    struct plane straight = build(&spec, NULL, LANDSCAPE);
    spec.join = JOIN_SMOOTH;
    struct plane smooth = build(&spec, NULL, LANDSCAPE);
    foreach (x, y, LANDSCAPE) {
        double t = 1 - fabs(x - 95.5) / 96;
        assert_near(at(straight, x, y), t * UINT16_MAX, 2);
        assert_near(at(smooth, x, y), t * t * (3 - 2 * t) * UINT16_MAX, 3);
    }
}

static void the_brush_goes_to_and_fro_down_the_diagonal(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_BRUSH);
    spec.equalize = true;
    struct plane mask = build(&spec, NULL, (struct size){640, 360});
    assert_true(at(mask, 0, 0) < UINT16_MAX / 10);
    assert_true(at(mask, 639, 359) > UINT16_MAX / 10 * 9);
    int later = 0, earlier = 0;
    for (int y = 14; y < 360; y++) {
        for (int x = 0; x < 620; x++) {
            int change = at(mask, x + 20, y - 14) - at(mask, x, y);
            later += change > 0 && change < 2000;
            earlier += change < 0 && change > -2000;
        }
    }
    assert_true(MIN_OF(later, earlier) > 620 * 346 / 4);
}

static double roughness(struct plane mask)
{
    double sum = 0;
    foreach (x, y, mask.size)
        sum += abs(at(mask, x, y) - at(mask, MAX_OF(x - 1, 0), y));
    return sum / UINT16_MAX / mask.size.width / mask.size.height;
}

static void dissolve_is_white_noise_and_clouds_are_smooth(void **state)
{
    (void)state;
    struct mask_spec dissolve = spec_of(MASK_DISSOLVE), clouds = spec_of(MASK_CLOUDS);
    assert_near(roughness(build(&dissolve, NULL, LANDSCAPE)), 1.0 / 3, 0.01);
    clouds.equalize = true;
    assert_true(roughness(build(&clouds, NULL, (struct size){640, 360})) < 0.03);
}

static void only_the_seed_changes_what_is_random(void **state)
{
    (void)state;
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        struct mask_spec spec = spec_of(shape);
        spec.particles.pattern = PATTERN_INFECT;
        struct plane first = build(&spec, NULL, LANDSCAPE);
        assert_int_equal(largest_difference(first, build(&spec, NULL, LANDSCAPE)), 0);
        spec.seed = 1;
        assert_int_equal(largest_difference(first, build(&spec, NULL, LANDSCAPE)) > 0,
                         shape >= MASK_BRUSH && shape != MASK_GRADIENT);
    }
}

static void an_equalised_mask_changes_the_share_that_progress_says(void **state)
{
    (void)state;
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        for (int variant = 0; variant < 4; variant++) {
            struct mask_spec spec = spec_of(shape);
            spec.equalize = true;
            spec.invert = variant & 1;
            spec.cell = shape == MASK_DISSOLVE ? 1 : 96;
            struct plane mask = build(&spec, NULL, variant & 2 ? PORTRAIT : LANDSCAPE);
            for (int quarter = 1; quarter < 4; quarter++)
                assert_near(share_up_to(mask, quarter / 4.0), quarter / 4.0, 0.01);
        }
    }
}

static void equalising_keeps_order_and_ties(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_FILE);
    spec.equalize = true;
    struct plane file = {(uint16_t[]){9, 7, 7, 60000}, {4, 1}};
    struct plane ranks = {(uint16_t[]){40959, 16384, 16384, 57343}, {4, 1}};
    assert_int_equal(largest_difference(build(&spec, &file, file.size), ranks), 0);
}

static void invert_turns_every_value_over(void **state)
{
    (void)state;
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        struct mask_spec spec = spec_of(shape);
        struct plane plain = build(&spec, NULL, LANDSCAPE);
        spec.invert = true;
        struct plane inverted = build(&spec, NULL, LANDSCAPE);
        foreach (x, y, LANDSCAPE)
            assert_int_equal(at(plain, x, y) + at(inverted, x, y), UINT16_MAX);
    }
}

static void a_pixel_grid_makes_blocks_of_the_values_at_their_centres(void **state)
{
    (void)state;
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        struct mask_spec spec = spec_of(shape);
        spec.particles.grid = (struct size){4, 3};
        struct plane fine = build(&spec, NULL, LANDSCAPE);
        spec.pixel_grid = (struct size){64, 12};
        struct plane coarse = build(&spec, NULL, LANDSCAPE);
        foreach (x, y, LANDSCAPE) {
            assert_int_equal(at(coarse, x, y), at(coarse, x / 3 * 3, y / 9 * 9));
            if (x % 3 == 1 && y % 9 == 4 && shape != MASK_PARTICLES)
                assert_near(at(coarse, x, y), at(fine, x, y), 1);
        }
        spec.pixel_grid = (struct size){4000, 4000};
        assert_int_equal(largest_difference(build(&spec, NULL, LANDSCAPE), fine), 0);
    }
}

static void a_grid_of_one_number_has_square_cells(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_DISSOLVE), exact = spec;
    spec.pixel_grid = (struct size){16, 0};
    exact.pixel_grid = (struct size){9, 16};
    assert_int_equal(
        largest_difference(build(&spec, NULL, PORTRAIT), build(&exact, NULL, PORTRAIT)), 0);
}

static void every_shape_fills_the_oddest_screens(void **state)
{
    (void)state;
    const struct size sizes[] = {{1, 1}, {2, 3}, {65, 1}, {SIDE_LIMIT, 1}, {2, SIDE_LIMIT}};
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        for (size_t i = 0; i < COUNT_OF(sizes) * 3; i++) {
            struct mask_spec spec = spec_of(shape);
            spec.cell = (int[]){0, 1, SIDE_LIMIT}[i % 3];
            spec.pixel_grid.width = i % 3 == 2 ? 10000 : 0;
            spec.angle = 33.0 * (double)i;
            spec.equalize = i & 1;
            struct plane first = build(&spec, NULL, sizes[i / 3]);
            assert_int_equal(largest_difference(first, build(&spec, NULL, sizes[i / 3])), 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wipes_run_the_way_of_their_angle),
        cmocka_unit_test(an_iris_is_round_about_its_origin),
        cmocka_unit_test(a_clock_turns_clockwise_from_its_angle),
        cmocka_unit_test(the_classic_wipes_follow_their_formulas),
        cmocka_unit_test(diamonds_follow_their_formula),
        cmocka_unit_test(a_gradient_passes_through_its_stops),
        cmocka_unit_test(the_brush_goes_to_and_fro_down_the_diagonal),
        cmocka_unit_test(dissolve_is_white_noise_and_clouds_are_smooth),
        cmocka_unit_test(only_the_seed_changes_what_is_random),
        cmocka_unit_test(an_equalised_mask_changes_the_share_that_progress_says),
        cmocka_unit_test(equalising_keeps_order_and_ties),
        cmocka_unit_test(invert_turns_every_value_over),
        cmocka_unit_test(a_pixel_grid_makes_blocks_of_the_values_at_their_centres),
        cmocka_unit_test(a_grid_of_one_number_has_square_cells),
        cmocka_unit_test(every_shape_fills_the_oddest_screens),
    };
    return cmocka_run_group_tests(tests, NULL, planes_release);
}
