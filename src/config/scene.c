/* [scene NAME] */
#include <stdlib.h>
#include <string.h>

#include "parts.h"

/* Adds a line of `text`, `title` or `item` to the scene's text, so that they keep their order. */
static bool parse_line(const struct assignment *to, struct error *error)
{
    struct scene *scene = to->field;
    enum menu_key key = to->key->uses;
    size_t index = scene->text != NULL;
    for (const char *at = scene->text; at && *at; at++)
        index += *at == '\n';
    bool is_menu = scene->menu.lines || key != MENU_TEXT;
    if (is_menu && index >= MENU_LINE_LIMIT)
        return error_set(error, "a menu has at most %d lines; make two scenes of it",
                         MENU_LINE_LIMIT);
    struct assignment line = *to;
    line.field = &scene->text;
    if (!key_parse_text(&line, error))
        return false;
    if (is_menu) {
        scene->menu.keys[index] = key;
        scene->menu.lines = index + 1;
    }
    return true;
}

static const struct key_type key_text_line = {
    .parse = parse_line, .repeats = true, .takes_empty = true};
static const struct key_type key_menu_line = {.parse = parse_line, .repeats = true};

static const struct key keys[] = {
    {"image", &key_path, offsetof(struct scene, image), NULL, .help = "the picture"},
    {"text", &key_text_line, 0, NULL, "words; repeat the key for more lines", .max = TEXT_LIMIT,
     .uses = MENU_TEXT},
    {"title", &key_menu_line, 0, NULL, "a heading", .max = TEXT_LIMIT, .uses = MENU_TITLE},
    {"item", &key_menu_line, 0, NULL, "a line of a menu: NAME | PRICE", .max = TEXT_LIMIT,
     .uses = MENU_ITEM},
};

const struct key_table scene_table = {keys, COUNT_OF(keys)};

void scene_finish(struct scene *scene)
{
    free(scene->name);
    free(scene->text);
    table_release(&scene_table, scene);
    look_finish(&scene->look);
    *scene = (struct scene){0};
}

/*
 * Whether an unknown key holds a date, as in `expires = 2027-01-31`. Such a scene must not play for
 * ever.
 */
static bool mentions_date(const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        if (!table_find(&scene_table, entry->key) && !table_find(&look_table, entry->key) &&
            entry_holds_date(entry))
            return true;
    }
    return false;
}

/* As in `item = Combo # 1 | 9.90`. */
static void report_prices_in_comments(struct report *report, const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *at = &section->entries[i];
        if (at->value && at->comment && name_equal(at->key, "item") && strchr(at->comment, '|') &&
            !strchr(at->value, '|'))
            report_error(report, &at->origin, at->key,
                         "a ; or # after '%.200s' starts a comment, which hides the price; put "
                         "all that follows the = in quotes",
                         at->value);
    }
}

static bool scene_read(struct build *build, const struct section *section, struct scene *scene)
{
    struct table_binding bindings[] = {
        {&scene_table, .target = scene},
        {&look_table, .target = &scene->look},
        {&calendar_table, .target = &scene->calendar},
        {&turns_table, .target = &scene->turns},
    };
    bool good = build_apply(build, section, bindings, COUNT_OF(bindings));
    look_mark_given(&bindings[1]);

    struct report *report = &build->config->report;
    report_prices_in_comments(report, section);
    if (!good && (scene->calendar.limited || bindings[2].faulty || mentions_date(section))) {
        report_warning(report, &section->origin, NULL,
                       "[scene %s] is left out: it is dated and has errors", section->name);
        return false;
    }
    if (turns_are_unclear(section, &bindings[3])) {
        report_warning(report, &section->origin, NULL,
                       "[scene %s] is left out: it is not clear whether it is enabled",
                       section->name);
        return false;
    }
    if (!scene->image && !scene->text && !scene->look.caption &&
        !binding_given(&bindings[1], "background")) {
        (good ? report_error : report_warning)(
            report, &section->origin, NULL,
            "[scene %s] is left out: it has no image, text or background", section->name);
        return false;
    }
    if (!scene->image && binding_given(&bindings[1], "fit"))
        report_warning(report, &binding_given(&bindings[1], "fit")->origin, "fit",
                       "has no effect without an image");
    return true;
}

struct scene *scene_add(struct config *config, const char *name)
{
    struct scene *scenes = array_extend(config->scenes, config->scene_count, sizeof(*scenes));
    if (!scenes)
        return NULL;
    config->scenes = scenes;
    struct scene *scene = &scenes[config->scene_count++];
    *scene = (struct scene){.name = strdup(name)};
    calendar_init(&scene->calendar);
    return scene->name ? scene : NULL;
}

bool scenes_build(struct build *build)
{
    struct config *config = build->config;
    for (size_t i = 0; i < config->ini->count; i++) {
        struct section *section = &config->ini->sections[i];
        if (section->kind != SECTION_SCENE)
            continue;
        struct scene *scene = scene_add(config, section->name);
        if (!scene)
            return false;
        if (scene_read(build, section, scene))
            section->slot = config->scene_count;
        else
            scene_finish(&config->scenes[--config->scene_count]);
    }
    return true;
}

const struct scene *config_scene(const struct config *config, const char *name)
{
    const struct section *section = ini_section(config->ini, SECTION_SCENE, name);
    if (section)
        return section->slot ? &config->scenes[section->slot - 1] : NULL;
    /* The demo's have no section, and come last. */
    for (size_t i = config->scene_count; i-- > 0 && config->scenes[i].art;)
        if (name_equal(config->scenes[i].name, name))
            return &config->scenes[i];
    return NULL;
}
