/* What the built-in fallback says. */
#include "rig.h"

#include <string.h>

#include "fallback.h"
#include "state.h"

#define INI "[playlist]\nslide = /photos/**/*.jpg\nhold = 1s\ntransition = cut\n"

static const struct host_label host = {"lobby (192.0.2.7)"};

/* A rig with these slides, whose player knows the host's name. */
static struct rig *start(const char *slides)
{
    struct rig *rig = rig_create(INI, slides, 0);
    player_set_host(rig->player, &host);
    return rig;
}

/* Runs the show for a while, and asserts that the fallback is up with this text. */
static void expect_words(struct rig *rig, const char *words)
{
    rig_run(rig, 10 * SECOND);
    assert_int_equal(player_step(rig->player, STEP_CURRENT)->role, ROLE_FALLBACK);
    assert_string_equal(player_step(rig->player, STEP_CURRENT)->slide.text, words);
}

static void a_new_sign_says_where_slides_go(void **state)
{
    (void)state;
    struct rig *rig = start("");
    expect_words(rig, "Slides go in\n/photos\non lobby (192.0.2.7)");
    player_set_host(rig->player, &(struct host_label){"lobby (192.0.2.8)"});
    expect_words(rig, "Slides go in\n/photos\non lobby (192.0.2.8)");

    const struct source_problem problem = {"Permission denied"};
    player_set_listing(rig->player, rig->config->playlists,
                       &(struct listing){.names = "", .unreachable = 1, .problems = &problem});
    expect_words(rig, "Cannot read\n/photos\nPermission denied\nThis is lobby (192.0.2.8)");
    rig_destroy(rig);
}

static void files_that_fail_are_counted(void **state)
{
    (void)state;
    struct rig *rig = start("");
    rig_run(rig, SECOND);
    rig->bad = "abc";
    rig_list(rig, 0, "a");
    expect_words(rig, "1 file cannot be shown\nnot a picture");
    rig_list(rig, 0, "abc");
    expect_words(rig, "3 files cannot be shown\nnot a picture");
    rig_list(rig, 0, "");
    expect_words(rig, "Slides go in\n/photos\non lobby (192.0.2.7)");
    rig_destroy(rig);
}

static void the_most_frequent_causes_are_named(void **state)
{
    (void)state;
    const char *const causes[] = {
        "rare", "b", "a", "a", "b", "a", "links to /home/x", "a", "b", "links to /home/x"};
    struct rig *rig = start("0123456789");
    struct deck *deck = &rig->player->decks[0];
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        faults_add(&deck->faults, &deck->listing.entries[i], causes[i], true, 0);
    char text[TEXT_LIMIT];
    fallback_words(text, deck, 0, false, &host);
    assert_string_equal(text, "10 files cannot be shown\n4 \u00d7 a\n3 \u00d7 b\n"
                              "2 \u00d7 links to /home/x\n1 for other reasons");
    fallback_words(text, deck, 0, true, &host);
    assert_string_equal(text, "10 files cannot be shown\n4 \u00d7 a\n3 \u00d7 b\n"
                              "1 \u00d7 rare\n2 for other reasons");
    rig_destroy(rig);
}

static void many_bad_files_do_not_keep_the_screen_black(void **state)
{
    (void)state;
    struct rig *rig = start("abcdefghijz");
    rig->bad = "abcdefghij";
    rig->load_time = 2 * SECOND;
    expect_words(rig, "3 of 11 files cannot be shown\nnot a picture");
    rig_run(rig, 20 * SECOND);
    assert_int_equal(rig_showing(rig), 'z');
    rig_destroy(rig);
}

static void a_sign_that_has_played_names_no_path(void **state)
{
    (void)state;
    struct rig *rig = start("a");
    rig_run(rig, SECOND);
    rig_list(rig, 0, "");
    expect_words(rig, "Nothing to show right now");
    rig_reload(rig, INI, "");
    expect_words(rig, "Nothing to show right now");
    rig_destroy(rig);

    rig = start(NULL);
    player_restore(rig->player, NULL, rig->config->playlists, "/a", 0, 0);
    rig_list(rig, 0, "!");
    expect_words(rig, "Nothing to show right now");
    rig_destroy(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_sign_says_where_slides_go),
        cmocka_unit_test(files_that_fail_are_counted),
        cmocka_unit_test(the_most_frequent_causes_are_named),
        cmocka_unit_test(many_bad_files_do_not_keep_the_screen_black),
        cmocka_unit_test(a_sign_that_has_played_names_no_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
