/* Slides, masks and screenshots from the real child. */
#include "fixture.h"

#include <fcntl.h>
#include <png.h>
#include <resolv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader/screenshot.h"
#include "loader/snapshot.h"
#include "pixel/renderer.h"

static const struct size small = {70, 45};

/* Where a pixel of the upright window lies on the panel. */
static size_t panel_index(const struct viewport *viewport, int x, int y)
{
    struct size size = {viewport->window.width, viewport->window.height};
    for (int turned = 0; turned < viewport->rotate; turned += 90) {
        int new_x = size.height - 1 - y;
        y = x;
        x = new_x;
        size = size_turned(size, 90);
    }
    return (size_t)y * size.width + x;
}

static void assert_picture(struct asset *asset, uint32_t seed)
{
    assert_true(asset_wait(asset));
    struct frame frame = asset_picture(asset).frame;
    for (int y = 0; y < frame.size.height; y++)
        for (int x = 0; x < frame.size.width; x++)
            assert_int_equal(frame_row(&frame, y)[x], picture_pixel(x, y, seed));
}

static struct asset *ask_mask(enum mask_shape shape, int seed, const char *file,
                              struct viewport viewport)
{
    static struct mask_spec spec;
    spec.shape = shape;
    spec.seed = seed;
    spec.placement.scale = (struct point){1, 1};
    spec.placement.centered = true;
    strncpy(spec.file, file ? in_folder(file) : "", sizeof(spec.file) - 1);
    return asset_mask(fix.loader, &spec, &viewport);
}

static void slides_are_cut_and_turned(void **state)
{
    (void)state;
    static struct slide_spec spec = {.background = 0x102030};
    write_picture("a.pgm", small, 1);
    snprintf(spec.image, sizeof(spec.image), "%s", in_folder("a.pgm"));
    for (int i = 0; i < 8; i++) {
        struct viewport viewport = {{76, 49}, {0, 0, 76, 49}, i % 4 * 90, {3, 2}};
        if (i >= 4)
            viewport.window = (struct rect){1, 7, 67, 41};
        struct asset *asset = asset_slide(fix.loader, &spec, 0, -1, &viewport);
        assert_true(asset_wait(asset));
        struct frame frame = asset_picture(asset).frame;
        assert_int_equal(frame.size.width, viewport_panel(&viewport).width);
        for (int y = 0; y < viewport.window.height; y++)
            for (int x = 0; x < viewport.window.width; x++) {
                int u = x + viewport.window.x - 3, v = y + viewport.window.y - 2;
                bool inside = u >= 0 && v >= 0 && u < small.width && v < small.height;
                assert_int_equal(frame.pixels[panel_index(&viewport, x, y)],
                                 inside ? picture_pixel(u, v, 1) : 0xff102030);
            }
        asset_unref(asset);
    }
    struct viewport swallowed = {{76, 49}, {0, 0, 76, 49}, 0, {38, 0}};
    assert_failed(asset_slide(fix.loader, &spec, 0, -1, &swallowed), "margin", false);
}

static void masks_are_cut_and_turned(void **state)
{
    (void)state;
    struct asset *whole = ask_mask(MASK_DISSOLVE, 1, NULL, viewport_plain(small));
    assert_true(asset_wait(whole));
    const struct plane *plane = &asset_values(whole)->plane;
    assert_int_not_equal(plane->values[0], plane->values[1]);
    for (int rotate = 0; rotate < 360; rotate += 90) {
        struct viewport viewport = {small, {5, 3, 60, 37}, rotate, {4, 4}};
        struct asset *part = ask_mask(MASK_DISSOLVE, 1, NULL, viewport);
        assert_true(asset_wait(part));
        for (int y = 0; y < 37; y++)
            for (int x = 0; x < 60; x++)
                assert_int_equal(asset_values(part)->plane.values[panel_index(&viewport, x, y)],
                                 plane_row(plane, y + 3)[x + 5]);
        asset_unref(part);
    }
    asset_unref(whole);
}

