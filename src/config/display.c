/* [display] and [display NAME] */
#include <stdlib.h>
#include <string.h>

#include "config/overlay.h"
#include "parts.h"

#define MARGIN_PERCENT_LIMIT 25
#define MARGIN_PIXEL_LIMIT 1000
#define WALL_LIMIT 8
#define BEZEL_LIMIT 1000

/* `1920x1080`, or a television's name for it. */
static bool read_screen_size(const char *text, struct size *size, struct error *error)
{
    static const struct {
        const char *name;
        struct size size;
    } named[] = {{"720p", {1280, 720}},
                 {"1080p", {1920, 1080}},
                 {"1440p", {2560, 1440}},
                 {"2160p", {3840, 2160}}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (value_is(text, named[i].name)) {
            *size = named[i].size;
            return true;
        }
    }
    return value_size(text, SIDE_LIMIT, &size->width, &size->height, error);
}

static bool parse_mode(const struct assignment *to, struct error *error)
{
    struct mode mode = {.kind = MODE_EXACT};
    if (name_equal(to->text, "auto")) {
        mode.kind = MODE_DEFAULT;
    } else if (name_equal(to->text, "preferred")) {
        mode.kind = MODE_PREFERRED;
    } else {
        const char *at = strchrnul(to->text, '@');
        char size[64];
        snprintf(size, sizeof(size), "%.*s", (int)(at - to->text), to->text);
        bool good = read_screen_size(size, &mode.size, error);
        if (good && value_take_literal(&at, "@")) {
            good = value_take_number(&at, true, &mode.refresh_hz) && mode.refresh_hz >= 1 &&
                   mode.refresh_hz <= 1000;
            value_take_literal(&at, "hz");
        }
        if (!good || *at)
            return error_set(error,
                             "'%.200s' is not auto, preferred or a mode such as 1920x1080 or "
                             "1920x1080@60, of up to %d pixels a side and 1000 Hz",
                             to->text, SIDE_LIMIT);
    }
    *(struct mode *)to->field = mode;
    return true;
}

static bool parse_rotate(const struct assignment *to, struct error *error)
{
    int word;
    if (!value_keyword(to->text, to->key->words, &word, error))
        return false;
    *(int *)to->field = word ? (word - 1) * 90 : ROTATE_AUTO;
    return true;
}

static void release_cec(void *field)
{
    key_free_text(&((struct cec_spec *)field)->device);
}

static bool parse_cec(const struct assignment *to, struct error *error)
{
    struct cec_spec cec = {.enabled = true};
    if (to->text[0] == '/') {
        if (!(cec.device = key_parse_path(to, error)))
            return false;
    } else if (!name_equal(to->text, "auto") && !value_bool(to->text, &cec.enabled, error)) {
        return error_set(error, "'%.200s' is not auto, no or a device such as /dev/cec0", to->text);
    }
    release_cec(to->field);
    *(struct cec_spec *)to->field = cec;
    return true;
}

static void release_backlight(void *field)
{
    key_free_text(&((struct backlight_spec *)field)->folder);
}

static bool parse_backlight(const struct assignment *to, struct error *error)
{
    struct backlight_spec backlight = {.enabled = true};
    if (to->text[0] == '/') {
        if (!(backlight.folder = key_parse_path(to, error)))
            return false;
    } else if (!name_equal(to->text, "auto") && !value_bool(to->text, &backlight.enabled, error)) {
        return error_set(
            error,
            "'%.200s' is not auto, no or a folder such as "
            "/sys/class/backlight/10-0045; `brightness` in a [schedule] dims the screen",
            to->text);
    }
    release_backlight(to->field);
    *(struct backlight_spec *)to->field = backlight;
    return true;
}

static bool parse_margin(const struct assignment *to, struct error *error)
{
    struct display_config *display = to->field;
    const char *at = to->text;
    double margin = -1;
    bool percent = value_take_number(&at, true, &margin) && value_take_literal(&at, "%");
    if (!percent)
        value_take_literal(&at, "px");
    if (*at || margin < 0 || margin > (percent ? MARGIN_PERCENT_LIMIT : MARGIN_PIXEL_LIMIT) ||
        (!percent && margin != (int)margin))
        return error_set(error, "'%.200s' is not 0 to %d pixels, or 0%% to %d%%", to->text,
                         MARGIN_PIXEL_LIMIT, MARGIN_PERCENT_LIMIT);
    display->margin = margin;
    display->margin_is_percent = percent;
    return true;
}

static bool parse_fallback(const struct assignment *to, struct error *error)
{
    const struct scene *scene = config_scene(to->config, to->text);
    if (!scene)
        return error_no_such_section(to->config, SECTION_SCENE, to->text, error);
    *(const struct scene **)to->field = scene;
    return true;
}

/* `A, B` or `AxB`. Where 0 is allowed, as for a bezel, one number stands for both. */
static bool parse_pair(const struct assignment *to, struct error *error)
{
    const struct key *key = to->key;
    const char *at = to->text;
    double pair[2];
    bool good = value_take_number(&at, false, &pair[0]);
    value_take_literal(&at, "px");
    if (value_take_literal(&at, ",") || value_take_literal(&at, "x") ||
        value_take_literal(&at, "\u00d7"))
        good = good && value_take_number(&at, false, &pair[1]);
    else if ((good = good && key->min == 0))
        pair[1] = pair[0];
    value_take_literal(&at, "px");
    for (size_t i = 0; good && i < COUNT_OF(pair); i++)
        good = pair[i] >= key->min && pair[i] <= key->max && pair[i] == (int)pair[i];
    if (!good || *at)
        return error_set(error, "'%.200s' is not %s, in whole numbers from %g to %g", to->text,
                         key->type->placeholder, key->min, key->max);
    *(struct size *)to->field = (struct size){(int)pair[0], (int)pair[1]};
    return true;
}

