/* Backdrops, transparency and words. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "image/encode.h"
#include "image/image.h"

#define WIDTH 320
#define HEIGHT 180
#define GUARD 0x12345678

static struct error error;
static struct slide_spec spec;
static uint32_t pixels[HEIGHT + 2][WIDTH + 2];

static int reset(void **state)
{
    (void)state;
    memset(&spec, 0, sizeof(spec));
    return 0;
}

/* Checks that every pixel of the frame is drawn opaque, and none around it. */
static struct frame draw_at(int fd, struct size size)
{
    for (int y = 0; y < HEIGHT + 2; y++)
        for (int x = 0; x < WIDTH + 2; x++)
            pixels[y][x] = GUARD;
    struct frame frame = {&pixels[1][1], size, WIDTH + 2};
    if (!image_draw_slide(&spec, fd, &frame, NULL, &error))
        fail_msg("%s", error.text);
    for (int y = 0; y < HEIGHT + 2; y++) {
        for (int x = 0; x < WIDTH + 2; x++) {
            bool inside = x > 0 && y > 0 && x <= size.width && y <= size.height;
            assert_true(inside ? pixels[y][x] >> 24 == 255 : pixels[y][x] == GUARD);
        }
    }
    return frame;
}

static struct frame draw(int fd)
{
    return draw_at(fd, (struct size){WIDTH, HEIGHT});
}

static const struct size odd_sizes[] = {{1, 1}, {2, HEIGHT}, {WIDTH, 1}, {7, 5}, {90, 160}};

static int distance(uint32_t a, uint32_t b)
{
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8)
        sum += abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
    return sum;
}

static void each_backdrop_differs_from_the_last(void **state)
{
    (void)state;
    static uint32_t last[36][64];
    for (spec.art = ART_CALM; spec.art < ART_DEMO_FIRST + 32; spec.art++) {
        for (size_t i = 0; i < COUNT_OF(odd_sizes); i++)
            draw_at(-1, odd_sizes[i]);
        struct frame frame = draw_at(-1, (struct size){64, 36});
        int sum = 0;
        for (int y = 0; y < 36; y++) {
            for (int x = 0; x < 64; x++) {
                sum += distance(last[y][x], frame_row(&frame, y)[x]);
                last[y][x] = frame_row(&frame, y)[x];
            }
        }
        /* The calm one is compared with black. */
        if (spec.art == ART_CALM)
            assert_in_range(sum / (64 * 36), 60, 200);
        else
            assert_in_range(sum / (64 * 36), 100, 765);
    }
}

/* A PNG whose columns alternate between two pixels. */
static FILE *striped(uint32_t even, uint32_t odd, struct size size)
{
    struct frame frame;
    assert_true(frame_alloc(&frame, size));
    for (int i = 0; i < size.width * size.height; i++)
        frame.pixels[i] = i % size.width % 2 ? odd : even;
    FILE *file = tmpfile();
    assert_true(encode_frame(file, &frame, true, &error));
    frame_free(&frame);
    return file;
}

static void hidden_colours_leave_no_fringe(void **state)
{
    (void)state;
    spec.background = 0xffffff;
    for (int side = 9; side < 900; side *= 3) {
        FILE *file = striped(0xffffffff, 0, (struct size){side, side});
        struct frame frame = draw(fileno(file));
        for (int x = 0; x < WIDTH; x++)
            assert_int_equal(frame_row(&frame, HEIGHT / 2)[x], 0xffffffff);
        fclose(file);
    }
}

static void every_fit_stays_inside_any_screen(void **state)
{
    (void)state;
    spec.background = 0x0000ff;
    for (size_t from = 0; from < COUNT_OF(odd_sizes); from++) {
        FILE *file = striped(0x80ff0000, 0x80ff0000, odd_sizes[from]);
        for (size_t to = 0; to < COUNT_OF(odd_sizes); to++) {
            for (spec.fit = FIT_CONTAIN; spec.fit <= FIT_BLUR; spec.fit++) {
                struct frame frame = draw_at(fileno(file), odd_sizes[to]);
                uint32_t *row = frame_row(&frame, (frame.size.height - 1) / 2);
                assert_int_equal(row[(frame.size.width - 1) / 2], 0xff80007f);
            }
        }
        fclose(file);
    }
}

#ifdef HAVE_TEXT