static void slides_are_shared_by_version_and_size(void **state)
{
    (void)state;
    write_picture("a.pgm", small, 1);
    struct asset *first = load_file("a.pgm", 1, small), *same = load_file("a.pgm", 1, small);
    assert_ptr_equal(first, same);
    assert_int_equal(fix.settled, 0);
    assert_picture(first, 1);
    assert_int_equal(fix.settled, 1);
    asset_unref(same);

    write_picture("a.pgm", small, 2);
    struct asset *newer = load_file("a.pgm", 2, small);
    struct asset *other = load_file("a.pgm", 1, (struct size){8, 8});
    assert_ptr_not_equal(other, first);
    asset_unref(other);
    assert_picture(newer, 2);
    assert_picture(first, 1);
    assert_int_not_equal(asset_picture(first).id, asset_picture(newer).id);
    asset_unref(first);
    asset_unref(newer);
}

static void a_ready_slide_takes_no_page_fault(void **state)
{
    (void)state;
    static const struct slide_spec spec = {.background = 1};
    struct viewport viewport = viewport_plain((struct size){1920, 1080});
    struct asset *asset = asset_slide(fix.loader, &spec, 0, -1, &viewport);
    assert_true(asset_wait(asset));
    const uint32_t *pixels = asset_picture(asset).frame.pixels;
    int pagemap = open("/proc/self/pagemap", O_RDONLY);
    for (size_t i = 0; i < (size_t)1920 * 1080; i += 1024) {
        uint64_t entry = 0;
        assert_int_equal(pread(pagemap, &entry, 8, (uintptr_t)(pixels + i) / getpagesize() * 8), 8);
        assert_true(entry >> 63);
    }
    close(pagemap);
    asset_unref(asset);
}

static void a_descriptor_stands_in_for_the_path(void **state)
{
    (void)state;
    static const struct slide_spec spec = {.image = "/nonexistent/a.pgm"};
    struct viewport viewport = viewport_plain(small);
    struct asset *assets[ASSET_PASSED_LIMIT + 1];
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        write_picture("a.pgm", small, i);
        int fd = open("a.pgm", O_RDONLY);
        unlink("a.pgm");
        assets[i] = asset_slide(fix.loader, &spec, 0, fd, &viewport);
        close(fd);
    }
    assert_failed(assets[ASSET_PASSED_LIMIT], "too many", false);
    assert_picture(assets[0], 0);
    assert_picture(assets[1], 1);
    for (size_t i = 0; i < ASSET_PASSED_LIMIT; i++)
        asset_unref(assets[i]);
}

static void what_is_no_file_is_refused(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("fifo.png", 0600), 0);
    assert_int_equal(symlink("loop.png", "loop.png"), 0);
    assert_int_equal(mkdir("folder.png", 0700), 0);
    write_file("short.pgm", "P5 70 45 255\nabc");
    assert_failed(load_file("fifo.png", 0, small), "FIFO", true);
    assert_failed(load_file("/dev/null", 0, small), "device", true);
    assert_failed(load_file("loop.png", 0, small), "loop", true);
    assert_failed(load_file("folder.png", 0, small), "folder", true);
    assert_failed(load_file("short.pgm", 0, small), "", true);
    assert_failed(ask_mask(MASK_FILE, 0, "fifo.png", viewport_plain(small)), "FIFO", true);

    struct asset *missing = load_file("later.pgm", 0, small);
    assert_false(asset_wait(missing));
    write_picture("later.pgm", small, 3);
    struct asset *again = load_file("later.pgm", 0, small);
    assert_picture(again, 3);
    assert_failed(missing, "No such file", false);
    asset_unref(again);
}

