#include "unit.h"

#include "input/gesture.h"
#include "input/trigger.h"

#define BOUND(...) bound((const int[]){__VA_ARGS__, 0})

static const struct size panel = {1920, 1080};

static const struct input_config *bound(const int *triggers)
{
    static struct input_binding bindings[8];
    static struct input_config input = {.bindings = bindings};
    for (input.binding_count = 0; *triggers; triggers++)
        bindings[input.binding_count++].trigger = *triggers;
    return &input;
}

/* Through `count` points of the panel. */
static int draw(const struct point *path, size_t count, int rotate,
                const struct input_config *input)
{
    struct tracker tracker = {0};
    tracker_down(&tracker, 0, path[0]);
    for (size_t i = 1; i < count; i++)
        tracker_move(&tracker, 0, path[i]);
    assert_true(tracker_up(&tracker, 0));
    return gesture_trigger(&tracker.stroke, panel, rotate, input);
}

static int tap(double x, double y, const struct input_config *input)
{
    return draw(&(struct point){x, y}, 1, 0, input);
}

/* From the middle, by this many pixels. */
static int drag(int right, int down, int rotate)
{
    struct point path[] = {{0.5, 0.5}, {0.5 + right / 1920.0, 0.5 + down / 1080.0}};
    return draw(path, 2, rotate, BOUND(TRIGGER_TAP));
}

static void zones_are_thirds_and_a_plain_tap_has_the_rest(void **state)
{
    (void)state;
    const struct input_config *input = BOUND(TRIGGER_TAP, TRIGGER_TAP_LEFT, TRIGGER_TAP_TOP);
    assert_int_equal(tap(0.32, 0.5, input), TRIGGER_TAP_LEFT);
    assert_int_equal(tap(0.34, 0.5, input), TRIGGER_TAP);
    assert_int_equal(tap(0.1, 0.1, input), TRIGGER_TAP_LEFT);
    assert_int_equal(tap(0.9, 0.1, input), TRIGGER_TAP_TOP);
    assert_int_equal(tap(0.9, 0.9, input), TRIGGER_TAP);
    /* A calibration can put a touch outside the panel. */
    assert_int_equal(tap(-0.02, 0.5, input), TRIGGER_TAP_LEFT);

    input = BOUND(TRIGGER_TAP_CENTER, TRIGGER_TAP_BOTTOM, TRIGGER_TAP);
    assert_int_equal(tap(0.5, 0.6, input), TRIGGER_TAP_CENTER);
    assert_int_equal(tap(0.5, 0.7, input), TRIGGER_TAP_BOTTOM);
    assert_int_equal(tap(0.5, 0.3, input), TRIGGER_TAP);
}

static void without_a_plain_tap_zones_reach_the_middle(void **state)
{
    (void)state;
    const struct input_config *input = BOUND(TRIGGER_TAP_LEFT, TRIGGER_TAP_RIGHT);
    assert_int_equal(tap(0.49, 0.5, input), TRIGGER_TAP_LEFT);
    assert_int_equal(tap(0.51, 0.1, input), TRIGGER_TAP_RIGHT);
    assert_int_equal(tap(0.49, 0.5, BOUND(TRIGGER_TAP_RIGHT)), TRIGGER_TAP);
}

static void a_swipe_is_as_long_across_as_down(void **state)
{
    (void)state;
    assert_int_equal(drag(80, 0, 0), TRIGGER_TAP);
    assert_int_equal(drag(0, 80, 0), TRIGGER_TAP);
    assert_int_equal(drag(90, 0, 0), TRIGGER_SWIPE_RIGHT);
    assert_int_equal(drag(0, 90, 0), TRIGGER_SWIPE_DOWN);
    assert_int_equal(drag(-400, 250, 0), TRIGGER_SWIPE_LEFT);
    assert_int_equal(drag(250, -400, 0), TRIGGER_SWIPE_UP);
    assert_int_equal(drag(80, 0, 90), TRIGGER_TAP);
    assert_int_equal(drag(90, 0, 90), TRIGGER_SWIPE_UP);
}

static void a_diagonal_or_a_swipe_taken_back_is_nothing(void **state)
{
    (void)state;
    assert_int_equal(drag(300, 300, 0), 0);
    const struct point there_and_back[] = {{0.5, 0.5}, {0.9, 0.5}, {0.51, 0.5}};
    assert_int_equal(draw(there_and_back, 3, 0, BOUND(TRIGGER_TAP)), 0);
}

static void gestures_turn_with_the_picture(void **state)
{
    (void)state;
    /* The middle of the panel's left, top, right and bottom edge: clockwise, as the picture turns.
     */
    const struct point edges[] = {{0.1, 0.5}, {0.5, 0.1}, {0.9, 0.5}, {0.5, 0.9}};
    const int zones[] = {TRIGGER_TAP_LEFT, TRIGGER_TAP_TOP, TRIGGER_TAP_RIGHT, TRIGGER_TAP_BOTTOM};
    const int swipes[] = {TRIGGER_SWIPE_LEFT, TRIGGER_SWIPE_UP, TRIGGER_SWIPE_RIGHT,
                          TRIGGER_SWIPE_DOWN};
    const struct input_config *input = BOUND(zones[0], zones[1], zones[2], zones[3]);
    for (int turns = 0; turns < 4; turns++) {
        for (int side = 0; side < 4; side++) {
            const struct point path[] = {{0.5, 0.5}, edges[(side + turns) % 4]};
            assert_int_equal(draw(path + 1, 1, turns * 90, input), zones[side]);
            assert_int_equal(draw(path, 2, turns * 90, input), swipes[side]);
        }
    }
}

static void a_hand_is_one_gesture_and_a_palm_blocks_none(void **state)
{
    (void)state;
    struct tracker tracker = {0};
    assert_false(tracker_up(&tracker, 0));
    tracker_down(&tracker, 0, (struct point){0.9, 0.9});
    for (int round = 0; round < 2; round++) {
        tracker_down(&tracker, 1, (struct point){0.2, 0.5});
        tracker_down(&tracker, 2, (struct point){0.1, 0.5});
        tracker_move(&tracker, 0, (struct point){0.5, 0.9});
        assert_false(tracker_up(&tracker, 1));
        assert_true(tracker_up(&tracker, 2));
        assert_int_equal(gesture_trigger(&tracker.stroke, panel, 0, BOUND(TRIGGER_TAP_LEFT)),
                         TRIGGER_TAP_LEFT);
    }
    assert_false(tracker_up(&tracker, 0));
}

static void a_screen_that_was_never_on_has_no_size_yet(void **state)
{
    (void)state;
    struct stroke still = {{0.5, 0.5}, {0.5, 0.5}, {0, 0}};
    assert_int_equal(gesture_trigger(&still, (struct size){0, 0}, 0, BOUND(TRIGGER_TAP)),
                     TRIGGER_TAP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zones_are_thirds_and_a_plain_tap_has_the_rest),
        cmocka_unit_test(without_a_plain_tap_zones_reach_the_middle),
        cmocka_unit_test(a_swipe_is_as_long_across_as_down),
        cmocka_unit_test(a_diagonal_or_a_swipe_taken_back_is_nothing),
        cmocka_unit_test(gestures_turn_with_the_picture),
        cmocka_unit_test(a_hand_is_one_gesture_and_a_palm_blocks_none),
        cmocka_unit_test(a_screen_that_was_never_on_has_no_size_yet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
