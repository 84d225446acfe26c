/* On a stand-in for /sys/class, laid out as each kind of driver does it. */
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "display/backlight.h"

static char root[32];

static int set_up(void **state)
{
    (void)state;
    strcpy(root, "/tmp/lumad-sys-XXXXXX");
    return !mkdtemp(root) || chdir(root) || mkdir("backlight", 0700) || mkdir("graphics", 0700);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **state)
{
    (void)state;
    return chdir("/") || nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

/* A device of a class that hangs on `parent`. It has a display_name unless that is NULL. */
static void add(const char *device, const char *parent, const char *display_name)
{
    char path[100], target[100];
    mkdir(parent, 0700);
    assert_int_equal(mkdir(device, 0700), 0);
    snprintf(path, sizeof(path), "%s/device", device);
    snprintf(target, sizeof(target), "../../%s", parent);
    assert_int_equal(symlink(target, path), 0);
    if (!display_name)
        return;
    snprintf(path, sizeof(path), "%s/display_name", device);
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fprintf(file, "%s\n", display_name);
    fclose(file);
}

static void assert_finds(const char *connector, const char *name)
{
    char *folder = backlight_find(root, connector);
    assert_string_equal(folder ? strrchr(folder, '/') + 1 : "none", name);
    free(folder);
}

static void a_pi_names_each_panel(void **state)
{
    (void)state;
    assert_finds("DSI-1", "none");
    add("backlight/10-0045", "10-0045", "DSI-2");
    assert_finds("DSI-1", "none");
    add("backlight/11-0045", "11-0045", "DSI-1");
    assert_finds("DSI-1", "11-0045");
    assert_finds("DSI-2", "10-0045");
    assert_finds("HDMI-A-1", "none");
}

static void a_pc_hangs_it_on_the_connector(void **state)
{
    (void)state;
    add("backlight/intel_backlight", "card1-eDP-1", NULL);
    assert_finds("eDP-2", "none");
    add("backlight/acpi_video0", "0000:00:02.0", NULL);
    assert_finds("eDP-1", "intel_backlight");
    assert_finds("DP-1", "none");
}

static void the_only_one_is_a_built_in_panels(void **state)
{
    (void)state;
    add("backlight/rpi_backlight", "rpi_backlight", "");
    assert_finds("DSI-1", "rpi_backlight");
    assert_finds("HDMI-A-1", "none");
    assert_finds("fb0", "none");
    add("backlight/second", "second", NULL);
    assert_finds("DSI-1", "none");
}

static void a_framebuffer_shares_its_device(void **state)
{
    (void)state;
    add("backlight/fb_ili9341", "spi0.0", NULL);
    add("graphics/fb0", "gpu", NULL);
    add("graphics/fb1", "spi0.0", NULL);
    assert_finds("fb0", "none");
    assert_finds("fb1", "fb_ili9341");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_pi_names_each_panel, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_pc_hangs_it_on_the_connector, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_only_one_is_a_built_in_panels, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_framebuffer_shares_its_device, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