/* Fontconfig, pango and librsvg read many files and start threads. */
static void libraries_work_in_confinement(void **state)
{
    (void)state;
    if (!WITH_LIBRARIES)
        SKIP_BECAUSE("built without text or SVG");
    static struct slide_spec spec = {
        .fit = FIT_STRETCH, .has_text_color = true, .text_color = 0xffffff, .text = "H"};
    write_file("a.svg",
               "<svg xmlns='http://www.w3.org/2000/svg' width='70' height='45'>"
               "<filter id='b'><feGaussianBlur stdDeviation='1'/></filter>"
               "<rect x='-20' y='-20' width='120' height='90' fill='red' filter='url(#b)'/>"
               "</svg>");
    snprintf(spec.image, sizeof(spec.image), "%s", in_folder("a.svg"));
    struct viewport viewport = viewport_plain((struct size){280, 180});
    struct asset *asset = asset_slide(fix.loader, &spec, 0, -1, &viewport);
    if (!asset_wait(asset))
        fail_msg("%s", asset_error(asset));
    int red = 0, white = 0;
    for (int i = 0; i < 280 * 180; i++) {
        uint32_t pixel = asset_picture(asset).frame.pixels[i];
        red += (pixel & 0x80ffff) == 0x800000;
        white += pixel == 0xffffffff;
    }
    assert_true(red > 10000 && white > 20);
    asset_unref(asset);
}

/* Asks, waits and lets go. Returns whether the mask was in the cache. */
static bool use_mask(int seed, struct size size)
{
    struct asset *mask = ask_mask(MASK_WIPE, seed, NULL, viewport_plain(size));
    bool cached = asset_state(mask) == ASSET_READY;
    assert_true(asset_wait(mask));
    asset_unref(mask);
    return cached;
}

static void the_cache_drops_the_least_recent_mask(void **state)
{
    (void)state;
    struct size hd = {1920, 1080}, uhd = {3840, 2160};
    for (int seed = 0; seed < 3; seed++)
        assert_false(use_mask(seed, hd));
    assert_true(use_mask(0, hd));
    assert_false(use_mask(3, hd));
    assert_true(use_mask(2, hd));
    assert_true(use_mask(0, hd));
    assert_false(use_mask(1, hd));
    assert_false(use_mask(0, uhd));
    assert_true(use_mask(0, uhd));
    assert_false(use_mask(1, hd));
}

static void a_file_mask_follows_its_file(void **state)
{
    (void)state;
    struct viewport viewport = viewport_plain(small);
    write_picture("m.pgm", small, 1);
    struct asset *first = ask_mask(MASK_FILE, 0, "m.pgm", viewport);
    assert_true(asset_wait(first));
    const uint16_t *values = asset_values(first)->plane.values;
    asset_unref(ask_mask(MASK_FILE, 0, "m.pgm", viewport));
    struct asset *second = ask_mask(MASK_FILE, 0, "m.pgm", viewport);
    assert_int_equal(asset_state(second), ASSET_LOADING);
    assert_true(asset_wait(second));
    assert_ptr_equal(asset_values(second)->plane.values, values);
    asset_unref(second);

    write_picture("m.pgm", small, 2);
    struct asset *third = ask_mask(MASK_FILE, 0, "m.pgm", viewport);
    assert_true(asset_wait(third));
    assert_memory_not_equal(asset_values(third)->plane.values, values, 64);
    asset_unref(third);

    unlink("m.pgm");
    assert_failed(ask_mask(MASK_FILE, 0, "m.pgm", viewport), "No such file", false);
    assert_int_equal(asset_state(first), ASSET_READY);
    asset_unref(first);
}

struct shot {
    bool done;
    uint32_t pixels[70 * 45];
    char error[64];
};

static void on_shot(void *data, const char *base64, size_t length, const char *error)
{
    struct shot *shot = data;
    shot->done = true;
    if (!base64) {
        snprintf(shot->error, sizeof(shot->error), "%s", error);
        return;
    }
    static char text[65536];
    static uint8_t bytes[65536];
    snprintf(text, sizeof(text), "%.*s", (int)length, base64);
    int size = b64_pton(text, bytes, sizeof(bytes));
    assert_true(size > 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, bytes, size));
    assert_int_equal(image.width, small.width);
    assert_int_equal(image.height, small.height);
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, shot->pixels, 0, NULL));
}

