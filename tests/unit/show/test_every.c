/* Slides with `every` or `enabled = no`, here as scenes. */
#include "rig.h"

#include <stdio.h>
#include <string.h>

#define WALL (1800000000 * SECOND)
#define SCENES                                                                    \
    "[scene P]\ntext = p\nevery = 3\nhold = 2s\n[scene Q]\ntext = q\nevery = 2\n" \
    "[scene D]\ntext = d\nenabled = no\n"
#define PLAYLIST(keys) SCENES "[playlist p]\nslide = D\nslide = P\n" keys "slide = /x\n"

/* Gives a command, and returns the slide that is up once it has been carried out. */
static char after(struct rig *rig, enum change_kind kind)
{
    rig_command(rig, kind);
    rig_run(rig, 1500 * MSEC);
    return rig_showing(rig);
}

static void assert_walk(struct rig *rig, enum change_kind kind, const char *expected)
{
    char seen[64] = "";
    for (size_t i = 0; expected[i]; i++)
        seen[i] = after(rig, kind);
    assert_string_equal(seen, expected);
}

static void assert_begins(const char *text, const char *start)
{
    char head[64];
    snprintf(head, sizeof(head), "%.*s", (int)strlen(start), text);
    assert_string_equal(head, start);
}

static void interludes_come_after_their_count_across_rounds(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST("slide = Q\n"), "abcd", WALL);
    rig_run(rig, 300 * SECOND);
    assert_begins(rig_slides(rig, SHOW_TRANSITION_START), "abQcPdQabPQcdQaP");
    rig_destroy(rig);
}

static void prev_retraces_next(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST("slide = Q\n"), "abcd", WALL);
    rig_run(rig, SECOND);
    assert_walk(rig, CHANGE_NEXT, "bQcPdQabPQc");
    assert_walk(rig, CHANGE_PREV, "QPbaQdPcQba");
    assert_walk(rig, CHANGE_PREV, "QPd");
    assert_walk(rig, CHANGE_NEXT, "PQab");
    rig_destroy(rig);
}

static void go_to(struct rig *rig, const char *slide)
{
    struct change *change = change_of(CHANGE_GOTO, NULL, NULL, NULL);
    change->slide = strdup(slide);
    assert_true(rig_enqueue(rig, change));
    rig_run(rig, 1500 * MSEC);
}

static void the_round_goes_on_after_goto_a_message_or_a_deletion(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST(""), "abcdefgh", WALL);
    rig_run(rig, SECOND);
    go_to(rig, "P");
    assert_int_equal(rig_showing(rig), 'P');
    assert_walk(rig, CHANGE_NEXT, "bcP");
    rig_enqueue(rig, change_of(CHANGE_SHOW, "/M", "forever", NULL));
    rig_run(rig, 1500 * MSEC);
    assert_int_equal(after(rig, CHANGE_CLEAR), 'P');
    rig_list(rig, 0, "abefgh");
    assert_walk(rig, CHANGE_NEXT, "e");
    go_to(rig, "g");
    assert_walk(rig, CHANGE_NEXT, "hPa");
    go_to(rig, "D");
    assert_int_equal(rig->failed_count, 1);
    rig_destroy(rig);
}

static void a_restart_keeps_the_count(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST(""), "abcde", WALL);
    rig_run(rig, SECOND);
    assert_walk(rig, CHANGE_NEXT, "bcPdeaP");
    struct player_position position = player_position(rig->player);
    struct rig *again = rig_create(PLAYLIST(""), NULL, WALL);
    player_restore(again->player, NULL, again->config->playlists, position.slide, position.round,
                   position.counted);
    rig_list(again, 0, "abcde");
    rig_run(again, SECOND);
    assert_int_equal(rig_showing(again), 'a');
    assert_walk(again, CHANGE_NEXT, "PbcdP");
    rig_destroy(again);
    rig_destroy(rig);
}

