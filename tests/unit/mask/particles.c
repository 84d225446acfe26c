#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#include "mask/outline.h"
#include "mask/pattern.h"

static struct mask_spec particles_of(enum particle_kind kind, int columns, int rows)
{
    struct mask_spec spec = spec_of(MASK_PARTICLES);
    spec.particles.kind = kind;
    spec.particles.grid = (struct size){columns, rows};
    return spec;
}

/* A ring, off the file's centre. With a mouth it is a C, whose outline has cliffs. */
static struct plane ring_of(double hole, bool mouth, int opacity)
{
    struct plane alpha = plane_of((struct size){300, 240});
    foreach (x, y, alpha.size) {
        double radius = hypot(x - 110.5, y - 120.5);
        bool empty = radius < hole || (mouth && x > 110 && abs(y - 120) < 40);
        plane_row(&alpha, y)[x] = empty ? 0 : (uint16_t)(CLAMP_TO(100.5 - radius, 0, 1) * opacity);
    }
    return alpha;
}

static struct plane try_every_particle(const struct mask_spec *spec, const struct plane *alpha,
                                       struct size screen)
{
    static double times[192 * 108];
    struct size grid = spec->particles.grid;
    struct point cell = {(double)screen.width / grid.width, (double)screen.height / grid.height};
    struct error error;
    struct outline *outline = outline_create(spec->particles.kind, alpha, cell, &error);
    int *steps = pattern_steps(spec, grid, cell);
    double first = INFINITY, last = 0;
    foreach (x, y, screen) {
        double time = INFINITY;
        for (int row = 0; row < grid.height; row++)
            for (int column = 0; column < grid.width; column++)
                time =
                    fmin(time, steps[row * grid.width + column] * spec->particles.delay +
                                   outline_size(outline, (float)(x + 0.5 - (column + 0.5) * cell.x),
                                                (float)(y + 0.5 - (row + 0.5) * cell.y)));
        times[y * screen.width + x] = time;
        first = fmin(first, time);
        last = fmax(last, time);
    }
    struct plane mask = plane_of(screen);
    foreach (x, y, screen)
        plane_row(&mask, y)[x] =
            level_of((float)((times[y * screen.width + x] - first) / (last - first)));
    free(steps);
    outline_destroy(outline);
    return mask;
}

static void each_pixel_takes_the_earliest_particle_near_or_far(void **state)
{
    (void)state;
    const double delays[] = {0, 1.0 / 16, 0.5, 0.99, 1, 3, 1e6};
    struct plane alpha = ring_of(60, true, UINT16_MAX);
    for (int i = 0; i < 6 * 8 * 3; i++) {
        uint64_t dice = hash_mix(3, i);
        struct mask_spec spec =
            particles_of(i % 6, 1 + (int)(dice % 13), 1 + (int)((dice >> 8) % 9));
        spec.particles.pattern = i / 6 % 8;
        spec.particles.delay = delays[i % 7];
        spec.particles.reverse = dice >> 16 & 1;
        spec.particles.interlace = (int)(dice >> 20 & 3);
        spec.angle = (double)((dice >> 24) % 8 * 45);
        struct size screen = dice >> 32 & 1 ? (struct size){131, 75} : (struct size){64, 128};
        /* On a cliff, the rounding of a coordinate is worth many levels. */
        assert_in_range(largest_difference(build(&spec, &alpha, screen),
                                           try_every_particle(&spec, &alpha, screen)),
                        0, spec.particles.kind >= PARTICLE_CHARACTER ? 32 : 2);
    }
}

static void random_circles_show_no_seams(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_CIRCLE, 8, 6);
    spec.particles.pattern = PATTERN_RANDOM;
    spec.particles.delay = 0.5;
    struct plane mask = build(&spec, NULL, LANDSCAPE);
    int within = 0, across = 0;
    for (int y = 0; y < 108; y++) {
        for (int x = 1; x < 192; x++) {
            int *largest = x % 24 ? &within : &across,
                change = abs(at(mask, x, y) - at(mask, x - 1, y));
            *largest = MAX_OF(*largest, change);
        }
    }
    assert_in_range(across, 1, within + 1);
}

static void delay_is_a_share_of_the_time_to_cover_a_cell(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_CIRCLE, 2, 1);
    struct size screen = {202, 101};
    spec.particles.delay = 0;
    struct plane mask = build(&spec, NULL, screen);
    foreach (x, y, screen)
        assert_near(at(mask, x, y), at(mask, x % 101, y), 1);
    assert_int_equal(at(mask, 50, 50), 0);
    assert_int_equal(at(mask, 0, 0), UINT16_MAX);
    spec.particles.delay = 1;
    mask = build(&spec, NULL, screen);
    assert_near(at(mask, 151, 50), at(mask, 0, 0) * 50.5 / 50, 2);
}

