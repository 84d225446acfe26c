#include "unit.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "display/display.h"

struct rig {
    sd_event *loop;
    struct display *display;
    struct output *outputs[2];
    int added, removed, shown;
    usec_t time;
    char folder[32], path[48];
};

static void on_added(void *data, struct output *output)
{
    struct rig *rig = data;
    assert_null(rig->outputs[output->section]);
    rig->outputs[output->section] = output;
    rig->added++;
}

static void on_removed(void *data, struct output *output)
{
    struct rig *rig = data;
    assert_ptr_equal(rig->outputs[output->section], output);
    rig->outputs[output->section] = NULL;
    rig->removed++;
}

static void on_shown(void *data, struct output *output, usec_t time)
{
    struct rig *rig = data;
    assert_non_null(output_buffer(output));
    assert_true(time <= clock_now());
    rig->time = time;
    rig->shown++;
}

static int set_up(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof(*rig));
    snprintf(rig->folder, sizeof(rig->folder), "/tmp/lumad-XXXXXX");
    assert_non_null(mkdtemp(rig->folder));
    snprintf(rig->path, sizeof(rig->path), "%s/frames", rig->folder);
    return sd_event_new(&rig->loop) < 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    int removed = rig->removed;
    display_destroy(rig->display);
    assert_int_equal(rig->removed, removed);
    sd_event_unref(rig->loop);
    unlink(rig->path);
    rmdir(rig->folder);
    free(rig);
    return 0;
}

static void create(struct rig *rig, const struct display_spec *specs, size_t count)
{
    static const struct display_listener listener = {on_added, on_removed, on_shown};
    rig->display = display_create(rig->loop, specs, count, &listener, rig);
    assert_non_null(rig->display);
    assert_int_equal(rig->added, 0);
}

static void await(struct rig *rig, const int *counter, int value)
{
    while (*counter < value)
        assert_true(sd_event_run(rig->loop, 60 * SECOND) > 0);
}

static void drain(struct rig *rig)
{
    while (sd_event_run(rig->loop, 0) > 0)
        continue;
}

static struct display_spec spec_of(int width, int height, double hz, char *device)
{
    return (struct display_spec){
        .backend = BACKEND_HEADLESS, .device = device, .mode = {MODE_EXACT, {width, height}, hz}};
}

static const uint8_t *present(struct output *output, uint32_t color)
{
    const struct surface *buffer = output_buffer(output);
    frame_fill(&(struct frame){(uint32_t *)buffer->bytes, buffer->size, buffer->pitch / 4}, color);
    output_present(output, &(struct damage){1, {{0, 0, buffer->size.width, buffer->size.height}}});
    assert_null(output_buffer(output));
    return buffer->bytes;
}

static void sections_get_their_own_outputs(void **state)
{
    struct rig *rig = *state;
    struct display_spec specs[] = {{.backend = BACKEND_HEADLESS}, spec_of(33, 7, 0, NULL)};
    specs[1].connector = "left";
    create(rig, specs, 2);
    await(rig, &rig->added, 2);
    assert_string_equal(rig->outputs[0]->backend, "headless");
    assert_string_equal(rig->outputs[0]->connector, "HEADLESS-1");
    assert_int_equal(rig->outputs[0]->size.height, 1080);
    assert_string_equal(rig->outputs[1]->connector, "left");
    assert_int_equal(output_buffer(rig->outputs[1])->size.width, 33);
    assert_true(rig->outputs[1]->refresh_hz == 60);
}

