/* The parser of slides.ini. */
#include "unit.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "config/file_look.h"
#include "config/slides_ini.h"

static struct slides_ini *ini;

static int drop(void **state)
{
    (void)state;
    slides_ini_destroy(ini);
    ini = NULL;
    return 0;
}

static void parse_bytes(const void *bytes, size_t size)
{
    static char *names[] = {"cut", "fade", "my.own"};
    drop(NULL);
    ini = slides_ini_parse(bytes, size, "s", &(struct names){names, COUNT_OF(names)});
    assert_non_null(ini);
}

static void parse(const char *text)
{
    parse_bytes(text, strlen(text));
}

static struct slide_keys keys_of(const char *path)
{
    struct slide_keys keys;
    slide_keys_init(&keys);
    slides_ini_look_up(ini, path, 0, &keys);
    return keys;
}

/* The file's value for the key, or "". */
static const char *value_of(const char *path, const char *key)
{
    struct slide_keys keys = keys_of(path);
    for (size_t i = 0; slides_key_name(i); i++)
        if (strcmp(slides_key_name(i), key) == 0 && keys.given[i])
            return keys.given[i]->value;
    return "";
}

static void assert_error(const char *part)
{
    const char *error = report_first_error(&ini->report);
    if (!error || !strstr(error, part))
        fail_msg("'%s' is not in: %s", part, error ? error : "no error");
}

static void the_later_section_wins_key_by_key(void **state)
{
    (void)state;
    parse("[a.png]\nhold = 1\nfit = cover\ndays = mon\n[*.PNG] ; all\nhold = 2\nuntil = 18:00\n"
          "[b.png]\nhold = 3\n[A.png]\ndate = 12-01..12-26\nevery = 3rd slide\n");
    assert_int_equal(ini->report.count, 0);
    assert_string_equal(value_of("a.png", "hold"), "2");
    assert_string_equal(value_of("a.png", "fit"), "cover");
    assert_string_equal(value_of("b.png", "hold"), "3");
    assert_string_equal(value_of("sub/b.png", "hold"), "2");
    assert_string_equal(value_of("c.jpg", "hold"), "");
    struct slide_keys keys = keys_of("a.png");
    assert_true(keys.calendar.limited && keys.calendar.dates.yearly);
    assert_int_equal(keys.calendar.days, 2);
    assert_int_equal(keys.calendar.until, 18 * 3600);
    assert_int_equal(keys.turns.every, 3);
}

static void headers_match_as_people_type_them(void **state)
{
    (void)state;
    static const struct {
        const char *header, *yes, *no;
    } cases[] = {
        {"[ a b.png ]", "a b.png", "ab.png"},
        {"[a;b #1.png] ; not [c]", "a;b #1.png", "c"},
        {"[Menu [new] #2.png]", "Menu [new] #2.png", "Menu.png"},
        {"[img[0-4]?.jpg]", "IMG3\u00e9.jpg", "img55.jpg"},
        {"[\u201ca*.png\u201d]", "a*.png", "ab.png"},
        {"[Bob\u2019s.png]", "Bob's.png", "Bobs.png"},
        {"['tis.png]", "'tis.png", "tis.png"},
        {"[promo]", "promo.mp4", "promotion.mp4"},
        {"[./sub/]", "sub/deep/a.png", "other/sub/a.png"},
        {"[sub/*.png]", "sub/a.png", "a.png"},
        {"[draft*]", "x/drafts/a.png", "x/redraft.png"},
#ifdef HAVE_GLIB
        {"[CAF\u00c9*]", "cafe\u0301.png", "cafe.png"},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof(text), "%s\renabled = no", cases[i].header);
        parse(text);
        if (ini->report.count || !keys_of(cases[i].yes).turns.disabled ||
            keys_of(cases[i].no).turns.disabled)
            fail_msg("%s", cases[i].header);
    }
}