static void a_screenshot_is_the_screen_upright(void **state)
{
    (void)state;
    static struct slide_spec spec;
    struct error error;
    struct blender *blender = blender_create(SIMD_NONE, 1, &error);
    write_picture("a.pgm", small, 1);
    snprintf(spec.image, sizeof(spec.image), "%s", in_folder("a.pgm"));
    for (int rotate = 0; rotate < 360; rotate += 90) {
        struct viewport viewport = viewport_plain(small);
        viewport.rotate = rotate;
        struct size size = viewport_panel(&viewport);
        struct asset *slide = asset_slide(fix.loader, &spec, 0, -1, &viewport);
        struct asset *mask = ask_mask(MASK_WIPE, 0, NULL, viewport);
        assert_true(asset_wait(slide) && asset_wait(mask));
        struct blend blend = {
            .before = {.color = 0xff8000}, .after = asset_picture(slide), .progress = 0.3};
        struct asset *snapshot =
            asset_snapshot(fix.loader, blender, &(struct layers){.base = blend}, size);
        blend.before = asset_picture(snapshot);
        blend.mask = *asset_values(mask);
        blend.progress = 0.5;
        uint32_t screen[70 * 45];
        struct surface surface = surface_of(&(struct frame){screen, size, size.width});
        blender_draw(blender, &blend, &surface);

        struct shot shot = {0};
        struct screenshot *taken =
            screenshot_start(fix.loader, &blend, &viewport, 0, on_shot, &shot);
        asset_unref(slide);
        asset_unref(mask);
        asset_unref(snapshot);
        RUN_UNTIL(shot.done);
        screenshot_destroy(taken);
        assert_string_equal(shot.error, "");
        assert_int_equal(shot.pixels[0], picture_pixel(0, 0, 1));
        assert_int_not_equal(shot.pixels[69], picture_pixel(69, 0, 1));
        for (int i = 0; i < 70 * 45; i++)
            assert_int_equal(shot.pixels[i], screen[panel_index(&viewport, i % 70, i / 70)]);
    }
    blender_destroy(blender);
}

static void screenshots_are_limited(void **state)
{
    (void)state;
    struct viewport viewport = viewport_plain(small);
    struct blend blend = blend_still((struct picture){.color = 1});
    struct screenshot *started[SCREENSHOT_LIMIT];
    struct shot cancelled = {0}, refused = {0};
    for (size_t i = 0; i < COUNT_OF(started); i++)
        started[i] = screenshot_start(fix.loader, &blend, &viewport, 0, on_shot, &cancelled);
    struct screenshot *extra =
        screenshot_start(fix.loader, &blend, &viewport, 0, on_shot, &refused);
    assert_false(refused.done);
    for (size_t i = 0; i < COUNT_OF(started); i++)
        screenshot_destroy(started[i]);
    RUN_UNTIL(refused.done);
    screenshot_destroy(extra);
    assert_non_null(strstr(refused.error, "too many"));
    assert_false(cancelled.done);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(slides_are_cut_and_turned),
        FIXTURE_TEST(masks_are_cut_and_turned),
        FIXTURE_TEST(slides_are_shared_by_version_and_size),
        FIXTURE_TEST(a_ready_slide_takes_no_page_fault),
        FIXTURE_TEST(a_descriptor_stands_in_for_the_path),
        FIXTURE_TEST(what_is_no_file_is_refused),
        FIXTURE_TEST(libraries_work_in_confinement),
        FIXTURE_TEST(the_cache_drops_the_least_recent_mask),
        FIXTURE_TEST(a_file_mask_follows_its_file),
        FIXTURE_TEST(a_screenshot_is_the_screen_upright),
        FIXTURE_TEST(screenshots_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