static void frames_alternate_on_a_grid_that_does_not_drift(void **state)
{
    struct rig *rig = *state;
    const double hz = 7001, period = 1e6 / hz;
    struct display_spec spec = spec_of(8, 8, hz, NULL);
    create(rig, &spec, 1);
    await(rig, &rig->added, 1);
    struct output *output = rig->outputs[0];

    const uint8_t *buffers[2] = {0};
    usec_t first = 0, last = 0;
    for (int i = 0; i < 300; i++) {
        usec_t earliest = output_next_refresh(output, clock_now());
        const uint8_t *bytes = present(output, 0);
        usec_t latest = output_next_refresh(output, clock_now());
        assert_ptr_not_equal(bytes, buffers[(i + 1) % 2]);
        assert_true(i < 2 || bytes == buffers[i % 2]);
        buffers[i % 2] = bytes;
        await(rig, &rig->shown, i + 1);
        assert_in_range(rig->time, earliest, latest);
        assert_true(rig->time - last >= (usec_t)period);
        first = i ? first : rig->time;
        last = rig->time;
        assert_true(fabs(remainder((double)(last - first), period)) <= 1);
    }

    usec_t next_year = last + SECOND * 3600 * 24 * 365;
    usec_t refresh = output_next_refresh(output, next_year);
    assert_in_range(refresh, next_year + 1, next_year + (usec_t)period + 1);
    assert_true(fabs(remainder((double)(refresh - first), period)) <= 1.1);
    assert_int_equal(sd_event_run(rig->loop, 20 * MSEC), 0);
}

static void power_and_lending_remove_outputs_from_the_loop(void **state)
{
    struct rig *rig = *state;
    struct display_spec specs[] = {spec_of(8, 8, 1, NULL), spec_of(8, 8, 1, NULL)};
    create(rig, specs, 2);
    await(rig, &rig->added, 2);

    present(rig->outputs[1], 0);
    display_set_power(rig->display, 1, false);
    assert_int_equal(rig->removed, 0);
    drain(rig);
    assert_non_null(rig->outputs[0]);
    assert_null(rig->outputs[1]);

    display_set_lent(rig->display, true);
    assert_int_equal(rig->removed, 1);
    drain(rig);
    assert_null(rig->outputs[0]);
    display_set_lent(rig->display, false);
    drain(rig);
    assert_non_null(rig->outputs[0]);
    assert_null(rig->outputs[1]);

    display_set_power(rig->display, 1, true);
    drain(rig);
    assert_non_null(rig->outputs[1]);
}

static void a_file_holds_each_frame_with_its_time(void **state)
{
    struct rig *rig = *state;
    struct display_spec spec = spec_of(2, 1, 1000, rig->path);
    create(rig, &spec, 1);
    await(rig, &rig->added, 1);

    char wanted[200], found[200] = "";
    int length = 0;
    for (int i = 1; i <= 2; i++) {
        present(rig->outputs[0], i == 1 ? 0xff616263 : 0xff78797a);
        await(rig, &rig->shown, i);
        length += snprintf(wanted + length, 100, "P6\n# time_us=%lld\n2 1\n255\n%s",
                           (long long)rig->time, i == 1 ? "abcabc" : "xyzxyz");
    }
    int fd = open(rig->path, O_RDONLY);
    assert_int_equal(read(fd, found, sizeof(found) - 1), length);
    assert_string_equal(found, wanted);
    close(fd);
}

static void a_fifo_is_a_screen_while_it_has_a_reader(void **state)
{
    struct rig *rig = *state;
    assert_int_equal(mkfifo(rig->path, 0600), 0);
    struct display_spec spec = spec_of(1000, 1000, 1000, rig->path);
    create(rig, &spec, 1);
    drain(rig);
    assert_int_equal(rig->added, 0);

    int fd = open(rig->path, O_RDONLY | O_NONBLOCK);
    await(rig, &rig->added, 1);
    present(rig->outputs[0], 0);
    assert_int_equal(sd_event_run(rig->loop, 20 * MSEC), 0);

    char bytes[1 << 16];
    for (ssize_t total = 0; total < 3000000; drain(rig)) {
        ssize_t count = read(fd, bytes, sizeof(bytes));
        assert_true(count > 0);
        total += count;
    }
    await(rig, &rig->shown, 1);

    close(fd);
    present(rig->outputs[0], 0);
    await(rig, &rig->removed, 1);
    assert_int_equal(rig->shown, 1);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(sections_get_their_own_outputs),
        TEST(frames_alternate_on_a_grid_that_does_not_drift),
        TEST(power_and_lending_remove_outputs_from_the_loop),
        TEST(a_file_holds_each_frame_with_its_time),
        TEST(a_fifo_is_a_screen_while_it_has_a_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
