/*
 * The states of a call, with a real socket, dispatcher and two headless signs. The test makes the
 * update passes itself, so nothing plays until it says so.
 */
#include "unit.h"

#include <string.h>
#include <unistd.h>

#include "command/call.h"
#include "command/dispatcher.h"
#include "command/handlers.h"
#include "command/presses.h"
#include "control/peer.h"

#define OK "{\"ok\":true}\n"

static const char ini[] = "[daemon]\nstate-file = none\n"
                          "[scene idle]\nbackground = red\n"
                          "[playlist main]\nslide = idle\nhold = forever\ntransition = cut\n"
                          "[display left]\nbackend = headless\nmode = 64x36\n"
                          "[display right]\nbackend = headless\nmode = 64x36\n";

static struct site site;
static struct sign_context context;
static struct sign_set signs;
static struct health health;
static struct dispatcher dispatcher;
static int reloads;

static void ignore(void *data)
{
    (void)data;
}

static void on_event(void *data, json_t *event)
{
    (void)data;
    json_decref(event);
}

static void on_change_done(void *data, const struct change *change, const char *error)
{
    (void)data;
    dispatcher_change_done(&dispatcher, change, error);
}

static void on_removing(void *data, struct sign *sign)
{
    (void)data;
    dispatcher_remove_sign(sign);
}

static void on_reload(void *data)
{
    (void)data;
    reloads++;
}

/* Makes one update pass, and gives the loop a moment. */
static void update(void)
{
    sign_set_update(&signs, moment_now());
    dispatcher_update(&dispatcher, moment_now());
    sd_event_run(site.loop, 5 * MSEC);
}

#define UPDATE_UNTIL(condition)                                          \
    for (usec_t end = clock_now() + 60 * SECOND; !(condition); update()) \
    assert_true(clock_now() < end)

static struct config *load_config(void)
{
    char path[64];
    snprintf(path, sizeof(path), "%s/lumad.ini", site.folder);
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs(ini, file);
    fclose(file);
    struct config *config = config_load(&(struct config_source){.file = path});
    unlink(path);
    report_log(&config->report);
    assert_int_equal(config->report.errors, 0);
    return config;
}

static int set_up(void **state)
{
    (void)state;
    static const struct sign_listener listener = {ignore,      on_event, on_change_done,
                                                  on_removing, ignore,   ignore};
    static const struct state_file_listener no_state = {.wake = ignore};
    struct error error;
    reloads = 0;
    health = (struct health){.signs = &signs};
    static struct presses presses = {.dispatcher = &dispatcher};
    dispatcher = (struct dispatcher){
        .signs = &signs, .health = &health, .presses = &presses, .reload = on_reload};
    site_open(&site, &dispatcher_listener, &dispatcher);
    context = (struct sign_context){
        .listener = &listener,
        .loop = site.loop,
        .sources.loader = loader_create_with(site.loop, REAL_LOADER, LOADER_LIMITS, &error),
        .sources.media = media_create(site.loop, NULL, NULL),
        .state_file = state_file_create(site.loop, &no_state, NULL),
        .play_log = play_log_create(site.loop, ignore, NULL),
    };
    assert_non_null(context.sources.loader);
    assert_true(sign_set_init(&signs, &context));
    assert_true(sign_set_apply(&signs, sign_set_prepare(&signs, load_config())));
    UPDATE_UNTIL(sign_state(signs.at[0]) == SIGN_SHOWING &&
                 sign_state(signs.at[1]) == SIGN_SHOWING);
    peer_connect(&site);
    peer_connect(&site);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    server_destroy(site.server);
    site.server = NULL;
    health_finish(&health);
    sign_set_finish(&signs);
    dispatcher_finish(&dispatcher);
    state_file_destroy(context.state_file);
    play_log_destroy(context.play_log);
    media_destroy(context.sources.media);
    loader_destroy(context.sources.loader);
    site_close(&site);
    return 0;
}

/* Sends a line, and returns what comes back without an update pass. */
static const char *ask(size_t peer, const char *line)
{
    peer_send(&site, peer, line);
    peer_send(&site, peer, "\n");
    return peer_read(&site, peer);
}

#define assert_has(text, part) assert_non_null(strstr(text, part))

/* There is one call, and it is in that state. */
static void assert_call_is(enum call_state state)
{
    assert_true(dispatcher.calls && !dispatcher.calls->next && dispatcher.calls->state == state);
}

static void every_entry_of_the_table_is_whole(void **state)
{
    (void)state;
    const struct command *command;
    for (size_t i = 0; (command = command_at(i)); i++) {
        const struct handler *handler = command_handler(command);
        assert_int_equal(command->id, i);
        assert_non_null(handler->run);
        assert_true(!handler->read || command->most > 0);
        assert_int_equal(handler->run == run_change, (command->takes & TAKES_CHANGE) != 0);
        /* A cue runs with no client, as a binding does. */
        assert_true(!(command->takes & TAKES_AT) || command->permits & PERMIT_BINDING);
    }
}

static void a_query_or_a_faulty_request_ends_at_once(void **state)
{
    (void)state;
    assert_has(ask(0, "health"), "\"health\":\"ok\"");
    assert_has(ask(0, "dance"), "unknown command");
    assert_has(ask(0, "next --display middle"), "there is no [display middle]");
    assert_has(ask(0, "power dim --at 12:00"), "power: ");
    assert_has(ask(0, "reveal"), "not covered");
    assert_null(dispatcher.calls);
}

