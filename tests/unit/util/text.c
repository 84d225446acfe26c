#include "unit.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/text.h"

#define BAD "\ufffd"

static void check(char *got, const char *expected)
{
    assert_string_equal(got, expected);
    free(got);
}

static void paths(void **state)
{
    (void)state;
    assert_int_equal(chdir("/dev"), 0);
    check(path_absolute("/etc/lumad/", "a b.png"), "/etc/lumad/a b.png");
    check(path_absolute("/etc", "/srv//x/./y/"), "/srv/x/y");
    check(path_absolute("/etc", "../.hidden"), "/etc/../.hidden");
    check(path_absolute("/", "."), "/");
    check(path_absolute(NULL, "./x"), "/dev/x");
    check(path_absolute("sub", "x"), "/dev/sub/x");
}

static void utf8(void **state)
{
    (void)state;
    check(text_valid_utf8("aé€😀"), "aé€😀");
    check(text_valid_utf8("caf\xe9!"), "caf" BAD "!");
    check(text_valid_utf8("\xe2\x82"), BAD BAD);                 /* cut short */
    check(text_valid_utf8("\xc0\xaf"), BAD BAD);                 /* overlong */
    check(text_valid_utf8("\xed\xa0\x80"), BAD BAD BAD);         /* a surrogate */
    check(text_valid_utf8("\xf4\x90\x80\x80"), BAD BAD BAD BAD); /* past U+10FFFF */
}

static void trimming(void **state)
{
    (void)state;
    assert_string_equal(text_trim((char[]){"\u00a0 a\u202fb voilà\t\u00a0"}), "a\u202fb voilà");
    assert_string_equal(text_trim((char[]){" \t"}), "");
}

static const char *nearest_to(const char *typed)
{
    const char *const names[] = {"hold", "fit", "transition", "text-color", "iris-open", "90"};
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_offer(&nearest, names[i]);
    return nearest.best ? nearest.best : "";
}

static void suggestions(void **state)
{
    (void)state;
    assert_string_equal(nearest_to("hlod"), "hold");
    assert_string_equal(nearest_to("Text_Colour"), "text-color");
    assert_string_equal(nearest_to("iris"), "iris-open");
    assert_string_equal(nearest_to("volume"), "");
    assert_string_equal(nearest_to("-90"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths),
        cmocka_unit_test(utf8),
        cmocka_unit_test(trimming),
        cmocka_unit_test(suggestions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
