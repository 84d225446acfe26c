#include "config/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

#define IMAGE_PERCENT 12  /* of the screen's height: a picture's size by default */
#define SCROLL_LIMIT 4000 /* pixels a second */
#define FORMAT_LIMIT 256  /* bytes */

/* A size, whose `min` is 1, or a margin. The key's `max` is the largest percentage. */
static bool parse_length(const struct assignment *to, struct error *error)
{
    const char *at = to->text;
    double value = -1;
    bool percent = value_take_number(&at, true, &value) && value_take_literal(&at, "%");
    if (!percent)
        value_take_literal(&at, "px");
    if (*at || value < to->key->min || value > (percent ? to->key->max : SIDE_LIMIT) ||
        (!percent && value != floor(value)))
        return error_set(error,
                         "'%.200s' is neither a number of pixels nor %g%% to %g%% of the screen's "
                         "height",
                         to->text, to->key->min, to->key->max);
    /* Field by field, which leaves the padding zeroed. */
    struct length *length = to->field;
    length->value = (float)value;
    length->is_percent = percent;
    return true;
}

/* `80%`, `0.8` or `80`. */
static bool take_opacity(const char **at, bool decimal_comma, double *out)
{
    if (!value_take_number(at, decimal_comma, out))
        return false;
    if (value_take_literal(at, "%") || (*out > 1 && *out == floor(*out)))
        *out /= 100;
    return *out >= 0 && *out <= 1;
}

static bool parse_opacity(const struct assignment *to, struct error *error)
{
    const char *at = to->text;
    double opacity;
    if (!take_opacity(&at, true, &opacity) || *at)
        return error_set(error, "'%.200s' is not an opacity from 0%% to 100%%", to->text);
    *(float *)to->field = (float)opacity;
    return true;
}

static bool parse_scroll(const struct assignment *to, struct error *error)
{
    const char *at = to->text;
    double speed = -1;
    bool scrolls;
    if (value_take_number(&at, true, &speed)) {
        value_take_literal(&at, "px");
        value_take_literal(&at, "/s");
    } else if (value_bool(at, &scrolls, error) && !scrolls) {
        speed = 0;
        at = "";
    }
    if (*at || (speed != 0 && speed < 0.1) || speed > SCROLL_LIMIT)
        return error_set(error,
                         "'%.200s' is not a speed from 0.1 to %d pixels a second, such as 120",
                         to->text, SCROLL_LIMIT);
    *(float *)to->field = (float)speed;
    return true;
}

/* `rgba(0, 0, 0, 0.6)` as 0xaarrggbb. */
static bool read_rgba(const char *at, uint32_t *out)
{
    if (!value_take_literal(&at, "rgba") || !value_take_literal(&at, "("))
        return false;
    uint32_t color = 0;
    double value;
    for (int i = 0; i < 3; i++) {
        if (!value_take_number(&at, false, &value) || value < 0 || value > 255 ||
            !value_take_literal(&at, ","))
            return false;
        color = color << 8 | (uint32_t)lround(value);
    }
    if (!take_opacity(&at, false, &value) || !value_take_literal(&at, ")") || *at)
        return false;
    *out = (uint32_t)lround(value * 255) << 24 | color;
    return true;
}

/* `#rgba` or `#rrggbbaa` as 0xaarrggbb. */
static bool read_hex_alpha(const char *text, uint32_t *out)
{
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 4 && digits != 8) || text[1 + digits])
        return false;
    uint32_t read = (uint32_t)strtoul(text + 1, NULL, 16), rgba = digits == 8 ? read : 0;
    for (int i = 0; digits == 4 && i < 4; i++)
        rgba |= (read >> 4 * i & 15) * 17 << 8 * i;
    *out = rgba << 24 | rgba >> 8;
    return true;
}

static bool parse_background(const struct assignment *to, struct error *error)
{
    uint32_t *color = to->field;
    if (value_is(to->text, "none") || value_is(to->text, "transparent"))
        *color = 0;
    else if (value_color(to->text, color, error))
        *color |= 0xff000000;
    else if (!read_hex_alpha(to->text, color) && !read_rgba(to->text, color))
        return error_set(error, "'%.200s' is not a colour: #rrggbb, #rrggbbaa, a CSS name or none",
                         to->text);
    return true;
}

