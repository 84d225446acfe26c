/* When a screen draws, and what: through moving sources and overlays, read from the presented
 * frames. */
#include "rig.h"

#include <png.h>
#include <resolv.h>
#include <stdio.h>
#include <string.h>

#define OUTPUT (&rig.outputs[0])
#define MINUTE (60 * SECOND)

static const struct rect corner = {45, 3, 20, 10};

static void show_file(const char *name, uint32_t seed, const char *transition, bool now)
{
    write_picture(name, (struct size){WIDTH, HEIGHT}, seed);
    rig_show(in_folder(name), transition, now);
}

static struct counter_spec set_overlay(usec_t interval, bool translucent)
{
    struct counter_spec spec = {{corner.width, corner.height}, interval, 'o', translucent};
    struct overlay_source overlay = {counter_create(spec), corner};
    screen_set_overlays(screen_group_first(rig.group), &overlay, 1);
    source_unref(overlay.source);
    rig_pass();
    return spec;
}

static void assert_shows_file(uint32_t seed)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_int_equal(OUTPUT->screen[y][x], picture_pixel(x, y, seed));
}

static void assert_asleep(void)
{
    int passes = rig.passes, frames = OUTPUT->frames;
    rig_run(60 * MINUTE);
    assert_int_equal(rig.passes, passes);
    /* A pass that something else causes draws nothing either. */
    rig_pass();
    rig_run(SECOND);
    assert_int_equal(OUTPUT->frames, frames);
}

static void a_still_sleeps(void **state)
{
    (void)state;
    show_file("1.pgm", 1, "across", false);
    rig_run(2 * SECOND);
    assert_shows_file(1);
    assert_asleep();
}

static void a_screen_draws_when_its_source_is_due(void **state)
{
    (void)state;
    rig_show("/a", "cut", false);
    rig_run(SECOND);
    int passes = rig.passes, frames = OUTPUT->frames;
    for (int i = 0; i < 50; i++) {
        rig_run(PERIOD);
        assert_int_equal(OUTPUT->screen[9][9], counter_pixel(COUNTER_A, rig.now, 9));
    }
    /* Ten frames a second, each with one pass to draw it and one for its flip. */
    assert_int_equal(OUTPUT->frames - frames, 10);
    assert_int_equal(rig.passes - passes, 20);
    assert_int_equal(screen_group_stats(rig.group).missed, 0);

    show_file("1.pgm", 1, "across", false);
    rig_run(2 * SECOND);
    assert_int_equal(counters_alive, 0);
    assert_asleep();
}

/* Checks that a pixel is from the present frame of "/a" or "/b", and returns whether it is b's. */
static bool is_b(int x)
{
    uint32_t pixel = OUTPUT->screen[20][x];
    if (pixel != counter_pixel(COUNTER_B, rig.now, x))
        assert_int_equal(pixel, counter_pixel(COUNTER_A, rig.now, x));
    return pixel == counter_pixel(COUNTER_B, rig.now, x);
}

static void both_sources_move_through_a_transition(void **state)
{
    (void)state;
    rig_show("/a", "cut", false);
    rig_run(SECOND);
    rig_show("/b", "across", false);
    int allocations = rig.allocations;
    rig_run(300 * MSEC);
    for (int i = 0; i < 20; i++) {
        rig_run(PERIOD);
        assert_true(is_b(0) != is_b(WIDTH - 1));
    }
    rig_run(SECOND);
    assert_true(is_b(0) && is_b(WIDTH - 1));
    assert_int_equal(rig.transitions_ended, 2);
    assert_int_equal(rig.allocations, allocations);
    assert_int_equal(screen_group_stats(rig.group).missed, 0);
}

/* These two screens always have a frame on its way, so they are never idle at the same time. */
static void a_transition_ends_on_screens_that_never_rest(void **state)
{
    (void)state;
    rig_add_output(33 * MSEC);
    rig_show("/a", "cut", false);
    for (struct screen *screen = screen_group_first(rig.group); screen;
         screen = screen_next(screen)) {
        struct overlay_source ticker = {
            counter_create((struct counter_spec){{4, 4}, 1, 'o', false}), {0, 0, 4, 4}};
        screen_set_overlays(screen, &ticker, 1);
        source_unref(ticker.source);
    }
    rig_run(SECOND);
    rig_show("/b", "across", false);
    rig_run(SECOND + 40 * MSEC);
    assert_int_equal(rig.transitions_ended, 2);
}