static void a_file_that_is_spelled_exactly_has_the_section_to_itself(void **state)
{
    (void)state;
    parse("[a.png]\nhold = 1\n[b]\nhold = 2\n[c[12].png]\nhold = 3\n[gone.png]\nhold = 4\n");
    const char *files[] = {"a.png", "A.png", "b", "b.png", "c[12].png", "c1.png"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        slides_ini_note_file(ini, files[i]);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_int_equal(*value_of(files[i], "hold"), i % 2 ? 0 : '1' + i / 2);
    slides_ini_report_unmatched(ini, &(struct names){0});
    assert_int_equal(ini->report.count, 1);
    assert_non_null(strstr(ini->report.diagnostics[0].text, "s:7: [gone.png]"));
}

static void a_section_as_in_lumad_ini_is_a_mistake(void **state)
{
    (void)state;
    static char *files[] = {"prices.png"};
    parse("[playlist main]\nhold = 1\n[scene prices.png]\nhold = 2\n[scene 2.png]\nhold = 3\n");
    slides_ini_report_unmatched(ini, &(struct names){files, COUNT_OF(files)});
    assert_int_equal(ini->report.errors, 2);
    assert_error("[*] for all files");
    assert_non_null(strstr(ini->report.diagnostics[1].text, "did you mean 'prices.png'"));
}

static void any_name_and_value_can_be_spelled(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a",  " ",  "[",      "]",      ";",      "#",   "*",
                                         "?",  "\"", "'",      "\\",     "x41",    "=",   ".",
                                         "\t", "\n", "\u201c", "\u2019", "\u00a0", "\xff"};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        char name[64] = "", *end = name, text[512];
        for (uint64_t i = 0; i <= seed % 6; i++)
            end = stpcpy(end, pieces[hash_mix(seed, i) % COUNT_OF(pieces)]);
        char *spelled = slides_ini_spell_name(name), *value = slides_ini_spell_value(name);
        snprintf(text, sizeof(text), "[%s]\nenabled = no\ncaption = %s\n", spelled,
                 value ? value : "");
        parse(text);
        if (ini->report.count || ini->count != 1 || ini->sections[0].is_glob ||
            !keys_of(name).turns.disabled || strcmp(ini->sections[0].name, name) != 0 ||
            (value && strcmp(value_of(name, "caption"), name) != 0))
            fail_msg("%s", text);
        free(spelled);
        free(value);
    }
}

static void files_have_the_place_of_their_first_section(void **state)
{
    (void)state;
    parse("[*]\norder = listed\n[*.mp4]\n[b.png]\n[a.mp4]\n[b.png]\n");
    assert_int_equal(slides_ini_place(ini, "z.mp4"), 1);
    assert_int_equal(slides_ini_place(ini, "b.png"), 2);
    assert_int_equal(slides_ini_place(ini, "a.mp4"), 3);
    assert_int_equal(slides_ini_place(ini, "a.png"), SLIDES_UNLISTED);
}

static void only_a_mistake_about_when_it_plays_withholds_a_file(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        bool withheld;
    } cases[] = {
        {"dates = 13-45", true},  {"dates 12-01..12-26", true}, {"dats = 12-01", true},
        {"expires = soon", true}, {"valid = mon-fri", true},    {"until = 2027-01-31", true},
        {"enabled = nope", true}, {"enabeld = no", true},       {"hidden = yes", true},
        {"every = monday", true}, {"every = often", false},     {"every = 1001", false},
        {"hold = long", false},   {"duration = 30", false},     {"order = listed", false},
        {"image = b.png", false}, {"transition = fad", false},  {"transition = cut, m.png", false},
        {"font = ../f", false},   {"mask = m.png", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof(text), "[a.png]\ndays = sat\n%s\nfit = blur\n", cases[i].line);
        parse(text);
        assert_error("s:3: ");
        if (keys_of("a.png").withheld != cases[i].withheld || keys_of("b.png").withheld ||
            !*value_of("a.png", "fit") || *value_of("a.png", "transition"))
            fail_msg("%s", cases[i].line);
    }
}