static const struct key_type key_wall = {"COLUMNSxROWS", .parse = parse_pair};
static const struct key_type key_tile = {"COLUMN,ROW", .parse = parse_pair};
static const struct key_type key_bezel = {"PIXELS|X,Y", .parse = parse_pair};
static const struct key_type key_mode = {"WxH[@HZ]|preferred", .parse = parse_mode};
static const struct key_type key_rotate = {.parse = parse_rotate};
static const struct key_type key_cec = {"auto|no|DEVICE", .parse = parse_cec,
                                        .release = release_cec};
static const struct key_type key_backlight = {"auto|no|FOLDER", .parse = parse_backlight,
                                              .release = release_backlight};
static const struct key_type key_margin = {"PIXELS|N%", .parse = parse_margin};
static const struct key_type key_fallback = {"SCENE", .parse = parse_fallback};

#define AT(field) offsetof(struct display_config, field)

static const struct key keys[] = {
    {"backend", &key_word, AT(spec.backend), "auto", "how the screen is driven",
     WORDS("auto", "drm", "fbdev", "headless")},
    {"device", &key_path, AT(spec.device), NULL,
     .help = "the card or framebuffer; headless: where to record"},
    {"connector", &key_text, AT(spec.connector), NULL, "such as HDMI-A-1; by default all",
     .max = 64},
    {"mode", &key_mode, AT(spec.mode), "auto", .help = "the screen's size and rate"},
    {"rotate", &key_rotate, AT(rotate), "auto", "turn the picture clockwise",
     WORDS("auto", "0", "90", "180", "270")},
    {"rgb-range", &key_word, AT(spec.rgb_range), "auto", "the levels that are sent over HDMI",
     WORDS("auto", "full", "limited")},
    {"cec", &key_cec, AT(cec), "auto", .help = "switch the TV over HDMI-CEC"},
    {"backlight", &key_backlight, AT(spec.backlight), "auto",
     .help = "what `brightness` dims; no: the pixels"},
    {"audio-device", &key_text, AT(audio_device), NULL,
     "an ALSA name; by default the connector's card", .max = 256},
    {"background", &key_color, AT(background), "black", .help = "behind and beside the slides"},
    {"margin", &key_margin, 0, "0", .help = "kept free at each side, for overscan"},
    {"wall", &key_wall, AT(wall), "1x1", "the screens that share one picture", .min = 1,
     .max = WALL_LIMIT},
    {"tile", &key_tile, AT(tile), "1,1", "this one's place, from the top left", .min = 1,
     .max = WALL_LIMIT},
    {"bezel", &key_bezel, AT(bezel), "0", "the gap between two of them", .max = BEZEL_LIMIT},
    {"fallback", &key_fallback, AT(fallback), NULL, .help = "shown when nothing can play"},
    {"playlist", &key_playlist, AT(playlist), NULL, .help = "what plays; by default the first"},
};

const struct key_table display_table = {keys, COUNT_OF(keys)};

/* The player sets its text, which depends on why nothing plays. */
static const struct scene builtin_fallback = {.name = "fallback", .art = ART_CALM};

/* A screen that is not on its wall shows the whole picture. */
static void check_wall(struct config *config, const struct table_binding *binding)
{
    struct display_config *display = binding->target;
    const struct entry *wall = binding_given(binding, "wall");
    const struct entry *tile = binding_given(binding, "tile");
    const struct entry *bezel = binding_given(binding, "bezel");
    struct size screens = display->wall;
    bool alone = screens.width * screens.height == 1;
    if (alone && bezel)
        report_warning(&config->report, &bezel->origin, "bezel", "has no effect without `wall`");
    if (!alone && !tile)
        report_error(&config->report, &wall->origin, "wall", "needs `tile`, such as 1,1");
    else if (tile && (display->tile.width > screens.width || display->tile.height > screens.height))
        report_error(&config->report, &tile->origin, "tile", "is not on a `wall` of %dx%d",
                     screens.width, screens.height);
    else
        return;
    display->wall = display->tile = (struct size){1, 1};
}

/* Every section of that name counts, so that an included file can add to a plain [display]. */
static bool display_add(struct build *build, const char *name)
{
    struct config *config = build->config;
    struct display_config *display = &config->displays[config->display_count++];
    struct table_binding binding = {&display_table, .target = display};
    table_set_defaults(&display_table, display);
    for (size_t i = 0; i < config->ini->count; i++) {
        const struct section *section = &config->ini->sections[i];
        if (section->kind == SECTION_DISPLAY && name_equal(section->name, name))
            build_apply(build, section, &binding, 1);
    }
    build_override(build, &binding, 1);
    check_wall(config, &binding);
    display->has_background = binding_given(&binding, "background");
    overlays_reserve(config, name, &display->reserved);
    if (!display->playlist || build->source->demo || build->source->path_count)
        display->playlist = &config->playlists[0];
    if (!display->fallback)
        display->fallback = &builtin_fallback;
    return (display->name = strdup(name));
}

bool displays_build(struct build *build)
{
    struct config *config = build->config;
    const struct ini *ini = config->ini;
    size_t room = ini_count(ini, SECTION_DISPLAY) + 1;
    config->displays = calloc(room, sizeof(*config->displays));
    if (!config->displays)
        return false;
    for (size_t i = 0; i < ini->count; i++) {
        const struct section *section = &ini->sections[i];
        if (section == ini_section(ini, SECTION_DISPLAY, section->name) &&
            !display_add(build, section->name))
            return false;
    }
    return config->display_count || display_add(build, "");
}