/* Its two words may come in either order, with a hyphen or a space between them. */
static bool parse_position(const struct assignment *to, struct error *error)
{
    static const char *const words[] = {"top",   "upper",  "bottom", "lower",  "left",
                                        "right", "center", "centre", "middle", NULL};
    static const int rows[] = {-1, -1, 1, 1, 0, 0, 0, 0, 0};
    static const int columns[] = {0, 0, 0, 0, -1, 1, 0, 0, 0};
    const char *at = to->text;
    int first = value_take_word(&at, words);
    if (!value_take_literal(&at, "-"))
        value_take_literal(&at, "_");
    int second = value_take_word(&at, words);
    if (*at || first < 0 || second < 0 || (rows[first] && rows[second]) ||
        (columns[first] && columns[second]))
        return value_keyword(to->text, to->key->words, to->field, error);
    *(enum anchor *)to->field =
        ANCHOR_CENTER + 3 * (rows[first] + rows[second]) + columns[first] + columns[second];
    return true;
}

static bool parse_clock(const struct assignment *to, struct error *error)
{
    if (!strchr(to->text, '%'))
        return error_set(error, "'%.200s' is not a format for strftime, such as %%H:%%M", to->text);
    return key_parse_text(to, error);
}

static bool parse_font(const struct assignment *to, struct error *error)
{
    char *font = NULL;
    struct assignment copy = *to;
    copy.field = &font;
    if (!key_parse_text(&copy, error))
        return false;
    strncpy(to->field, font ? font : "", (size_t)to->key->max - 1);
    free(font);
    return true;
}

static bool parse_displays(const struct assignment *to, struct error *error)
{
    char *copy = strdup(to->text), *rest = copy;
    bool ok = copy || error_set(error, "out of memory");
    for (const char *name; ok && (name = ini_next_item(&rest));) {
        if (!ini_section(to->config->ini, SECTION_DISPLAY, name))
            ok = error_no_such_section(to->config, SECTION_DISPLAY, name, error);
        else if (!names_add(to->field, name))
            ok = error_set(error, "out of memory");
    }
    free(copy);
    return ok;
}

static void free_displays(void *names)
{
    names_finish(names);
}

static const struct key_type key_length = {.parse = parse_length};
static const struct key_type key_opacity = {.parse = parse_opacity};
static const struct key_type key_scroll = {.parse = parse_scroll};
static const struct key_type key_background = {.parse = parse_background};
static const struct key_type key_position = {.parse = parse_position};
static const struct key_type key_clock = {.parse = parse_clock, .release = key_free_text};
static const struct key_type key_font = {.parse = parse_font};
static const struct key_type key_displays = {
    .parse = parse_displays, .release = free_displays, .repeats = true};
static const struct key_type key_words = {
    .parse = key_parse_text, .release = key_free_text, .repeats = true, .takes_empty = true};

#define AT(field) offsetof(struct overlay_config, field)

/* The first few say what it shows. */
#define CONTENT_KEYS 4

static const struct key keys[] = {
    {"image", &key_path, AT(image), NULL, .help = "a picture, such as a logo"},
    {"clock", &key_clock, AT(clock), NULL, "the local time, such as %H:%M", .max = FORMAT_LIMIT},
    {"text", &key_words, AT(text), NULL, "words; repeat the key for more lines", .max = TEXT_LIMIT},
    {"text-file", &key_path, AT(text_file), NULL, .help = "a file with the words"},
    {"scroll", &key_scroll, AT(style.scroll), NULL, .help = "pixels a second, for a ticker"},
    {"position", &key_position, AT(style.position), NULL, "where it lies",
     WORDS("top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom",
           "bottom-right")},
    {"size", &key_length, AT(style.size), NULL, "its height", .min = 1, .max = 100},
    {"margin", &key_length, AT(style.margin), "2%", "its distance from the edges", .max = 45},
    {"opacity", &key_opacity, AT(style.opacity), "100%", .help = "of the whole overlay"},
    {"background", &key_background, AT(style.background), NULL, .help = "may be translucent"},
    {"font", &key_font, AT(style.font), NULL, "such as 'Serif Bold'",
     .max = sizeof((struct overlay_style){0}.font)},
    {"text-color", &key_color, AT(style.text_color), NULL, .help = "of the words"},
    {"text-align", &key_word, AT(style.text_align), NULL, "how lines are aligned",
     WORDS("center", "left", "right")},
    {"display", &key_displays, AT(displays), NULL, .help = "where it shows; by default on all"},
};