static void particles_keep_their_proportions_on_any_grid(void **state)
{
    (void)state;
    struct mask_spec circles = particles_of(PARTICLE_CIRCLE, 4, 2), diamonds = circles;
    circles.particles.delay = diamonds.particles.delay = 0;
    diamonds.particles.kind = PARTICLE_DIAMOND;
    struct plane round = build(&circles, NULL, PORTRAIT), sharp = build(&diamonds, NULL, PORTRAIT);
    foreach (x, y, PORTRAIT) {
        double across = abs(x % 27 - 13), down = fabs(y % 96 - 47.5);
        assert_near(at(round, x, y),
                    (hypot(across, down) - 0.5) / (hypot(13, 47.5) - 0.5) * UINT16_MAX, 1.5);
        assert_near(at(sharp, x, y), (across + down - 0.5) / 60 * UINT16_MAX, 1.5);
    }
}

static void hearts_stay_upright_when_the_order_is_turned(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        struct mask_spec spec = particles_of(PARTICLE_HEART, 2, 2);
        spec.angle = 45;
        spec.particles.delay = 1;
        spec.particles.mirror = variant & 1;
        spec.particles.flip = variant & 2;
        struct plane mask = build(&spec, NULL, (struct size){202, 202});
        int x = variant & 1 ? 151 : 50, y = variant & 2 ? 151 : 50;
        assert_int_equal(at(mask, x, y), 0);
        assert_near(at(mask, x - 20, y - 20), at(mask, x + 20, y - 20), 1);
        assert_true(at(mask, x, y - 20) > at(mask, x + 10, y - 20));      /* the dent */
        assert_true(at(mask, x, y + 20) < at(mask, x + 5, y + 20));       /* the tip */
        assert_true(at(mask, x + 20, y - 20) < at(mask, x + 20, y + 20)); /* the lobes */
    }
}

static void a_star_has_five_points_with_one_on_top(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_STAR, 1, 1);
    struct plane mask = build(&spec, NULL, (struct size){201, 201});
    for (int i = 0; i < 10; i++) {
        struct point way = direction_of(36 * i - 90);
        double size = at(mask, 100 + (int)lround(way.x * 90), 100 + (int)lround(way.y * 90));
        assert_near(size / at(mask, 100, 10), i % 2 ? 2.17 : 1, 0.05);
    }
}

static void an_alpha_is_an_outline_without_holes_or_margins(void **state)
{
    (void)state;
    struct mask_spec file = particles_of(PARTICLE_FILE, 3, 2),
                     circle = particles_of(PARTICLE_CIRCLE, 3, 2);
    struct plane disc = ring_of(0, false, UINT16_MAX), faint_ring = ring_of(80, false, 5000);
    struct plane expected = build(&circle, NULL, LANDSCAPE);
    assert_in_range(largest_difference(build(&file, &disc, LANDSCAPE), expected), 0, 200);
    assert_in_range(largest_difference(build(&file, &faint_ring, LANDSCAPE), expected), 0, 200);
}

static void a_particle_with_an_empty_centre_does_not_hide_the_next(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_FILE, 8, 1);
    spec.angle = 180;
    struct plane alpha = ring_of(60, true, UINT16_MAX);
    struct plane mask = build(&spec, &alpha, (struct size){8 * 21, 21});
    for (int x = 10; x < mask.size.width; x += 21)
        assert_true(at(mask, x, 10) < at(mask, x + 1, 10));
}

static void one_pixel_is_a_particle_and_none_is_an_error(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_FILE, 1, 1);
    struct plane alpha = {(uint16_t[]){1}, {1, 1}},
                 mask = build(&spec, &alpha, (struct size){9, 9});
    assert_int_equal(at(mask, 4, 4), 0);
    assert_int_equal(at(mask, 0, 0), UINT16_MAX);
    struct error error;
    alpha.values[0] = 0;
    assert_false(mask_build(&spec, &alpha, &mask, &error));
    assert_non_null(strstr(error.text, "transparent"));
}

static void a_grid_finer_than_the_screen_has_a_cell_for_each_pixel(void **state)
{
    (void)state;
    struct mask_spec spec = particles_of(PARTICLE_STAR, 500, 500);
    struct plane mask = build(&spec, NULL, (struct size){16, 9});
    foreach (x, y, mask.size)
        assert_near(at(mask, x, y), x * UINT16_MAX / 15.0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_takes_the_earliest_particle_near_or_far),
        cmocka_unit_test(random_circles_show_no_seams),
        cmocka_unit_test(delay_is_a_share_of_the_time_to_cover_a_cell),
        cmocka_unit_test(particles_keep_their_proportions_on_any_grid),
        cmocka_unit_test(hearts_stay_upright_when_the_order_is_turned),
        cmocka_unit_test(a_star_has_five_points_with_one_on_top),
        cmocka_unit_test(an_alpha_is_an_outline_without_holes_or_margins),
        cmocka_unit_test(a_particle_with_an_empty_centre_does_not_hide_the_next),
        cmocka_unit_test(one_pixel_is_a_particle_and_none_is_an_error),
        cmocka_unit_test(a_grid_finer_than_the_screen_has_a_cell_for_each_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, planes_release);
}
