/* Children that are killed, hang, crash or lie. */
#include "fixture.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader/screenshot.h"
#include "loader/watch.h"

static const struct size tiny = {8, 8};
static const struct loader_limits patient = {.time = 120 * SECOND, .silence = 120 * SECOND};

static struct asset *ask(const char *act, uint64_t version)
{
    static struct slide_spec spec;
    strncpy(spec.text, act, sizeof(spec.text) - 1);
    struct viewport viewport = viewport_plain(tiny);
    return asset_slide(fix.loader, &spec, version, -1, &viewport);
}

/* A real child, stopped before it has finished. */
static struct asset *stop_real_child(pid_t *pid)
{
    write_picture("a.pgm", tiny, 1);
    for (;;) {
        struct asset *asset = load_file("a.pgm", 0, (struct size){1920, 1080});
        RUN_UNTIL(count_children(pid) == 1);
        siginfo_t info;
        kill(*pid, SIGSTOP);
        assert_int_equal(waitid(P_PID, *pid, &info, WSTOPPED | WEXITED | WNOWAIT), 0);
        if (info.si_code == CLD_STOPPED)
            return asset;
        asset_unref(asset);
        RUN_UNTIL(count_children(NULL) == 0);
    }
}

static void a_killed_child_costs_its_slide(void **state)
{
    (void)state;
    pid_t pid = 0;
    struct asset *asset = stop_real_child(&pid);
    kill(pid, SIGKILL);
    assert_failed(asset, "killed", false);
    asset = load_file("a.pgm", 0, tiny);
    assert_true(asset_wait(asset));
    asset_unref(asset);
}

static void a_stopped_child_times_out(void **state)
{
    (void)state;
    pid_t pid = 0;
    use_loader(REAL_LOADER, (struct loader_limits){.time = 120 * SECOND, .silence = SECOND});
    assert_failed(stop_real_child(&pid), "timed out", false);
}

static void dropping_a_slide_ends_its_child(void **state)
{
    (void)state;
    pid_t pid = 0;
    asset_unref(stop_real_child(&pid));
    RUN_UNTIL(count_children(NULL) == 0);
    assert_int_equal(fix.settled, 0);
}

static void a_spinning_child_times_out(void **state)
{
    (void)state;
    use_loader(IMPOSTOR, (struct loader_limits){.time = 500 * MSEC, .silence = 120 * SECOND});
    struct asset *asset = ask("spin", 0);
    assert_false(asset_wait(asset));
    assert_string_equal(asset_error(asset), "takes more than 0.5 s to read");
    asset_unref(asset);
}

static void hung_children_let_others_pass(void **state)
{
    (void)state;
    use_loader(IMPOSTOR, patient);
    struct asset *hung[4];
    for (size_t i = 0; i < COUNT_OF(hung); i++)
        hung[i] = ask("hang", i);
    struct asset *good = ask("", 0);
    /* Two at a time, until the loader has had the time to see that they are slow. */
    usec_t start = clock_now();
    RUN_UNTIL(count_children(NULL) >= 2 && clock_now() - start > 100 * MSEC);
    if (clock_now() - start < 500 * MSEC)
        assert_int_equal(count_children(NULL), 2);
    assert_true(asset_wait(good));
    assert_int_equal(count_children(NULL), COUNT_OF(hung));
    for (size_t i = 0; i < COUNT_OF(hung); i++) {
        assert_int_equal(asset_state(hung[i]), ASSET_LOADING);
        asset_unref(hung[i]);
    }
    asset_unref(good);
}

static void a_crowd_of_slides_queues(void **state)
{
    (void)state;
    use_loader(IMPOSTOR, patient);
    struct asset *assets[ASSET_READY_LIMIT + 3];
    int descriptors = count_descriptors(), ready = 0;
    for (size_t i = 0; i < COUNT_OF(assets); i++)
        assets[i] = ask("", i);
    assert_int_equal(count_descriptors(), descriptors);
    RUN_UNTIL(fix.settled == (int)COUNT_OF(assets));
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        ready += asset_state(assets[i]) == ASSET_READY;
        asset_unref(assets[i]);
    }
    assert_int_equal(ready, ASSET_READY_LIMIT);
}

static void on_shot(void *data, const char *base64, size_t length, const char *error)
{
    (void)length;
    assert_null(base64);
    assert_non_null(strstr(error, "malformed"));
    *(bool *)data = true;
}

static void on_listing(void *data, const struct listing *listing)
{
    assert_int_equal(listing->count, 0);
    assert_true(listing->unreachable);
    *(bool *)data = true;
}

static void results_are_checked(void **state)
{
    (void)state;
    use_loader(IMPOSTOR, patient);
    assert_failed(ask("crash", 0), "crashed", true);
    assert_failed(ask("old", 0), "another version", false);
    assert_failed(ask("short", 0), "malformed", false);
    assert_failed(ask("unsealed", 0), "malformed", false);
    assert_failed(ask("unchanged", 0), "malformed", false);
    assert_failed(ask("endless error", 0), "xxx", false);

    bool done = false;
    struct viewport viewport = viewport_plain(tiny);
    struct screenshot *shot =
        screenshot_start(fix.loader, &(struct blend){0}, &viewport, 0, on_shot, &done);
    RUN_UNTIL(done);
    screenshot_destroy(shot);
    for (enum order order = ORDER_NAME; order <= ORDER_SHUFFLE; order++) {
        done = false;
        struct watch *watch =
            watch_create(fix.loader, &(struct slide_source){NULL, fix.folder}, 1,
                         &(struct listing_rules){.order = order}, on_listing, &done);
        RUN_UNTIL(done);
        watch_destroy(watch);
    }
}

static void an_upgrade_does_not_swap_the_child(void **state)
{
    (void)state;
    static char buffer[65536];
    FILE *from = fopen(IMPOSTOR, "re"), *to = fopen("child", "we");
    assert_true(from && to);
    for (size_t size; (size = fread(buffer, 1, sizeof(buffer), from)) > 0;)
        fwrite(buffer, 1, size, to);
    fclose(from);
    fclose(to);
    assert_int_equal(chmod("child", 0700), 0);
    use_loader(in_folder("child"), patient);
    write_file("new", "not a program");
    assert_int_equal(rename("new", "child"), 0);
    struct asset *asset = ask("", 0);
    assert_true(asset_wait(asset));
    asset_unref(asset);

    use_loader(in_folder("child"), patient);
    assert_failed(ask("", 0), "cannot start", false);
    struct error error;
    assert_null(loader_create_with(fix.loop, in_folder("none"), patient, &error));
    assert_non_null(strstr(error.text, "none: No such file"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_killed_child_costs_its_slide),
        FIXTURE_TEST(a_stopped_child_times_out),
        FIXTURE_TEST(dropping_a_slide_ends_its_child),
        FIXTURE_TEST(a_spinning_child_times_out),
        FIXTURE_TEST(hung_children_let_others_pass),
        FIXTURE_TEST(a_crowd_of_slides_queues),
        FIXTURE_TEST(results_are_checked),
        FIXTURE_TEST(an_upgrade_does_not_swap_the_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