const struct key_table overlay_table = {keys, COUNT_OF(keys)};

void overlay_finish(struct overlay_config *overlay)
{
    free(overlay->name);
    table_release(&overlay_table, overlay);
}

/* Why the overlay cannot be shown, or NULL. `good` is whether all its lines could be read. */
static const char *why_left_out(const struct section *section, const struct table_binding *own,
                                const struct table_binding *calendar, bool good)
{
    const struct overlay_config *overlay = own->target;
    int contents = 0;
    for (size_t i = 0; i < CONTENT_KEYS; i++)
        contents += own->given[i] != NULL;
    if (contents != 1)
        return contents ? "it takes only one of image, clock, text and text-file"
                        : "it needs one of image, clock, text and text-file";
    if (!good && (overlay->calendar.limited || calendar->faulty))
        return "it is dated and has errors";
    if (!good && section_entry(section, "display") && !binding_given(own, "display"))
        return "it names no display that there is";
    return NULL;
}

/* Sets what depends on the overlay's kind, and warns of keys that the kind does not use. */
static void settle_style(struct report *report, const struct table_binding *own)
{
    struct overlay_config *overlay = own->target;
    struct overlay_style *style = &overlay->style;
    style->kind = overlay->image ? OVERLAY_IMAGE : overlay->clock ? OVERLAY_CLOCK : OVERLAY_TEXT;
    style->has_background = binding_given(own, "background");
    style->has_text_color = binding_given(own, "text-color");

    static const char *const for_words[] = {"scroll", "font", "text-color", "text-align"};
    size_t unused = overlay->image ? COUNT_OF(for_words) : overlay->clock ? 1 : 0;
    for (size_t i = 0; i < unused; i++)
        if (binding_given(own, for_words[i]))
            report_warning(report, &binding_given(own, for_words[i])->origin, for_words[i],
                           "has no effect on %s", overlay->image ? "an image" : "a clock");
    if (unused)
        style->scroll = 0;

    static const enum anchor positions[] = {[OVERLAY_IMAGE] = ANCHOR_TOP_RIGHT,
                                            [OVERLAY_CLOCK] = ANCHOR_TOP_LEFT,
                                            [OVERLAY_TEXT] = ANCHOR_BOTTOM};
    static const enum text_align aligns[] = {ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT};
    if (!binding_given(own, "position"))
        style->position = positions[style->kind];
    if (!binding_given(own, "text-align"))
        style->text_align = aligns[style->position % 3];
    if (style->scroll > 0 && !binding_given(own, "margin"))
        style->margin.value = 0;
    if (overlay->image && !binding_given(own, "size")) {
        style->size.value = IMAGE_PERCENT;
        style->size.is_percent = true;
        style->keeps_to_corner = style->position % 3 != 1;
    }
}

/* Whether one of the overlay's displays has all the overlays that it can show. */
static bool lacks_room(const struct config *config, const struct overlay_config *overlay)
{
    const struct ini *ini = config->ini;
    for (size_t i = 0; i <= ini->count; i++) {
        /* The last round is for a config without a [display]. */
        if (i < ini->count && ini->sections[i].kind != SECTION_DISPLAY)
            continue;
        const char *display = i < ini->count ? ini->sections[i].name : "";
        size_t count = 0;
        for (size_t k = 0; k < config->overlay_count; k++)
            count += overlay_is_for(&config->overlays[k], display);
        if (count == OVERLAYS_PER_DISPLAY && overlay_is_for(overlay, display))
            return true;
    }
    return false;
}

