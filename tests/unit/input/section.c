/* [input], with the real names of triggers and any command. */
#include "../config/fixture.h"

#include "input/trigger.h"

static bool accept_command(const struct config *config, const struct input_binding *binding,
                           struct report *warnings, struct error *error)
{
    (void)config, (void)warnings;
    return strcmp(binding->words[0], "bad") != 0 || error_set(error, "refused");
}

static const struct config *load_input(const char *text)
{
    static const struct input_checker checker = {trigger_find, accept_command};
    return load_source((struct config_source){.checker = &checker}, text);
}

static int find(const char *name)
{
    return trigger_find(name, &(struct nearest){.typed = name});
}

static void every_trigger_has_a_name_of_its_own(void **state)
{
    (void)state;
    for (int trigger = 1; trigger < TRIGGER_END; trigger++)
        assert_int_equal(find(trigger_name(trigger)), trigger);
    assert_int_equal(find("key-pagedown"), KEY_PAGEDOWN);
    assert_int_equal(find("KEY_1"), KEY_1);
    assert_int_equal(find("key-channelup"), KEY_CHANNELUP);
    assert_int_equal(find("Button-Left"), BTN_LEFT);
    assert_int_equal(find("key-code-84"), 84);
    assert_int_equal(find("swipe-down"), TRIGGER_SWIPE_DOWN);
    assert_int_equal(find("key-"), 0);
}

static void commands_split_as_people_write_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"next  --hold\t5s", "next|--hold|5s|"},
        {"show \"two for one.png\" --now", "show|two for one.png|--now|"},
        {"text 'say \"hi\"' \"\"", "text|say \"hi\"||"},
        {"text We're shut, 'til ten", "text|We're|shut,|'til|ten|"},
        {"text \"Go on\", she said", "text|\"Go on\",|she|said|"},
        {"next --caption=\"a ; b\" ; why", "next|--caption=a ; b|"},
        {"text 12\" pizza", "text|12\"|pizza|"},
        {"\"next --now\"", "next|--now|"},
        {"a b c", "a|b|c|"},
        {"None", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[128], joined[128] = "";
        snprintf(text, sizeof(text), "[input]\ntap = %s\n", cases[i][0]);
        const struct config *config = load_input(text);
        assert_findings(&config->report, "");
        const struct input_binding *binding = input_binding(&config->input, TRIGGER_TAP);
        for (size_t k = 0, at = 0; k < binding->word_count; k++)
            at += snprintf(joined + at, sizeof(joined) - at, "%s|", binding->words[k]);
        assert_string_equal(joined, cases[i][1]);
    }
}

static void a_faulty_line_costs_only_itself(void **state)
{
    (void)state;
    const struct config *config = load_input("[input]\nkey-a = first\nkey-a = bad\nkey-b = one\n"
                                             "KEY_B = two\nkey-c =\ngrab = maybe\nkey-d\n");
    assert_findings(&config->report, "E 3: key-a: refused\nW 5: KEY_B: replaces the earlier 'one'\n"
                                     "E 7: grab:\nE 8: key-d:\n");
    assert_int_equal(config->input.binding_count, 2);
    assert_string_equal(input_binding(&config->input, KEY_A)->command, "first");
    assert_string_equal(input_binding(&config->input, KEY_B)->command, "two");
    assert_true(config->input.grab);
}

static void devices_are_opened_only_for_bindings_on_a_real_screen(void **state)
{
    (void)state;
    assert_null(load_input("[input]\nidle = 5s\nseat = seat0\n")->input.seat);
    assert_string_equal(load_input("[input]\ntap = next\n")->input.seat, "seat0");
    assert_null(load_input("[display]\nbackend = headless\n[input]\ntap = next\n")->input.seat);
    assert_string_equal(
        load_input("[display]\nbackend = headless\n[input]\ntap = next\nseat = s\n")->input.seat,
        "s");
    const struct config *config = load_input("[display a]\nbackend = headless\n[display b]\n"
                                             "[input]\ntap = next\ndisplay = B\n");
    assert_int_equal(config->input.display, 1);
    assert_string_equal(config->input.seat, "seat0");
}

static void idle_is_a_minute_unless_it_is_set(void **state)
{
    (void)state;
    assert_int_equal(load_input("")->input.idle, 60 * SECOND);
    assert_int_equal(load_input("[input]\nidle = 2m\n")->input.idle, 120 * SECOND);
    assert_int_equal(load_input("[input]\nidle = forever\n")->input.idle, FOREVER);
    assert_int_equal(load_input("[input]\nidle = 0\n")->input.idle, FOREVER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_trigger_has_a_name_of_its_own),
        cmocka_unit_test(commands_split_as_people_write_them),
        cmocka_unit_test(a_faulty_line_costs_only_itself),
        cmocka_unit_test(devices_are_opened_only_for_bindings_on_a_real_screen),
        cmocka_unit_test(idle_is_a_minute_unless_it_is_set),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}
