#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct mask_spec nearest_file(void)
{
    struct mask_spec spec = spec_of(MASK_FILE);
    spec.placement.filter = FILTER_NEAREST;
    return spec;
}

static void a_file_of_the_screens_size_comes_through_bit_for_bit(void **state)
{
    (void)state;
    const struct size sizes[] = {{1, 1}, {1366, 77}, {77, 131}, {SIDE_LIMIT - 1, 3}};
    for (size_t i = 0; i < COUNT_OF(sizes) * 3; i++) {
        struct mask_spec spec = spec_of(MASK_FILE);
        struct plane file = noise_of(sizes[i / 3]);
        spec.placement.stretch = i % 3;
        spec.placement.window_box = true;
        assert_int_equal(largest_difference(build(&spec, &file, file.size), file), 0);
        foreach (x, y, file.size)
            plane_row(&file, y)[x] = (uint16_t)((x + y) / 5 % 256 * 257);
        assert_int_equal(largest_difference(build(&spec, &file, file.size), file), 0);
    }
}

static void nearest_keeps_whole_blocks(void **state)
{
    (void)state;
    struct mask_spec spec = nearest_file();
    struct plane file = noise_of((struct size){320, 18});
    struct plane mask = build(&spec, &file, (struct size){1920, 108});
    foreach (x, y, mask.size)
        assert_int_equal(at(mask, x, y), at(file, x / 6, y / 6));
}

static void an_8_bit_ramp_is_scaled_without_steps(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_FILE);
    for (int run = 1; run <= 9; run += 4) {
        for (int upright = 0; upright < 2; upright++) {
            struct plane file = plane_of(size_turned((struct size){256 * run, 4}, 90 * upright));
            foreach (x, y, file.size)
                plane_row(&file, y)[x] = (uint16_t)((upright ? y : x) / run * 257);
            struct plane mask =
                build(&spec, &file, size_turned((struct size){1920, 5}, 90 * upright));
            for (int i = 8; i < 1912; i++)
                assert_near(at(mask, upright ? 2 : i, upright ? i : 2),
                            ((i + 0.5) / 7.5 - 0.5) * 257, 4);
        }
    }
}

static void flat_areas_of_an_8_bit_file_stay_flat(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_FILE);
    struct plane file = plane_of((struct size){96, 54});
    foreach (x, y, file.size)
        plane_row(&file, y)[x] = x < 48 ? 10 * 257 : 12 * 257;
    struct plane mask = build(&spec, &file, LANDSCAPE);
    foreach (x, y, LANDSCAPE)
        if (x != 95 && x != 96)
            assert_int_equal(at(mask, x, y), at(file, x / 2, y / 2));
}

static void a_large_file_does_not_alias(void **state)
{
    (void)state;
    struct plane file = plane_of((struct size){1000, 563});
    foreach (x, y, file.size)
        plane_row(&file, y)[x] = (x + y) & 1 ? UINT16_MAX : 0;
    for (int degrees = 0; degrees <= 30; degrees += 30) {
        struct mask_spec spec = spec_of(MASK_FILE);
        spec.placement.rotation = degrees;
        struct plane mask = build(&spec, &file, LANDSCAPE);
        foreach (x, y, LANDSCAPE)
            assert_near(at(mask, x, y), UINT16_MAX / 2.0, 200);
    }
    struct mask_spec spec = spec_of(MASK_FILE);
    foreach (x, y, file.size)
        plane_row(&file, y)[x] = (uint16_t)(x * 30 + y * 50);
    struct plane mask = build(&spec, &file, LANDSCAPE);
    for (int i = 1; i < 107; i++)
        assert_near(at(mask, i, i),
                    ((i + 0.5) * 1000 / 192 - 0.5) * 30 + ((i + 0.5) * 563 / 108 - 0.5) * 50, 4);
}

static void contain_leaves_bars_and_cover_crops(void **state)
{
    (void)state;
    struct plane file = noise_of((struct size){12, 12});
    for (int variant = 0; variant < 16; variant++) {
        struct mask_spec spec = nearest_file();
        struct size screen = variant & 1 ? PORTRAIT : LANDSCAPE;
        bool cover = variant & 2;
        spec.placement.stretch = cover ? STRETCH_COVER : STRETCH_CONTAIN;
        spec.placement.centered = variant & 4;
        spec.placement.window_box = spec.invert = variant & 8;
        struct plane mask = build(&spec, &file, screen);
        int side = cover ? 192 : 108;
        int left = spec.placement.centered ? (screen.width - side) / 2 : 0;
        int top = spec.placement.centered ? (screen.height - side) / 2 : 0;
        foreach (x, y, screen) {
            int u = CLAMP_TO(x - left, 0, side - 1), v = CLAMP_TO(y - top, 0, side - 1);
            int value = at(file, u * 12 / side, v * 12 / side);
            if (spec.placement.window_box)
                value = u == x - left && v == y - top ? UINT16_MAX - value : 0;
            assert_int_equal(at(mask, x, y), value);
        }
    }
}

static void a_file_is_flipped_turned_moved_and_sheared(void **state)
{
    (void)state;
    struct size square = {80, 80};
    struct plane file = noise_of(square);
    struct mask_spec flip = spec_of(MASK_FILE), turn = flip, move = flip, shear = flip;
    flip.placement.scale.x = -1;
    turn.placement.rotation = 90;
    move.placement.position = (struct point){0.25, -0.5};
    shear.placement = (struct mask_placement){.scale = {1, 1}, .shear = {2, 0}, .repeat = true};
    shear.placement.filter = FILTER_NEAREST;
    struct plane flipped = build(&flip, &file, square), turned = build(&turn, &file, square);
    struct plane moved = build(&move, &file, square), sheared = build(&shear, &file, square);
    foreach (x, y, square) {
        assert_int_equal(at(flipped, x, y), at(file, 79 - x, y));
        assert_int_equal(at(turned, 79 - y, x), at(file, x, y));
        assert_int_equal(at(moved, x, y), at(file, MAX_OF(x - 20, 0), MIN_OF(y + 40, 79)));
        assert_int_equal(at(sheared, (x + 2 * y + 1) % 80, y), at(file, x, y));
    }
}