/* fontconfig loses a few bytes, once, as it reads its configuration. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig\n";
}

struct extent {
    int left, top, right, bottom;
};

/* Of everything that is not the background. */
static struct extent draw_words(const char *text)
{
    snprintf(spec.text, sizeof(spec.text), "%s", text);
    struct frame frame = draw(-1);
    struct extent ink = {WIDTH, HEIGHT, 0, 0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (distance(frame_row(&frame, y)[x], spec.background))
                ink = (struct extent){MIN_OF(ink.left, x), MIN_OF(ink.top, y), MAX_OF(ink.right, x),
                                      y};
    assert_true(ink.left < ink.right);
    return ink;
}

static bool shows(uint32_t color)
{
    for (int y = 1; y <= HEIGHT; y++)
        for (int x = 1; x <= WIDTH; x++)
            if (pixels[y][x] == (0xff000000 | color))
                return true;
    return false;
}

static void any_text_fits_the_screen(void **state)
{
    (void)state;
    static char unbroken[600], essay[1500];
    memset(unbroken, 'W', sizeof(unbroken) - 1);
    for (size_t i = 0; i < sizeof(essay) - 1; i++)
        essay[i] = "some words "[i % 11];
    const char *texts[] = {"Hi",        "two\r\nlines", "\xff\xc3 cut \xe2\x82",
                           "שלום עולם", unbroken,       essay};
    for (size_t i = 0; i < COUNT_OF(texts) * 2; i++) {
        snprintf(spec.font, sizeof(spec.font), "%s", i % 2 ? "Serif 900" : "");
        struct extent ink = draw_words(texts[i / 2]);
        assert_true(ink.left > 4 && ink.top > 4 && ink.right < WIDTH - 4 &&
                    ink.bottom < HEIGHT - 4);
        assert_true(ink.right - ink.left > 30);
    }
    snprintf(spec.caption, sizeof(spec.caption), "\xfe caption");
    for (size_t i = 0; i < COUNT_OF(odd_sizes); i++)
        draw_at(-1, odd_sizes[i]);
}

static void markup_stays_text(void **state)
{
    (void)state;
    snprintf(spec.font, sizeof(spec.font), "Sans 12");
    struct extent bare = draw_words("x"), tagged = draw_words("<b>x</b>");
    assert_true(tagged.right - tagged.left > 5 * (bare.right - bare.left));
}

static void text_goes_where_it_is_told(void **state)
{
    (void)state;
    static const char *const texts[] = {"ab", "אב", "ab\nאב", "אב\nab"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        snprintf(spec.font, sizeof(spec.font), "Sans 16");
        spec.text_align = ALIGN_LEFT;
        spec.text_position = POSITION_TOP;
        struct extent ink = draw_words(texts[i]);
        assert_true(ink.right < WIDTH / 4 && ink.bottom < HEIGHT / 3);
        spec.text_align = ALIGN_RIGHT;
        spec.text_position = POSITION_BOTTOM;
        ink = draw_words(texts[i]);
        assert_true(ink.left > WIDTH * 3 / 4 && ink.top > HEIGHT * 2 / 3);
    }
}

static void a_caption_keeps_to_its_edge(void **state)
{
    (void)state;
    snprintf(spec.caption, sizeof(spec.caption), "A caption");
    spec.caption_position = POSITION_BOTTOM;
    assert_true(draw_words("").top > HEIGHT * 3 / 4);
    spec.caption_position = POSITION_TOP;
    assert_true(draw_words("").bottom < HEIGHT / 4);
}

static void ink_reads_on_what_is_behind_it(void **state)
{
    (void)state;
    spec.background = 0xffee88;
    draw_words("H");
    assert_true(shows(0));
    spec.background = 0x102060;
    draw_words("H");
    assert_true(shows(0xffffff));
    spec.has_text_color = true;
    spec.text_color = 0xff8000;
    draw_words("H");
    assert_true(shows(0xff8000) && !shows(0xffffff));
}

static void a_busy_picture_is_dimmed_behind_words(void **state)
{
    (void)state;
    FILE *file = striped(0xffffffff, 0xff000000, (struct size){WIDTH, HEIGHT});
    snprintf(spec.image, sizeof(spec.image), "/stripes.png");
    snprintf(spec.text, sizeof(spec.text), "o   o");
    struct frame frame = draw(fileno(file));
    assert_int_equal(frame_row(&frame, 0)[WIDTH / 2], 0xffffffff);
    assert_in_range(frame_row(&frame, HEIGHT / 2)[WIDTH / 2] & 255, 50, 128);
    fclose(file);
}

static void characters_give_their_alpha(void **state)
{
    (void)state;
    struct plane plane;
    static const char *const solid[] = {"●", "♥", "😀"};
    for (size_t i = 0; i < COUNT_OF(solid); i++) {
        assert_true(image_draw_character(solid[i], &plane, &error));
        assert_true(plane.size.width > 100 && plane.size.height > 100);
        assert_int_equal(plane.values[0], 0);
        assert_int_equal(plane_row(&plane, plane.size.height / 2)[plane.size.width / 2], 65535);
        plane_free(&plane);
    }
    static const char *const refused[][2] = {
        {"\xf4\x8f\xbf\xbd", "font"}, {" ", "blank"}, {"\xff", "UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(image_draw_character(refused[i][0], &plane, &error));
        assert_non_null(strstr(error.text, refused[i][1]));
    }
}

#else

static void words_need_pango_but_backdrops_do_not(void **state)
{
    (void)state;
    snprintf(spec.text, sizeof(spec.text), "Hello");
    assert_false(image_draw_slide(&spec, -1, &(struct frame){pixels[0], {8, 8}, 8}, NULL, &error));
    assert_non_null(strstr(error.text, "without pango"));
    spec.art = ART_CALM;
    draw(-1);
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_backdrop_differs_from_the_last, reset),
        cmocka_unit_test_setup(hidden_colours_leave_no_fringe, reset),
        cmocka_unit_test_setup(every_fit_stays_inside_any_screen, reset),
#ifdef HAVE_TEXT
        cmocka_unit_test_setup(any_text_fits_the_screen, reset),
        cmocka_unit_test_setup(markup_stays_text, reset),
        cmocka_unit_test_setup(text_goes_where_it_is_told, reset),
        cmocka_unit_test_setup(a_caption_keeps_to_its_edge, reset),
        cmocka_unit_test_setup(ink_reads_on_what_is_behind_it, reset),
        cmocka_unit_test_setup(a_busy_picture_is_dimmed_behind_words, reset),
        cmocka_unit_test_setup(characters_give_their_alpha, reset),
#else
        cmocka_unit_test_setup(words_need_pango_but_backdrops_do_not, reset),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
