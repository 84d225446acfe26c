/* [input] */
#include <stdlib.h>
#include <string.h>

#include "button.h"

#define DEFAULT_SEAT "seat0"

/* With less, an ordinary tap would count as a long press. */
#define SHORTEST_LONG_PRESS (200 * MSEC)

static bool parse_idle(const struct assignment *to, struct error *error)
{
    usec_t idle = 0;
    if (!name_equal(to->text, "forever") && !value_duration(to->text, &idle, error))
        return error_set(error, "%s, nor forever", error->text);
    *(usec_t *)to->field = idle ? idle : FOREVER;
    return true;
}

static bool parse_long_press_time(const struct assignment *to, struct error *error)
{
    usec_t time;
    if (!value_duration(to->text, &time, error))
        return false;
    if (time < SHORTEST_LONG_PRESS)
        return error_set(error, "it must be at least %dms", (int)(SHORTEST_LONG_PRESS / MSEC));
    *(usec_t *)to->field = time;
    return true;
}

static bool parse_display(const struct assignment *to, struct error *error)
{
    for (size_t i = 0; i < to->config->display_count; i++) {
        if (name_equal(to->config->displays[i].name, to->text)) {
            *(size_t *)to->field = i;
            return true;
        }
    }
    return error_no_such_section(to->config, SECTION_DISPLAY, to->text, error);
}

static const struct key_type key_idle = {.parse = parse_idle};
static const struct key_type key_long_press_time = {.parse = parse_long_press_time};
static const struct key_type key_display = {.parse = parse_display};

#define AT(field) offsetof(struct input_config, field)

static const struct key keys[] = {
    {"idle", &key_idle, AT(idle), "60s",
     .help = "how long after the last press the visitor has gone"},
    {"long-press-time", &key_long_press_time, AT(long_press_time), "800ms",
     .help = "how long a finger rests for a long press"},
    {"grab", &key_bool, AT(grab), "yes", .help = "keep the keys from the console"},
    {"seat", &key_text, AT(seat), NULL, "the udev seat whose devices are opened", .max = 64},
    {"display", &key_display, AT(display), NULL, .help = "the one under the touch screen"},
};

static const struct key_table table = {keys, COUNT_OF(keys)};

const struct input_binding *input_binding(const struct input_config *input, int trigger)
{
    for (size_t i = 0; i < input->binding_count; i++)
        if (input->bindings[i].trigger == trigger)
            return &input->bindings[i];
    return NULL;
}

bool input_read_command(const struct build *build, const struct entry *entry,
                        struct input_binding *binding, struct error *error)
{
    if (name_equal(entry->value, "none"))
        return true;
    if (!(binding->words = ini_split_words(entry->value, &binding->word_count, error)))
        return false;
    struct report warnings = {0};
    bool good = build->source->checker->check_command(build->config, binding, &warnings, error);
    for (size_t i = 0; good && i < warnings.count; i++)
        report_warning(&build->config->report, &entry->origin, entry->key, "%s",
                       warnings.diagnostics[i].text);
    report_finish(&warnings);
    return good;
}

static bool read_trigger(const struct build *build, const char *name, int *trigger,
                         struct error *error)
{
    struct nearest nearest = {.typed = name};
    if ((*trigger = build->source->checker->find_trigger(name, &nearest)))
        return true;
    for (size_t i = 0; i < table.count; i++)
        nearest_offer(&nearest, keys[i].name);
    error_set(error, "unknown key in [input]%s",
              nearest.best ? ""
                           : ", which takes key-NAME, button-NAME, tap, tap-ZONE, "
                             "swipe-DIRECTION, long-press, long-press-time, on-idle, idle, grab, "
                             "seat, display");
    return nearest_suggest(&nearest, error);
}

static bool add_binding(struct build *build, const struct entry *entry)
{
    struct input_config *input = &build->config->input;
    struct report *report = &build->config->report;
    struct input_binding binding = {.command = entry->value, .folder = entry->origin.folder};
    struct error error;
    if (!read_trigger(build, entry->key, &binding.trigger, &error) ||
        (*entry->value && !input_read_command(build, entry, &binding, &error))) {
        report_error(report, &entry->origin, entry->key, "%s", error.text);
        free(binding.words);
        return true;
    }
    if (!*entry->value)
        return true;
    const struct input_binding *earlier = input_binding(input, binding.trigger);
    if (earlier) {
        /* Each file has its own copy of its folder's name; another file may mean to override. */
        if (earlier->folder == binding.folder)
            report_warning(report, &entry->origin, entry->key, "replaces the earlier '%.200s'",
                           earlier->command);
        free(earlier->words);
        input->bindings[earlier - input->bindings] = binding;
        return true;
    }
    struct input_binding *all = array_extend(input->bindings, input->binding_count, sizeof(*all));
    if (!all) {
        free(binding.words);
        return false;
    }
    input->bindings = all;
    all[input->binding_count++] = binding;
    return true;
}

static bool read_section(struct build *build, const struct section *section,
                         struct table_binding *fields)
{
    struct section settings = *section;
    settings.entries = calloc(section->count + 1, sizeof(*settings.entries));
    settings.count = 0;
    bool ok = settings.entries;
    for (size_t i = 0; ok && i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        if (table_find(&table, entry->key))
            settings.entries[settings.count++] = *entry;
        else if (entry->value && build->config->report.errors < DIAGNOSTIC_LIMIT)
            ok = add_binding(build, entry);
    }
    build_apply(build, &settings, fields, 1);
    free(settings.entries);
    return ok;
}

/* A headless daemon, as in a test or a preview, must not take the keyboard of the machine. */
static bool choose_seat(struct config *config, const struct section *section)
{
    struct input_config *input = &config->input;
    bool wanted = input->binding_count || input->button_count;
    if (!wanted)
        key_free_text(&input->seat);
    if (input->seat || !wanted)
        return true;
    if (config->displays[input->display].spec.backend != BACKEND_HEADLESS)
        return (input->seat = strdup(DEFAULT_SEAT));
    if (section)
        report_warning(&config->report, &section->origin, NULL,
                       "keys and touch screens have no effect on a headless display without "
                       "seat = " DEFAULT_SEAT);
    return true;
}

bool input_build(struct build *build)
{
    struct config *config = build->config;
    const struct ini *ini = config->ini;
    struct table_binding fields = {&table, .target = &config->input};
    table_set_defaults(&table, &config->input);
    for (size_t i = 0; build->source->checker && i < ini->count; i++)
        if (ini->sections[i].kind == SECTION_INPUT &&
            !read_section(build, &ini->sections[i], &fields))
            return false;
    return (!build->source->checker || buttons_build(build)) &&
           choose_seat(config, ini_section(ini, SECTION_INPUT, ""));
}

void input_finish(struct input_config *input)
{
    for (size_t i = 0; i < input->binding_count; i++)
        free(input->bindings[i].words);
    free(input->bindings);
    buttons_finish(input);
    table_release(&table, input);
}
