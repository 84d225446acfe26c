/* [button NAME] */
#include "button.h"

#include <stdlib.h>
#include <string.h>

#include "spec/page.h"

#define AREA_FORM "left, top, width, height, in percent or pixels, as in 10%%, 20%%, 30%%, 15%%"

static bool take_length(const char **at, struct picture_length *length)
{
    if (!value_take_number(at, false, &length->value))
        return false;
    length->is_fraction = value_take_literal(at, "%");
    if (length->is_fraction)
        length->value /= 100;
    else
        value_take_literal(at, "px");
    value_take_literal(at, ",");
    return true;
}

/* Checks one axis, as far as that is possible without the picture's size. */
static bool check_span(struct picture_length start, struct picture_length length,
                       const char *start_name, const char *length_name, struct error *error)
{
    if (start.value < 0 || length.value <= 0)
        return error_set(error, "the %s cannot be below 0, and the %s must be above it", start_name,
                         length_name);
    if (!length.is_fraction && length.value < 1)
        return error_set(error, "the %s is less than a pixel; for a share of it, write %g%%",
                         length_name, length.value * 100);
    double end = start.is_fraction * start.value + length.is_fraction * length.value;
    return end <= BUTTON_AREA_END ||
           error_set(error, "%s and %s add up to %g%% of the picture; give " AREA_FORM, start_name,
                     length_name, end * 100);
}

static bool parse_area(const struct assignment *to, struct error *error)
{
    struct picture_area area;
    const char *at = to->text;
    if (!take_length(&at, &area.left) || !take_length(&at, &area.top) ||
        !take_length(&at, &area.width) || !take_length(&at, &area.height) || *at)
        return error_set(error, "'%.200s' is not " AREA_FORM, to->text);
    if (!check_span(area.left, area.width, "left", "width", error) ||
        !check_span(area.top, area.height, "top", "height", error))
        return false;
    *(struct picture_area *)to->field = area;
    return true;
}

static bool names_slide(const struct config *config, const char *name)
{
    return config_scene(config, name) || looks_like_path(name);
}

static bool add_slide(const struct assignment *to, const char *name, struct error *error)
{
    struct button *button = to->field;
    if (!names_slide(to->config, name)) {
        error_no_such_section(to->config, SECTION_SCENE, name, error);
        return strchr(error->text, ';') || ini_section(to->config->ini, SECTION_SCENE, name)
                   ? false
                   : error_set(error, "%s; a file is named with its ending, and a folder with a /",
                               error->text);
    }
    struct button_slide *all = array_extend(button->slides, button->slide_count, sizeof(*all));
    if (!all)
        return error_set(error, "out of memory");
    button->slides = all;
    struct button_slide *slide = &all[button->slide_count++];
    bool is_file = !config_scene(to->config, name);
    size_t length = strlen(name);
    *slide = (struct button_slide){.page = is_file ? page_from_name(name, &length) : 0};
    slide->name = strndup(name, length);
    if (slide->name && is_file)
        slide->path = path_absolute(to->folder, slide->name);
    return (slide->name && (slide->path || !is_file)) || error_set(error, "out of memory");
}

/* One name or a list. A comma is part of the name unless what precedes it names a slide too. */
static bool parse_scene(const struct assignment *to, struct error *error)
{
    char *copy = strdup(to->text), *list = copy;
    if (!copy)
        return error_set(error, "out of memory");
    const char *item = ini_next_item(&list);
    bool good = true;
    if (config_scene(to->config, to->text) ||
        (!names_slide(to->config, item) && looks_like_path(to->text)))
        good = add_slide(to, to->text, error);
    else
        for (; good && item; item = ini_next_item(&list))
            good = !*item || add_slide(to, item, error);
    free(copy);
    return good;
}

/* The command is read later, from its entry. */
static bool parse_later(const struct assignment *to, struct error *error)
{
    (void)to, (void)error;
    return true;
}

static const struct key_type key_scene = {.parse = parse_scene, .repeats = true};
static const struct key_type key_area = {.parse = parse_area};
static const struct key_type key_command = {.parse = parse_later};

static const struct key keys[] = {
    {"scene", &key_scene, 0, NULL, .help = "the scenes or files that it is on"},
    {"area", &key_area, offsetof(struct button, area), NULL, .help = "where it is in the picture"},
    {"command", &key_command, 0, NULL, .help = "what a tap on it does"},
};

static const struct key_table table = {keys, COUNT_OF(keys)};

static void button_finish(struct button *button)
{
    for (size_t i = 0; i < button->slide_count; i++) {
        free(button->slides[i].name);
        free(button->slides[i].path);
    }
    free(button->slides);
    free(button->binding.words);
}

/* False if the section has a fault, which has then been reported. */
static bool button_read(struct build *build, const struct section *section, struct button *button)
{
    struct report *report = &build->config->report;
    struct table_binding fields = {&table, .target = button};
    bool good = build_apply(build, section, &fields, 1);
    const struct entry *command = binding_given(&fields, "command");
    if (good && (!command || !binding_given(&fields, "area"))) {
        report_error(report, &section->origin, NULL, "[button %s] has no %s", section->name,
                     command ? "area" : "command");
        good = false;
    }
    if (!command)
        return false;
    button->binding =
        (struct input_binding){.command = command->value, .folder = command->origin.folder};
    struct error error;
    if (input_read_command(build, command, &button->binding, &error))
        return good;
    report_error(report, &command->origin, command->key, "%s", error.text);
    return false;
}

bool buttons_build(struct build *build)
{
    const struct ini *ini = build->config->ini;
    struct input_config *input = &build->config->input;
    input->buttons = calloc(ini_count(ini, SECTION_BUTTON) + 1, sizeof(*input->buttons));
    for (size_t i = 0; input->buttons && i < ini->count; i++) {
        const struct section *section = &ini->sections[i];
        if (section->kind != SECTION_BUTTON)
            continue;
        struct button button = {.name = section->name};
        if (button_read(build, section, &button))
            input->buttons[input->button_count++] = button;
        else
            button_finish(&button);
    }
    return input->buttons;
}

void buttons_finish(struct input_config *input)
{
    for (size_t i = 0; i < input->button_count; i++)
        button_finish(&input->buttons[i]);
    free(input->buttons);
}

static bool is_at_or_below(const char *path, const char *top)
{
    size_t length = strlen(top);
    return strncmp(path, top, length) == 0 &&
           (!path[length] || path[length] == '/' || top[length - 1] == '/');
}

bool button_slide_is_file(const struct button_slide *slide, const char *path, int page)
{
    if (!slide->path || (slide->page && slide->page != page))
        return false;
    size_t length = strlen(path), size = strlen(slide->name);
    return is_at_or_below(path, slide->path) ||
           (size < length && path[length - size - 1] == '/' &&
            strcasecmp(path + length - size, slide->name) == 0);
}