static void with_too_few_ordinary_slides_all_take_turns(void **state)
{
    (void)state;
    const char *cases[][2] = {{"", "PQPQPQ"}, {"a", "PQaPQa"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct rig *rig =
            rig_create(i % 2 ? PLAYLIST("slide = Q\nsync = yes\n") : PLAYLIST("slide = Q\n"),
                       cases[i / 2][0], WALL);
        rig_run(rig, 100 * SECOND);
        assert_non_null(strstr(rig_slides(rig, SHOW_TRANSITION_START), cases[i / 2][1]));
        rig_destroy(rig);
    }
}

static void an_interlude_that_fails_is_passed_over(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST(""), "abcd", WALL);
    rig->bad = "P";
    rig_run(rig, 100 * SECOND);
    assert_begins(rig_slides(rig, SHOW_TRANSITION_START), "abcdabcd");
    rig_destroy(rig);
}

/* From its first turn on, the interlude comes after exactly so many of the ordinary slides. */
static void assert_spacing(const char *slides, char interlude, int every)
{
    int since = 0, turns = 0;
    for (const char *at = strchr(slides, interlude) + 1; *at; at++) {
        assert_int_not_equal(*at, 'D');
        since += *at >= 'a';
        if (*at != interlude)
            continue;
        assert_int_equal(since, every);
        since = 0;
        turns++;
    }
    assert_true(turns > 20);
}

static void shuffle_keeps_the_spacing(void **state)
{
    (void)state;
    struct rig *rig = rig_create(PLAYLIST("slide = Q\norder = shuffle\n"), "abcde", WALL);
    rig_run(rig, 2000 * SECOND);
    assert_spacing(rig_slides(rig, SHOW_TRANSITION_START), 'P', 3);
    assert_spacing(rig_slides(rig, SHOW_TRANSITION_START), 'Q', 2);
    rig_destroy(rig);
}

static void signs_in_sync_agree_on_the_breaks(void **state)
{
    (void)state;
    const char *inis[] = {PLAYLIST("slide = Q\nsync = yes\ntransition = random\n"),
                          PLAYLIST("slide = Q\nsync = yes\norder = shuffle\n")};
    for (size_t i = 0; i < 16; i++) {
        struct rig *rigs[] = {rig_create(inis[i % 2], "abcde", WALL),
                              rig_create(inis[i % 2], "abcde", WALL + (usec_t)i * 7654321)};
        for (size_t k = 0; k < COUNT_OF(rigs); k++) {
            rig_run(rigs[k], WALL + 200 * SECOND - rigs[k]->at.wall);
            rigs[k]->record_count = 0;
            rig_run(rigs[k], 1500 * SECOND);
        }
        for (size_t k = 0; k < 100; k++) {
            const struct record *a = rig_record(rigs[0], SHOW_TRANSITION_START, k);
            const struct record *b = rig_record(rigs[1], SHOW_TRANSITION_START, k);
            assert_int_equal(a->slide, b->slide);
            assert_int_equal(a->wall, b->wall);
            assert_string_equal(a->transition, b->transition);
        }
        assert_spacing(rig_slides(rigs[1], SHOW_TRANSITION_START), 'P', 3);
        assert_spacing(rig_slides(rigs[1], SHOW_TRANSITION_START), 'Q', 2);
        rig_destroy(rigs[0]);
        rig_destroy(rigs[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interludes_come_after_their_count_across_rounds),
        cmocka_unit_test(prev_retraces_next),
        cmocka_unit_test(the_round_goes_on_after_goto_a_message_or_a_deletion),
        cmocka_unit_test(a_restart_keeps_the_count),
        cmocka_unit_test(with_too_few_ordinary_slides_all_take_turns),
        cmocka_unit_test(an_interlude_that_fails_is_passed_over),
        cmocka_unit_test(shuffle_keeps_the_spacing),
        cmocka_unit_test(signs_in_sync_agree_on_the_breaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
