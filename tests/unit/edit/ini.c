#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "edit/ini_edit.h"

static struct ini_text text;
static struct error error;

static struct ini_text *given(const char *bytes)
{
    ini_text_finish(&text);
    assert_true(ini_text_init(&text, bytes, strlen(bytes), &error));
    return &text;
}

static void expect(bool edited, const char *bytes)
{
    assert_true(edited);
    assert_string_equal(text.bytes, bytes);
    assert_int_equal(text.length, strlen(bytes));
}

static void a_value_changes_and_nothing_else(void **state)
{
    (void)state;
    expect(ini_edit_set(given("\xef\xbb\xbf[a]\r\n; caf\xe9\r\n  HOLD:'5s'  ; why\r\nfit=cover"), 0,
                        "hold", "8s", &error),
           "\xef\xbb\xbf[a]\r\n; caf\xe9\r\n  HOLD:8s  ; why\r\nfit=cover\r\n");
    expect(ini_edit_set(given("[a]\nfit = cover\n\n; next\n[b]\n"), 0, "hold", "8s", &error),
           "[a]\nfit = cover\nhold = 8s\n\n; next\n[b]\n");
    expect(ini_edit_set(given("[a]\nto = 5\nuntil = 6 # late\n"), 0, "until", "7:00", &error),
           "[a]\nto = 7:00\n# late\n");
    expect(ini_edit_set(given("[a]\nhold = ; none\n[b]\nhold = 1"), 0, "hold", NULL, &error),
           "[a]\n; none\n[b]\nhold = 1\n");
    expect(ini_edit_set_lines(given("[a]\ntext = x\nfit = y\n"), 0, "text", "1\r\n\n[b]", &error),
           "[a]\ntext = 1\ntext = \ntext = [b]\nfit = y\n");
}

static void text_stays_text(void **state)
{
    (void)state;
    expect(ini_edit_set(given("[a]\n"), 0, "text", "tea ; cake", &error),
           "[a]\ntext = \"tea ; cake\"\n");
    expect(ini_edit_set(given("[a]\n"), 0, "text", "\"Best\" ; ever ", &error),
           "[a]\ntext = '\"Best\" ; ever '\n");
    assert_false(ini_edit_set(given("[a]\n"), 0, "text", "a\" ; b' ; c", &error));
    assert_false(ini_edit_set(given("[a]\n"), 0, "text", "a\n[daemon]", &error));
    assert_false(ini_edit_set(given("[a]\n"), 0, "[daemon]", "a", &error));
    assert_false(ini_edit_set(given("[a]\n"), 0, "a = b", "c", &error));
    assert_int_equal(ini_edit_add(given(""), SECTION_SCENE, "a]\n[b", &error), INI_NO_SECTION);
    assert_int_equal(ini_edit_add(given("[display]"), SECTION_SCENE, "a ; b", &error), 1);
    expect(true, "[display]\n\n[scene \"a ; b\"]\n");
    assert_int_equal(ini_edit_find(&text, SECTION_SCENE, "A ; B", 0), 1);
    assert_int_equal(ini_edit_find(&text, SECTION_DISPLAY, "", 1), INI_NO_SECTION);
    ini_text_finish(&text);
    assert_false(ini_text_init(&text, "\xff\xfe[\0", 4, &error));
}

static void sections_come_and_go(void **state)
{
    (void)state;
    const char *three = "; top\n[a]\nx = 1\n\n; about b\n[b] ; too\nx = 2\n\n[c]\nx = 3\n";
    expect(ini_edit_move(given(three), 1, INI_NO_SECTION, &error),
           "; top\n[a]\nx = 1\n\n[c]\nx = 3\n\n; about b\n[b] ; too\nx = 2\n");
    expect(ini_edit_move(&text, 2, 1, &error), three);
    expect(ini_edit_remove(given(three), 1, &error),
           "; top\n[a]\nx = 1\n\n; about b\n; too\n\n[c]\nx = 3\n");
    expect(ini_edit_remove(given(three), 2, &error),
           "; top\n[a]\nx = 1\n\n; about b\n[b] ; too\nx = 2\n");
    expect(ini_edit_set_header(given("[a] ; why\nx = 1"), 0, "[b]", &error), "; why\n[b]\nx = 1\n");
    char *copy = ini_edit_copy(given(three), 1);
    assert_string_equal(copy, "[b]\nx = 2\n");
    free(copy);
    expect(ini_edit_arrange(given("; top\n[a]\n\n; about b\n[b]\nx = 2\n[c]"),
                            (uint32_t[]){2, 0, 1}, &error),
           "; top\n[c]\n[a]\n\n; about b\n[b]\nx = 2\n");
    ini_text_finish(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_changes_and_nothing_else),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(sections_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
