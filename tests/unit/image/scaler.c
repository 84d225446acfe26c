#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/frame.h"
#include "scaler.h"

static int random_below(int limit)
{
    static uint64_t count;
    return (int)(hash_mix(11, count++) % (uint64_t)limit);
}

struct run {
    struct size in;
    struct frame out;
    int pulled, pushed;
    uint32_t (*pixel)(struct size size, int x, int y);
};

static bool pull(void *data, uint32_t *row, struct error *error)
{
    (void)error;
    struct run *run = data;
    for (int x = 0; x < run->in.width; x++)
        row[x] = run->pixel(run->in, x, run->pulled);
    run->pulled++;
    return true;
}

static void push(void *data, uint32_t *row, int y)
{
    struct run *run = data;
    assert_int_equal(y, run->pushed++);
    memcpy(frame_row(&run->out, y), row, run->out.size.width * sizeof(*row));
}

static struct frame scale(uint32_t (*pixel)(struct size, int, int), struct size in, struct span x,
                          struct span y, struct size out)
{
    struct run run = {.in = in, .pixel = pixel};
    struct error error;
    assert_true(frame_alloc(&run.out, out));
    assert_true(scaler_run(&(struct scaler_job){in, out, x, y, &run, pull, push}, &error));
    assert_int_equal(run.pulled, in.height);
    assert_int_equal(run.pushed, out.height);
    return run.out;
}

static uint32_t flat(struct size size, int x, int y)
{
    (void)size, (void)x, (void)y;
    return 0xff01fe80;
}

static struct span random_span(int side)
{
    double length = side * (1 + random_below(100)) / 100.0;
    return (struct span){(side - length) * random_below(101) / 100, length};
}

static void flat_stays_flat_at_any_size(void **state)
{
    (void)state;
    for (int round = 0; round < 400; round++) {
        struct size in = {1 + random_below(round % 3 ? 9 : 700),
                          1 + random_below(round % 2 ? 9 : 700)};
        struct size out = {1 + random_below(round % 5 ? 40 : 2),
                           1 + random_below(round % 7 ? 40 : 2)};
        struct frame frame = scale(flat, in, random_span(in.width), random_span(in.height), out);
        for (int i = 0; i < out.width * out.height; i++)
            assert_int_equal(frame.pixels[i], 0xff01fe80);
        frame_free(&frame);
    }
}

static uint32_t ramps(struct size size, int x, int y)
{
    return (uint32_t)(lround((x + 0.5) * 255 / size.width) | lround((y + 0.5) * 255 / size.height)
                                                                 << 8);
}

static void window_lands_where_it_should(void **state)
{
    (void)state;
    for (int side = 50; side < 2500; side = side * 3 / 2) {
        struct span x = {side * 0.2, side * 0.5}, y = {side * 0.1, side * 0.8};
        struct frame frame = scale(ramps, (struct size){side, side}, x, y, (struct size){30, 30});
        for (int i = 0; i < 30; i++) {
            uint32_t pixel = frame_row(&frame, i)[i];
            assert_true(fabs((pixel & 255) - 255 * (0.2 + 0.5 * (i + 0.5) / 30)) < 1.1);
            assert_true(fabs((pixel >> 8) - 255 * (0.1 + 0.8 * (i + 0.5) / 30)) < 1.1);
        }
        frame_free(&frame);
    }
}

/* One white line in three: upright in one channel and level in another. */
static uint32_t lines(struct size size, int x, int y)
{
    (void)size;
    return (x % 3 ? 0 : 0xff) | (y % 3 ? 0 : 0xff00);
}

static void thin_lines_become_an_even_grey(void **state)
{
    (void)state;
    for (int side = 71; side < 1500; side += side / 9) {
        struct span all = {0, side};
        struct frame frame =
            scale(lines, (struct size){side, side}, all, all, (struct size){24, 24});
        for (int i = 3; i < 21; i++) {
            assert_in_range(frame_row(&frame, i)[i] & 255, 85 - 8, 85 + 8);
            assert_in_range(frame_row(&frame, i)[i] >> 8, 85 - 8, 85 + 8);
        }
        frame_free(&frame);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_stays_flat_at_any_size),
        cmocka_unit_test(window_lands_where_it_should),
        cmocka_unit_test(thin_lines_become_an_even_grey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