static void an_overlay_wakes_a_still_and_leaves_no_trace(void **state)
{
    (void)state;
    show_file("1.pgm", 1, "cut", false);
    struct counter_spec clock = set_overlay(MINUTE, false);
    rig_run(MINUTE - rig.now % MINUTE);
    int passes = rig.passes, frames = OUTPUT->frames;
    for (int i = 0; i < 3; i++) {
        rig_run(MINUTE);
        assert_int_equal(OUTPUT->screen[corner.y][corner.x], counter_pixel(clock, rig.now, 0));
        assert_int_equal(OUTPUT->screen[corner.y][corner.x - 1],
                         picture_pixel(corner.x - 1, corner.y, 1));
    }
    assert_int_equal(OUTPUT->frames - frames, 3);
    assert_int_equal(rig.passes - passes, 6);

    screen_set_overlays(screen_group_first(rig.group), NULL, 0);
    rig_pass();
    rig_run(PERIOD);
    assert_shows_file(1);
    assert_asleep();
}

static void an_overlay_moves_above_a_curtain(void **state)
{
    (void)state;
    show_file("1.pgm", 1, "cut", false);
    struct counter_spec ticker = set_overlay(PERIOD, false);
    rig_run(SECOND);
    rig_show("/a", "blackout", false);
    bool closed = false;
    for (int i = 0; i < 60; i++) {
        rig_run(PERIOD);
        closed |= OUTPUT->screen[30][30] == 0xff102030;
        assert_int_equal(OUTPUT->screen[corner.y][corner.x], counter_pixel(ticker, rig.now, 0));
    }
    assert_true(closed);
    assert_int_equal(OUTPUT->screen[30][30], counter_pixel(COUNTER_A, rig.now, 30));
}

struct shot {
    bool done;
    char error[128];
    uint32_t pixels[HEIGHT][WIDTH];
};

static void on_screenshot(void *data, const char *base64, size_t length, const char *error)
{
    static char text[65536];
    static uint8_t bytes[65536];
    struct shot *shot = data;
    shot->done = true;
    if (error) {
        snprintf(shot->error, sizeof(shot->error), "%s", error);
        return;
    }
    snprintf(text, sizeof(text), "%.*s", (int)length, base64);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(
        png_image_begin_read_from_memory(&image, bytes, b64_pton(text, bytes, sizeof(bytes))));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, shot->pixels, 0, NULL));
}

/* The frame that was drawn last is the one that goes up at the next refresh. */
static void assert_screenshot_is_presented_frame(void)
{
    struct shot shot = {0};
    uint32_t presented[HEIGHT][WIDTH];
    struct screenshot *screenshot = screen_screenshot(screen_group_first_drawn(rig.group),
                                                      rig.blender, 0, on_screenshot, &shot);
    rig_run(PERIOD);
    memcpy(presented, OUTPUT->screen, sizeof(presented));
    rig_run(200 * MSEC); /* the sources move on before the child has drawn */
    RUN_UNTIL(shot.done);
    screenshot_destroy(screenshot);
    assert_string_equal(shot.error, "");
    assert_memory_equal(shot.pixels, presented, sizeof(presented));
}

static void a_screenshot_is_the_presented_frame(void **state)
{
    (void)state;
    assert_null(screen_group_first_drawn(rig.group));
    show_file("1.pgm", 1, "cut", false);
    rig_run(SECOND);
    show_file("2.pgm", 2, "across", false);
    rig_run(400 * MSEC);
    assert_screenshot_is_presented_frame(); /* of stills */
    rig_run(SECOND);
    rig_show("/a", "across", false);
    rig_run(300 * MSEC);
    assert_screenshot_is_presented_frame(); /* with a moving source */
    set_overlay(PERIOD, true);
    rig_run(PERIOD);
    assert_screenshot_is_presented_frame(); /* and an overlay */
}

static void an_interruption_starts_from_the_presented_frame(void **state)
{
    (void)state;
    rig_show("/a", "cut", false);
    set_overlay(60 * MINUTE, true); /* it would get denser if the snapshot had it too */
    rig_run(SECOND);
    rig_show("/b", "across", false);
    rig_run(500 * MSEC);
    show_file("1.pgm", 1, "across", true);

    uint32_t frozen[HEIGHT][WIDTH];
    rig_run(PERIOD);
    memcpy(frozen, OUTPUT->screen, sizeof(frozen));
    assert_true(is_b(0) && !is_b(WIDTH - 1));
    /* The new wipe is still within the first eight columns, and the rest has stopped moving. */
    rig_run(3 * PERIOD);
    assert_int_not_equal(OUTPUT->screen[20][0], frozen[20][0]);
    for (int y = 0; y < HEIGHT; y++)
        assert_memory_equal(&OUTPUT->screen[y][8], &frozen[y][8], (WIDTH - 8) * sizeof(uint32_t));
    assert_int_equal(counters_alive, 1); /* the overlay */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_still_sleeps),
        RIG_TEST(a_screen_draws_when_its_source_is_due),
        RIG_TEST(both_sources_move_through_a_transition),
        RIG_TEST(a_transition_ends_on_screens_that_never_rest),
        RIG_TEST(an_overlay_wakes_a_still_and_leaves_no_trace),
        RIG_TEST(an_overlay_moves_above_a_curtain),
        RIG_TEST(a_screenshot_is_the_presented_frame),
        RIG_TEST(an_interruption_starts_from_the_presented_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