static bool overlay_read(struct build *build, const struct section *section,
                         struct overlay_config *overlay)
{
    struct table_binding bindings[] = {
        {&overlay_table, .target = overlay},
        {&calendar_table, .target = &overlay->calendar},
    };
    table_set_defaults(&overlay_table, overlay);
    calendar_init(&overlay->calendar);
    bool good = build_apply(build, section, bindings, COUNT_OF(bindings));
    const char *why = why_left_out(section, &bindings[0], &bindings[1], good);
    if (!why && lacks_room(build->config, overlay))
        why = "a display can have 16 overlays";
    if (why)
        (good ? report_error : report_warning)(&build->config->report, &section->origin, NULL,
                                               "[overlay %s] is left out: %s", section->name, why);
    else
        settle_style(&build->config->report, &bindings[0]);
    return !why;
}

bool overlays_build(struct build *build)
{
    struct config *config = build->config;
    size_t room = MIN_OF(ini_count(config->ini, SECTION_OVERLAY), OVERLAY_SECTION_LIMIT);
    config->overlays = calloc(room + 1, sizeof(*config->overlays));
    if (!config->overlays)
        return false;
    for (size_t i = 0; i < config->ini->count; i++) {
        struct section *section = &config->ini->sections[i];
        struct overlay_config *overlay = &config->overlays[config->overlay_count];
        if (section->kind != SECTION_OVERLAY)
            continue;
        if (config->overlay_count == OVERLAY_SECTION_LIMIT) {
            report_error(&config->report, &section->origin, NULL,
                         "[overlay %s] is left out: there may be %d overlays", section->name,
                         OVERLAY_SECTION_LIMIT);
        } else if (overlay_read(build, section, overlay)) {
            section->slot = ++config->overlay_count;
            if (!(overlay->name = strdup(section->name)))
                return false;
        } else {
            overlay_finish(overlay);
            memset(overlay, 0, sizeof(*overlay));
        }
    }
    return true;
}

const struct overlay_config *config_overlay(const struct config *config, const char *name)
{
    const struct section *section = ini_section(config->ini, SECTION_OVERLAY, name);
    return section && section->slot ? &config->overlays[section->slot - 1] : NULL;
}

bool overlay_is_for(const struct overlay_config *overlay, const char *display)
{
    for (size_t i = 0; i < overlay->displays.count; i++)
        if (name_equal(overlay->displays.at[i], display))
            return true;
    return overlay->displays.count == 0;
}

/* How many lines the section gives it. Those of a file or a command are not known here. */
static int count_lines(const struct overlay_config *overlay)
{
    const char *at = overlay->clock ? overlay->clock : overlay->text;
    const char *line_end = overlay->clock ? "%n" : "\n";
    int lines = 1;
    for (; at && overlay->style.scroll <= 0 && (at = strstr(at, line_end)); at++)
        lines++;
    return lines;
}

/* A character of three bytes or more is mostly a wide one, as in Chinese, or an emoji. */
static int count_columns(const char *text)
{
    int columns = 0;
    for (size_t size; text && (size = text_character_size(text)); text += size)
        columns += size > 2 ? 2 : 1;
    return columns;
}

_Static_assert(OVERLAYS_PER_DISPLAY <= RESERVED_LIMIT, "each overlay can have a reservation");

void overlays_reserve(const struct config *config, const char *display,
                      struct reservations *reserved)
{
    struct reservation *next = reserved->at;
    for (size_t i = 0; i < config->overlay_count; i++) {
        const struct overlay_config *overlay = &config->overlays[i];
        const struct overlay_style *style = &overlay->style;
        if (style->position / 3 == 1 || !overlay_is_for(overlay, display))
            continue;
        /* The padding stays zeroed, since this becomes part of a cache key. */
        next->lines = count_lines(overlay);
        next->columns = style->scroll > 0 ? 0 : count_columns(overlay->text);
        next->side =
            style->scroll > 0 ? RESERVED_ACROSS : (enum reserved_side)(style->position % 3);
        next->at_bottom = style->position >= ANCHOR_BOTTOM_LEFT;
        memcpy(&next->size, &style->size, sizeof(next->size));
        memcpy(&next->margin, &style->margin, sizeof(next->margin));
        memcpy(next->font, style->font, sizeof(next->font));
        next++;
    }
}
