/* Clocks and tickers on a simulated clock: each frame that they bring, and each wake-up. */
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "screen_private.h"

#define OUTPUT (&rig.outputs[0])
#define MINUTE (60 * SECOND)

static struct overlay_wishes wishes;
static usec_t wall_offset, frame_cost;
static int sheets_loaded;

__typeof__(renderer_draw) __real_renderer_draw, __wrap_renderer_draw;

void __wrap_renderer_draw(struct renderer *renderer, struct blender *blender,
                          const struct layers *layers, const struct surface *to,
                          struct damage *damage)
{
    __real_renderer_draw(renderer, blender, layers, to, damage);
    rig.now += frame_cost;
}

/* No time goes by while a sheet loads. */
static usec_t update_screen(struct screen *screen)
{
    for (;; sheets_loaded++) {
        usec_t due = screen_update_overlays(screen, &wishes,
                                            (struct moment){rig.now, rig.now + wall_offset});
        const struct sheet *next = screen->views[0].next;
        if (!next || sheet_state(next) != ASSET_LOADING)
            return due;
        RUN_UNTIL(sheet_state(next) != ASSET_LOADING);
        assert_int_equal(sheet_state(next), ASSET_READY);
    }
}

static usec_t update_overlays(void)
{
    usec_t due = FOREVER;
    for (struct screen *screen = screen_group_first(rig.group); screen; screen = screen->next)
        due = sooner(due, update_screen(screen));
    return due;
}

static void show_overlay(enum overlay_kind kind, const char *text, float scroll, float size)
{
    struct overlay_style style;
    memset(&style, 0, sizeof(style));
    style.kind = kind;
    style.size.value = size;
    style.opacity = 1;
    style.scroll = scroll;
    style.has_background = true;
    style.background = 0xff000000;
    overlay_content_unref(wishes.at[0].content);
    wishes =
        (struct overlay_wishes){{{1, overlay_content_create(&style, text), false}}, .count = 1};
    rig_pass();
}

static void set_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

static int setup(void **state)
{
    wishes = (struct overlay_wishes){0};
    wall_offset = frame_cost = sheets_loaded = 0;
    set_zone("UTC");
    if (rig_setup(state) != 0)
        return -1;
    rig.before_draw = update_overlays;
    write_picture("1.pgm", (struct size){WIDTH, HEIGHT}, 1);
    rig_show(in_folder("1.pgm"), "cut", false);
    rig_run(SECOND);
    return 0;
}

static int teardown(void **state)
{
    overlay_content_unref(wishes.at[0].content);
    return rig_teardown(state);
}

static uint64_t screen_hash(void)
{
    return hash_bytes(0, OUTPUT->screen, sizeof(OUTPUT->screen));
}

/* The middle of the white in the top rows, from the left; NAN if there is none or it is cut off. */
static double text_centre(void)
{
    double sum = 0, moment = 0;
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int level = OUTPUT->screen[y][x] & 255;
            if (level && (x == 0 || x == WIDTH - 1))
                return NAN;
            sum += level;
            moment += level * x;
        }
    }
    return sum ? moment / sum : NAN;
}

static void words_that_stand_cost_nothing(void **state)
{
    (void)state;
    uint64_t bare = screen_hash();
    show_overlay(OVERLAY_TEXT, "Open", 0, 16);
    rig_run(SECOND);
    assert_true(screen_hash() != bare);
    int passes = rig.passes;
    rig_run(600 * MINUTE);
    assert_int_equal(rig.passes, passes);
}

static void a_clock_changes_with_the_first_refresh_of_each_minute(void **state)
{
    (void)state;
    wall_offset = 7 * MSEC;
    show_overlay(OVERLAY_CLOCK, "%H:%M", 0, 16);
    rig_run(MINUTE - rig.now % MINUTE - PERIOD);
    int passes = rig.passes, frames = OUTPUT->frames;
    for (int minute = 0; minute < 130; minute++) {
        uint64_t old = screen_hash();
        rig_run(PERIOD);
        uint64_t new = screen_hash();
        assert_true(new != old);
        rig_run(MINUTE - PERIOD);
        assert_true(screen_hash() == new);
    }
    /* One pass draws and one follows the flip. Each new sheet brings one frame more. */
    assert_int_equal(sheets_loaded, 3);
    assert_int_equal(OUTPUT->frames - frames, 130 + 2);
    assert_int_equal(rig.passes - passes, 2 * 130 + 2);
}

static void a_date_sleeps_until_midnight(void **state)
{
    (void)state;
    show_overlay(OVERLAY_CLOCK, "%e %b", 0, 16);
    rig_run(SECOND);
    int passes = rig.passes;
    uint64_t first = screen_hash();
    rig_run(24 * 60 * MINUTE - rig.now - SECOND);
    assert_int_equal(rig.passes, passes);
    rig_run(SECOND);
    assert_true(screen_hash() != first);
}

static uint64_t face_after_jump(usec_t offset, const char *zone)
{
    wall_offset = offset;
    set_zone(zone);
    rig_pass();
    rig_run(2 * PERIOD);
    return screen_hash();
}