static void a_change_is_answered_before_it_plays(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "show idle"), OK);
    assert_call_is(CALL_PLAYING);
    UPDATE_UNTIL(!dispatcher.calls);
    assert_string_equal(peer_read(&site, 0), "");
}

static void wait_is_answered_when_every_sign_has_ended_the_change(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "show idle --wait"), "");
    player_withdraw(signs.at[0]->player, dispatcher.calls->operands.change, "left has failed");
    assert_call_is(CALL_PLAYING);
    assert_string_equal(peer_read(&site, 0), "");
    UPDATE_UNTIL(!dispatcher.calls);
    assert_string_equal(peer_read(&site, 0), "{\"ok\":false,\"error\":\"left has failed\"}\n");
}

static void a_change_outlives_its_client(void **state)
{
    (void)state;
    ask(0, "show idle --hold forever --wait");
    peer_hang_up(&site, 0);
    assert_call_is(CALL_PLAYING);
    UPDATE_UNTIL(!dispatcher.calls);
    assert_non_null(player_lasting_message(signs.at[1]->player));
}

static void a_cue_is_deferred_and_then_plays(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "show idle --after 1ms --wait"), "");
    assert_call_is(CALL_DEFERRED);
    UPDATE_UNTIL(dispatcher.calls->state != CALL_DEFERRED);
    assert_call_is(CALL_PLAYING);
    UPDATE_UNTIL(!dispatcher.calls);
    assert_string_equal(peer_read(&site, 0), "{\"ok\":true,\"id\":1}\n");
}

static void a_cancelled_cue_tells_the_client_that_waits(void **state)
{
    (void)state;
    ask(0, "next --after 1h --wait --display right");
    assert_string_equal(ask(1, "cancel 1"), OK);
    assert_has(peer_read(&site, 0), "the cue was cancelled");
    assert_null(dispatcher.calls);
    assert_has(ask(1, "cancel 1"), "there is no cue 1");
}

static void verify_withdraws_a_cue_whose_file_is_missing(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "show /dev/null/a.png --after 1h --verify"), "");
    assert_call_is(CALL_DEFERRED);
    UPDATE_UNTIL(!dispatcher.calls);
    assert_has(peer_read(&site, 0), "\"error\":\"/dev/null/a.png: ");
    assert_int_equal(dispatcher.shared_cues.count, 0);
}

static void an_alert_waits_for_the_screens_after_it_has_played(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "show idle --alert"), "");
    assert_call_is(CALL_PLAYING);
    for (usec_t end = clock_now() + 60 * SECOND; dispatcher.calls->state == CALL_PLAYING;) {
        assert_true(clock_now() < end);
        sd_event_run(site.loop, 5 * MSEC);
        sign_set_update(&signs, moment_now());
    }
    assert_call_is(CALL_WAKING);
    assert_string_equal(peer_read(&site, 0), "");
    UPDATE_UNTIL(!dispatcher.calls);
    assert_string_equal(peer_read(&site, 0), OK);
    assert_has(ask(0, "next"), ALERT_REFUSAL);
}

static void the_end_of_a_reload_answers_all_who_asked(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "reload"), "");
    assert_call_is(CALL_RELOADING);
    ask(1, "reload");
    assert_int_equal(reloads, 2);
    dispatcher_reloaded(&dispatcher, "refused");
    assert_has(peer_read(&site, 0), "refused");
    assert_has(peer_read(&site, 1), "refused");
    assert_null(dispatcher.calls);
}

static void a_screenshot_goes_with_its_client(void **state)
{
    (void)state;
    /* The loop stops as soon as the call exists, so the child cannot have been heard yet. */
    assert_int_equal(write(site.peers[0], "screenshot\n", 11), 11);
    for (int rounds = 0; !dispatcher.calls && rounds < 1000; rounds++)
        sd_event_run(site.loop, 5 * MSEC);
    assert_call_is(CALL_ENCODING);
    dispatcher_listener.gone(&dispatcher, dispatcher.calls->client);
    assert_null(dispatcher.calls);
}

static void a_lease_ends_with_its_connection(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "release --lease"), OK);
    assert_has(ask(1, "release"), "lent to another program already");
    assert_true(signs.context.lent);
    peer_hang_up(&site, 0);
    assert_false(signs.context.lent);
}

static void restrict_holds_for_one_connection(void **state)
{
    (void)state;
    assert_string_equal(ask(0, "restrict"), OK);
    assert_has(ask(0, "acquire"), "may not use acquire");
    assert_has(ask(0, "show /dev/null/a.png"), "restricted");
    assert_string_equal(ask(0, "show idle"), OK);
    assert_string_equal(ask(1, "acquire"), OK);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_of_the_table_is_whole),
        TEST(a_query_or_a_faulty_request_ends_at_once),
        TEST(a_change_is_answered_before_it_plays),
        TEST(wait_is_answered_when_every_sign_has_ended_the_change),
        TEST(a_change_outlives_its_client),
        TEST(a_cue_is_deferred_and_then_plays),
        TEST(a_cancelled_cue_tells_the_client_that_waits),
        TEST(verify_withdraws_a_cue_whose_file_is_missing),
        TEST(an_alert_waits_for_the_screens_after_it_has_played),
        TEST(the_end_of_a_reload_answers_all_who_asked),
        TEST(a_screenshot_goes_with_its_client),
        TEST(a_lease_ends_with_its_connection),
        TEST(restrict_holds_for_one_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