static void repeat_tiles_and_filters_across_the_joins(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_FILE);
    spec.placement =
        (struct mask_placement){.scale = {0.25, 0.5}, .repeat = true, .window_box = true};
    struct plane file = noise_of((struct size){48, 54});
    struct plane mask = build(&spec, &file, LANDSCAPE);
    foreach (x, y, LANDSCAPE)
        assert_int_equal(at(mask, x, y), at(file, x % 48, y % 54));
    spec.placement.position.x = 0.5 / 192;
    mask = build(&spec, &file, LANDSCAPE);
    assert_near(at(mask, 48, 0), (at(file, 47, 0) + at(file, 0, 0)) / 2.0, 1);
}

static void shapes_are_placed_as_files_are(void **state)
{
    (void)state;
    for (enum mask_shape shape = MASK_WIPE; shape <= MASK_PARTICLES; shape++) {
        struct mask_spec spec = spec_of(shape);
        struct plane plain = build(&spec, NULL, PORTRAIT);
        spec.placement.rotation = 180;
        spec.placement.position.x = 0.25;
        spec.placement.window_box = true;
        struct plane placed = build(&spec, NULL, PORTRAIT);
        foreach (x, y, PORTRAIT)
            assert_near(at(placed, x, y), x < 27 ? 0 : at(plain, 134 - x, 191 - y), 1);
    }
}

static void bars_change_at_once_in_an_equalised_mask(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_WIPE);
    spec.equalize = spec.placement.window_box = true;
    spec.placement.position.x = 0.75;
    struct plane mask = build(&spec, NULL, LANDSCAPE);
    foreach (x, y, LANDSCAPE)
        assert_near(at(mask, x, y), x < 144 ? 0 : (x - 143.5) / 48 * UINT16_MAX, 0.6);
    spec.placement.position.x = 2;
    assert_near(share_up_to(build(&spec, NULL, LANDSCAPE), 0), 1, 1e-6);
}

static void turning_keeps_a_circle_round(void **state)
{
    (void)state;
    struct mask_spec spec = spec_of(MASK_IRIS);
    struct plane plain = build(&spec, NULL, LANDSCAPE);
    spec.placement.rotation = 37;
    spec.placement.scale = (struct point){4, 4};
    struct plane placed = build(&spec, NULL, LANDSCAPE);
    foreach (x, y, LANDSCAPE)
        assert_near(at(placed, x, y), at(plain, x, y) / 4.0, 1);
}

static void any_transform_stays_within_the_files_values(void **state)
{
    (void)state;
    const double scales[] = {1e-4, -0.01, 0.7, -1, 3, 1e4};
    for (int i = 0; i < 1000; i++) {
        uint64_t dice = hash_mix(5, i);
        struct plane file = noise_of((struct size){1 + i % 7, 1 + i % 11});
        foreach (x, y, file.size)
            plane_row(&file, y)[x] = 1000 + at(file, x, y) % 1000;
        struct mask_spec spec = spec_of(MASK_FILE);
        spec.placement = (struct mask_placement){
            .filter = dice & 1,
            .centered = dice & 2,
            .repeat = dice & 4,
            .stretch = i % 3,
            .scale = {scales[(dice >> 8) % 6], scales[(dice >> 16) % 6]},
            .position = {dice & 8 ? 0 : -100, 0.3},
            .shear = {dice & 16 ? 0 : 100, dice & 32 ? 0 : 0.0099},
            .rotation = (double)((dice >> 24) % 24 * 15),
        };
        struct plane mask = build(&spec, &file, (struct size){1 + i % 70, 1 + i % 5});
        foreach (x, y, mask.size)
            assert_in_range(at(mask, x, y), 1000, 1999);
    }
}

static void a_singular_transform_is_refused(void **state)
{
    (void)state;
    struct mask_spec flat = spec_of(MASK_WIPE), folded = flat;
    struct plane out = plane_of(LANDSCAPE);
    struct error error;
    flat.placement.scale.y = 0;
    folded.placement.shear = (struct point){2, 0.5};
    assert_false(mask_build(&flat, NULL, &out, &error));
    assert_non_null(strstr(error.text, "scale"));
    assert_false(mask_build(&folded, NULL, &out, &error));
    assert_non_null(strstr(error.text, "shear"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_the_screens_size_comes_through_bit_for_bit),
        cmocka_unit_test(nearest_keeps_whole_blocks),
        cmocka_unit_test(an_8_bit_ramp_is_scaled_without_steps),
        cmocka_unit_test(flat_areas_of_an_8_bit_file_stay_flat),
        cmocka_unit_test(a_large_file_does_not_alias),
        cmocka_unit_test(contain_leaves_bars_and_cover_crops),
        cmocka_unit_test(a_file_is_flipped_turned_moved_and_sheared),
        cmocka_unit_test(repeat_tiles_and_filters_across_the_joins),
        cmocka_unit_test(shapes_are_placed_as_files_are),
        cmocka_unit_test(bars_change_at_once_in_an_equalised_mask),
        cmocka_unit_test(turning_keeps_a_circle_round),
        cmocka_unit_test(any_transform_stays_within_the_files_values),
        cmocka_unit_test(a_singular_transform_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, planes_release);
}