static void a_clock_follows_steps_and_zones(void **state)
{
    (void)state;
    show_overlay(OVERLAY_CLOCK, "%H:%M", 0, 16);
    uint64_t start = face_after_jump(0, "UTC"), later = face_after_jump(180 * MINUTE, "UTC");
    assert_true(later != start);
    assert_true(face_after_jump(183 * MINUTE, "UTC") != later);
    assert_true(face_after_jump(180 * MINUTE, "UTC") == later);
    assert_true(face_after_jump(0, "UTC") == start);
    assert_true(face_after_jump(0, "EAST-3") == later);
}

static void a_clock_is_right_on_screens_that_come_and_go(void **state)
{
    (void)state;
    show_overlay(OVERLAY_CLOCK, "%H:%M", 0, 16);
    uint64_t later = face_after_jump(600 * MINUTE, "UTC");
    rig_add_output(PERIOD);
    face_after_jump(0, "UTC");
    assert_true(screen_hash() != later);
    assert_memory_equal(rig.outputs[1].screen, OUTPUT->screen, sizeof(OUTPUT->screen));

    screen_group_remove_all_outputs(rig.group);
    rig_pass();
    int passes = rig.passes;
    rig_run(600 * MINUTE);
    assert_int_equal(rig.passes, passes);
    rig.output_count = 0;
    rig_add_output(PERIOD);
    rig_pass();
    rig_run(PERIOD);
    assert_true(screen_hash() == later);
}

static void a_ticker_moves_evenly_at_any_speed(void **state)
{
    (void)state;
    static const float speeds[] = {0.5F, 7, 49.8F, 50, 83.3F, 100, 333};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        show_overlay(OVERLAY_TEXT, "Hi", speeds[i], 16);
        while (rig_run(PERIOD), isnan(text_centre()))
            continue;
        /* At 50 Hz, 49.8 is taken for one whole pixel a refresh. */
        double step = speeds[i] == 49.8F ? 1 : speeds[i] / 50, start = text_centre();
        int frames = OUTPUT->frames, count = (int)fmin(40 / step, 200);
        for (int refresh = 1; refresh <= count; refresh++) {
            rig_run(PERIOD);
            assert_true(fabs(start - text_centre() - refresh * step) < (step < 0.1 ? 0.09 : 0.03));
        }
        assert_in_range(OUTPUT->frames - frames, step < 0.1 ? 25 : count, step < 0.1 ? 32 : count);
        wishes.count = 0;
        rig_pass();
        rig_run(2 * PERIOD);
    }
}

static void a_hidden_ticker_sleeps_and_goes_on_where_it_was(void **state)
{
    (void)state;
    show_overlay(OVERLAY_TEXT, "Hi", 50, 16);
    rig_run(35 * PERIOD);
    double before = text_centre();
    wishes.at[0].hidden = true;
    rig_run(3 * PERIOD);
    int passes = rig.passes;
    rig_run(MINUTE);
    assert_int_equal(rig.passes, passes);
    wishes.at[0].hidden = false;
    rig_pass();
    rig_run(PERIOD);
    assert_in_range(lround(before - text_centre()), 1, 3);
}

/* Sheets end after 32,000 pixels, and a pass of this text takes three. */
static void run_long_text(const char *word, int direction)
{
    char text[20000] = "";
    for (int i = 0; i < 900; i++)
        snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s %d ", word, i);
    show_overlay(OVERLAY_TEXT, text, 50 * 35, 24);
    rig_run(PERIOD);
    int blank = 0;
    while (sheets_loaded < 5) {
        uint32_t before[24][WIDTH], ink = 0;
        memcpy(before, OUTPUT->screen, sizeof(before));
        rig_run(PERIOD);
        for (int y = 0; y < 24; y++) {
            assert_memory_equal(OUTPUT->screen[y] + (direction > 0 ? 35 : 0),
                                before[y] + (direction > 0 ? 0 : 35), 35 * sizeof(uint32_t));
            for (int x = 0; x < WIDTH; x++)
                ink |= OUTPUT->screen[y][x] & 255;
        }
        blank += !ink;
    }
    assert_in_range(blank, 1, 2);
}

static void a_long_text_has_no_seams(void **state)
{
    (void)state;
    run_long_text("word", -1);
}

static void a_right_to_left_text_moves_to_the_right(void **state)
{
    (void)state;
    run_long_text("\u05e9\u05dc\u05d5\u05dd", 1);
}

static void a_ticker_gives_way_to_a_costly_video(void **state)
{
    (void)state;
    rig_show("/b", "cut", false);
    show_overlay(OVERLAY_TEXT, "A text that takes a while to pass", 30, 16);
    for (int costly = 0; costly < 2; costly++) {
        frame_cost = costly ? PERIOD * 3 / 4 : PERIOD / 4;
        rig_run(SECOND);
        int frames = OUTPUT->frames;
        rig_run(2 * SECOND);
        assert_in_range(OUTPUT->frames - frames, costly ? 49 : 99, costly ? 51 : 101);
    }
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(words_that_stand_cost_nothing),
        TEST(a_clock_changes_with_the_first_refresh_of_each_minute),
        TEST(a_date_sleeps_until_midnight),
        TEST(a_clock_follows_steps_and_zones),
        TEST(a_clock_is_right_on_screens_that_come_and_go),
        TEST(a_ticker_moves_evenly_at_any_speed),
        TEST(a_hidden_ticker_sleeps_and_goes_on_where_it_was),
        TEST(a_long_text_has_no_seams),
        TEST(a_right_to_left_text_moves_to_the_right),
        TEST(a_ticker_gives_way_to_a_costly_video),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