static void a_broken_header_still_gets_its_keys(void **state)
{
    (void)state;
    parse("[a.png]\n[b.png\nenabled = no\n[a.png]\nc.png]\nenabled = no\n");
    assert_int_equal(ini->report.errors, 2);
    assert_true(keys_of("b.png").turns.disabled && keys_of("c.png").turns.disabled);
    assert_false(keys_of("a.png").turns.disabled);
}

static void any_slides_name_alone_starts_its_section(void **state)
{
    (void)state;
    parse("[a.png]\nclip.MPG\nenabled = no\n[a.png]\nraw.dng\nenabled = no\n");
    assert_true(keys_of("clip.MPG").turns.disabled && keys_of("raw.dng").turns.disabled);
    assert_false(keys_of("a.png").turns.disabled);
}

static void editors_encodings_and_quotes_make_no_difference(void **state)
{
    (void)state;
    parse("\xef\xbb\xbf[a]\r\ncaption = \u201cTea; 2\u201d ; why\r\ntransition = none, my.own\r\n");
    assert_int_equal(ini->report.count, 0);
    assert_string_equal(value_of("a", "caption"), "Tea; 2");
    parse_bytes("\xfe\xff\0[\0a\0]\0\n\0h\0o\0l\0d\0=\0005", 22);
    assert_string_equal(value_of("a", "hold"), "5");
    parse_bytes("PK\3\4\0\0", 6);
    assert_true(ini->unusable);
    assert_error("not plain text");
}

/* Parses `count` numbered sections, and then a disabled [z]. */
static void parse_many(const char *before, const char *after, int count)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    for (int i = 0; i < count; i++)
        fprintf(file, "%s%d%s", before, i, after);
    fputs("[z]\nenabled = no\n", file);
    fclose(file);
    parse(text);
    free(text);
}

static void limits_are_refused_and_many_errors_are_not(void **state)
{
    (void)state;
    parse_many("[a", "*]\nhold = 1\n", SLIDES_INI_GLOB_LIMIT);
    assert_string_equal(value_of("a999.png", "hold"), "1");
    parse_many("[a", "*]\n", SLIDES_INI_GLOB_LIMIT + 1);
    assert_error("more than 1000 globs");
    parse_many("[a", "]\n", SLIDES_INI_LINE_LIMIT);
    assert_error("more than 250000");
    parse_many("[a] ;", "\n", 101);
    assert_error("more than 100 sections [a]");
    parse_many("[a", "]\nhold = long\n", 1200);
    assert_true(keys_of("z").turns.disabled);
    assert_false(keys_of("a1199").withheld);
}

static void the_daemon_takes_no_path_from_a_childs_text(void **state)
{
    (void)state;
    struct config *config = config_load(&(struct config_source){0});
    struct look look = {0};
    file_look_read(config, "transition=fade,/etc/m.png\nfont=/f\nimage=/i\n\nhold\nhold=2s", &look);
    assert_int_equal(look.transitions.count, 0);
    assert_null(look.font);
    assert_int_equal(look.hold, 2 * SECOND);
    look_finish(&look);
    config_destroy(config);
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_later_section_wins_key_by_key),
        cmocka_unit_test(headers_match_as_people_type_them),
        cmocka_unit_test(a_file_that_is_spelled_exactly_has_the_section_to_itself),
        cmocka_unit_test(a_section_as_in_lumad_ini_is_a_mistake),
        cmocka_unit_test(any_name_and_value_can_be_spelled),
        cmocka_unit_test(files_have_the_place_of_their_first_section),
        cmocka_unit_test(only_a_mistake_about_when_it_plays_withholds_a_file),
        cmocka_unit_test(a_broken_header_still_gets_its_keys),
        cmocka_unit_test(any_slides_name_alone_starts_its_section),
        cmocka_unit_test(editors_encodings_and_quotes_make_no_difference),
        cmocka_unit_test(limits_are_refused_and_many_errors_are_not),
        cmocka_unit_test(the_daemon_takes_no_path_from_a_childs_text),
    };
    return cmocka_run_group_tests(tests, NULL, drop);
}
