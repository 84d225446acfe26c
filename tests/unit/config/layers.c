/* lumad-web.ini as a layer below the main ini file. */
#include "fixture.h"

#include <stdio.h>
#include <unistd.h>

#include "config/snapshot.h"
#include "config/web_ini.h"

static const struct config *load_both(const char *fixed, const char *web)
{
    write_file("etc/lumad-web.ini", web, strlen(web));
    return load(fixed);
}

static const struct config *load_both_clean(const char *fixed, const char *web)
{
    const struct config *config = load_both(fixed, web);
    assert_findings(&config->report, "");
    return config;
}

static void the_main_file_wins_key_by_key(void **state)
{
    (void)state;
    const struct config *config = load_both_clean(
        "[display]\nrotation = 90\n[playlist]\nslide = /a\nhold = 3s\nshuffle = yes\nexclude = x\n"
        "fit =\n",
        "[display]\nrotate = 180\nmargin = 7\n"
        "[playlist main]\nslide = /b\nhold = 9s\nfit = cover\norder = newest\nexclude = y\n");
    const struct playlist *playlist = &config->playlists[0];
    assert_int_equal(config->display_count, 1);
    assert_int_equal(config->displays[0].rotate, 90);
    assert_int_equal(config->displays[0].margin, 7);
    assert_int_equal(config->playlist_count, 1);
    assert_int_equal(playlist->source_count, 1);
    assert_string_equal(playlist->sources[0].path, "/a");
    assert_int_equal(playlist->look.hold, 3 * SECOND);
    assert_int_equal(playlist->look.fit, FIT_COVER);
    assert_int_equal(playlist->rules.order, ORDER_SHUFFLE);
    assert_int_equal(playlist->rules.exclude_count, 2);
}

static void it_adds_no_display(void **state)
{
    (void)state;
    const struct config *config =
        load_both("[display left]\n[display right]\nrotate = 0\n",
                  "[display]\nrotate = 90\n[display right]\nmargin = 5\n[display third]\n");
    assert_int_equal(config->display_count, 2);
    assert_int_equal(config->displays[0].rotate, 90);
    assert_int_equal(config->displays[0].margin, 0);
    assert_int_equal(config->displays[1].rotate, 0);
    assert_int_equal(config->displays[1].margin, 5);
    assert_int_equal(config->report.count, 1);
    assert_int_equal(config->report.errors, 0);
}

static void its_playlists_follow_the_default_one(void **state)
{
    (void)state;
    const struct config *config =
        load_both_clean("", "[playlist lunch]\nslide = " DEFAULT_FOLDER "/lunch [1]\nfit = blur\n"
                            "[playlist all]\nslide = " DEFAULT_FOLDER "\n"
                            "[playlist main]\nhold = 4s\nfit = cover\n");
    const struct playlist *usual = config->displays[0].playlist;
    const struct playlist *lunch = config_playlist(config, "lunch");
    assert_string_equal(usual->name, "main");
    assert_string_equal(usual->sources[0].path, DEFAULT_FOLDER);
    assert_int_equal(usual->rules.exclude_count, 1);
    assert_string_equal(usual->rules.excludes[0], DEFAULT_FOLDER "/lunch \\[1]");
    assert_int_equal(lunch->source_count, 1);
    assert_int_equal(lunch->rules.exclude_count, 0);
    assert_int_equal(lunch->look.hold, 4 * SECOND);
    assert_int_equal(lunch->look.fit, FIT_BLUR);
}

static void a_fixed_schedule_comes_last_and_keeps_its_name(void **state)
{
    (void)state;
    const struct config *config =
        load_both("[schedule night]\npower = off\nfrom = 23:00\n",
                  "[schedule Night]\npower = off\nfrom = 20:00\n[schedule noon]\npower = off\n");
    assert_int_equal(config->schedule_count, 2);
    assert_string_equal(config->schedules[0].name, "noon");
    assert_int_equal(config->schedules[1].calendar.from, 23 * 3600);
    assert_int_equal(config->report.errors, 0);
    assert_int_equal(config->report.count, 1);
}

static void it_cannot_choose_what_the_daemon_opens(void **state)
{
    (void)state;
    const char *other = "[playlist other]\nslide = /x\n";
    write_file("etc/other.ini", other, strlen(other));
    const struct config *config =
        load_both("", "[daemon]\nplay-log = /x\ninclude = other.ini\n[input]\ntap = next\n"
                      "[display]\ndevice = /x\nresolution = 720p\nrotation = 90\n");
    assert_int_equal(config->report.errors, 4);
    assert_null(config->daemon.play_log);
    assert_null(config->displays[0].spec.device);
    assert_null(config_playlist(config, "other"));
    assert_int_equal(config->displays[0].rotate, 90);
    unlink("etc/other.ini");
}

static void an_include_does_not_make_it_fixed(void **state)
{
    (void)state;
    const struct config *config =
        load_both_clean("[daemon]\ninclude = *.ini\n[playlist]\nhold = 2s\n",
                        "[playlist]\nhold = 5s\nfit = blur\n");
    assert_int_equal(config->playlists[0].look.hold, 2 * SECOND);
    assert_int_equal(config->playlists[0].look.fit, FIT_BLUR);
}

static void a_trial_takes_the_place_of_the_file(void **state)
{
    (void)state;
    struct config_source source = {.file = "etc/a.ini"};
    const struct config *config = load_both_clean("[playlist]\nhold = 2s\n", "[display]\nmargin=1");
    struct config *trial = config_try_web_ini(config, &source, "[playlist]\nfit = blur\nhlod = 1");
    assert_int_equal(trial->displays[0].margin, 0);
    assert_int_equal(trial->playlists[0].look.hold, 2 * SECOND);
    assert_int_equal(trial->playlists[0].look.fit, FIT_BLUR);
    assert_non_null(strstr(report_first_error(&trial->report), "lumad-web.ini:3: hlod"));
    config_destroy(trial);
    assert_int_equal(config->displays[0].margin, 1);
}

static void a_snapshot_has_it(void **state)
{
    (void)state;
    load_both_clean("", "[display]\nmargin = 4\n");
    FILE *snapshot = tmpfile();
    assert_true(config_write_snapshot("etc/a.ini", false, snapshot));
    unlink("etc/lumad-web.ini");
    rewind(snapshot);
    struct config *config =
        config_load_snapshot(&(struct config_source){.file = "etc/a.ini"}, snapshot);
    assert_int_equal(config->displays[0].margin, 4);
    config_destroy(config);
    fclose(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_main_file_wins_key_by_key),
        cmocka_unit_test(it_adds_no_display),
        cmocka_unit_test(its_playlists_follow_the_default_one),
        cmocka_unit_test(a_fixed_schedule_comes_last_and_keeps_its_name),
        cmocka_unit_test(it_cannot_choose_what_the_daemon_opens),
        cmocka_unit_test(an_include_does_not_make_it_fixed),
        cmocka_unit_test(a_trial_takes_the_place_of_the_file),
        cmocka_unit_test(a_snapshot_has_it),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}
