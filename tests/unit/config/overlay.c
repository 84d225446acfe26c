/* [overlay NAME] */
#include "config/overlay.h"

#include "fixture.h"

static const struct overlay_style *style_of(const char *keys)
{
    char ini[256];
    snprintf(ini, sizeof(ini), "[overlay a]\ntext = Hi\n%s\n", keys);
    return &load_clean(ini)->overlays->style;
}

static void each_kind_has_its_own_defaults(void **state)
{
    (void)state;
    const struct config *config =
        load_clean("[overlay Logo]\nimage = l.png\n[overlay clock]\nclock = %H:%M ; local time\n"
                   "[overlay news]\ntext-file = n.txt\nscroll = 120\n[overlay later]\ntext =\n");
    const struct overlay_config *logo = config->overlays, *clock = logo + 1, *news = logo + 2;
    assert_int_equal(config->overlay_count, 4);
    assert_ptr_equal(config_overlay(config, "logo"), logo);
    assert_string_equal(logo->image, inside("etc/l.png"));
    assert_int_equal(logo->style.position, ANCHOR_TOP_RIGHT);
    assert_true(logo->style.margin.value == 2 && logo->style.opacity == 1);
    assert_string_equal(clock->clock, "%H:%M");
    assert_int_equal(clock->style.position, ANCHOR_TOP_LEFT);
    assert_int_equal(news->style.position, ANCHOR_BOTTOM);
    assert_true(news->style.margin.value == 0 && news->style.scroll == 120);
}

static void values_as_people_write_them(void **state)
{
    (void)state;
    assert_int_equal(style_of("background = #102030a0")->background, 0xa0102030);
    assert_int_equal(style_of("background = #123a")->background, 0xaa112233);
    assert_int_equal(style_of("background = rgba(16, 32, 48, 0.2)")->background, 0x33102030);
    assert_int_equal(style_of("background-colour = navy")->background, 0xff000080);
    assert_true(style_of("background = none")->has_background);
    assert_int_equal(style_of("position = Lower Right")->position, ANCHOR_BOTTOM_RIGHT);
    assert_int_equal(style_of("position = left_top")->position, ANCHOR_TOP_LEFT);
    assert_int_equal(style_of("position = top-center")->position, ANCHOR_TOP);
    assert_int_equal(style_of("position = middle")->position, ANCHOR_CENTER);
    assert_true(style_of("opacity = 0,5")->opacity == 0.5F);
    assert_true(style_of("opacity = 50")->opacity == 0.5F);
    assert_true(style_of("scroll = 1.5 px/s")->scroll == 1.5F);
    assert_true(style_of("scroll = no")->scroll == 0);
    assert_int_equal(length_pixels(style_of("size = 12,5 %")->size, (struct size){1920, 1080}),
                     135);
    assert_int_equal(length_pixels(style_of("size = 40px")->size, (struct size){1920, 1080}), 40);
}

static void a_mistake_costs_its_line_unless_it_would_show_wrongly(void **state)
{
    (void)state;
    const struct config *config =
        load("[overlay a]\ntext = Hi\nposition = top bottom\nsize = 0\nscroll = yes\nspeed = 9\n"
             "[overlay b]\nclock = HH:mm\n"
             "[overlay c]\ntext = Sale\ndates = soon\n"
             "[overlay d]\ntext = Staff\ndisplay = kitchen\n"
             "[overlay e]\ntext = Hi\nimage = l.png\n"
             "[overlay f]\nimage = l.png\nscroll = 60\n");
    assert_findings(&config->report, "E 3: position: 'top bottom' is not one of\n"
                                     "E 4: size: '0' is neither\n"
                                     "E 5: scroll: 'yes' is not a speed\n"
                                     "E 6: speed: unknown key in [overlay]; `scroll` gives\n"
                                     "W 7: [overlay b] is left out\n"
                                     "E 8: clock: 'HH:mm' is not a format for strftime\n"
                                     "W 9: [overlay c] is left out: it is dated\n"
                                     "E 11: dates:\n"
                                     "W 12: [overlay d] is left out\n"
                                     "E 14: display: there is no [display kitchen]\n"
                                     "E 15: [overlay e] is left out: it takes only one\n"
                                     "W 20: scroll: has no effect on an image\n");
    assert_int_equal(config->overlay_count, 2);
    assert_true(config_overlay(config, "f")->style.scroll == 0);
}

static void the_limit_is_for_each_display(void **state)
{
    (void)state;
    char ini[2048] = "[display l]\nconnector = A\n[display r]\nconnector = B\n";
    for (int i = 0; i < OVERLAYS_PER_DISPLAY + 2; i++)
        snprintf(ini + strlen(ini), sizeof(ini) - strlen(ini), "[overlay o%d]\ntext = x\n%s\n", i,
                 i < OVERLAYS_PER_DISPLAY ? "display = l"
                 : i % 2                  ? ""
                                          : "display = R");
    const struct config *config = load(ini);
    assert_findings(&config->report, "E 56: [overlay o17] is left out: a display can have 16\n");
    assert_true(overlay_is_for(config_overlay(config, "o16"), "r"));
    assert_false(overlay_is_for(config_overlay(config, "o16"), "l"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_own_defaults),
        cmocka_unit_test(values_as_people_write_them),
        cmocka_unit_test(a_mistake_costs_its_line_unless_it_would_show_wrongly),
        cmocka_unit_test(the_limit_is_for_each_display),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}
