#include "config/config.h"

#include <stdlib.h>

#include "config/overlay.h"
#include "config/snapshot.h"
#include "config/web_ini.h"
#include "layers.h"
#include "parts.h"

static const struct key_table *const option_tables[] = {&daemon_table, &display_table,
                                                        &playlist_table, &look_table};

enum option_kind config_option(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(option_tables); i++)
        if (table_find(option_tables[i], key))
            return table_option(option_tables[i], key);
    return transition_option(key);
}

void config_print_options(FILE *file)
{
    fputs("\nAs in [daemon]:\n", file);
    table_print_options(&daemon_table, file);
    fputs("\nAs in [display]:\n", file);
    table_print_options(&display_table, file);
    fputs("\nAs in [playlist]:\n", file);
    table_print_options(&playlist_table, file);
    for (size_t i = 0; i < look_table.count; i++)
        if (!table_find(&display_table, look_table.keys[i].name))
            table_print_option(&look_table.keys[i], file);
}

bool error_no_such_section(const struct config *config, enum section_kind kind, const char *name,
                           struct error *error)
{
    if (ini_section(config->ini, kind, name))
        return error_set(error, "[%s %.200s] was left out", section_word(kind), name);
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < config->ini->count; i++)
        if (config->ini->sections[i].kind == kind)
            nearest_offer(&nearest, config->ini->sections[i].name);
    error_set(error, "there is no [%s %.200s]", section_word(kind), name);
    return nearest_suggest(&nearest, error);
}

bool build_apply(struct build *build, const struct section *section, struct table_binding *bindings,
                 size_t count)
{
    return section_apply(section, bindings, count, build->config, &build->config->report);
}

void build_override(struct build *build, struct table_binding *bindings, size_t count)
{
    struct config *config = build->config;
    for (size_t i = 0; i < build->overrides->count; i++) {
        struct section one = {.entries = &build->overrides->entries[i], .count = 1};
        if (!build->refused[i] && !section_apply(&one, bindings, count, config, &config->report))
            build->refused[i] = config->bad_overrides = true;
    }
}

bool config_overrides_valid(const struct config *config)
{
    return !config->bad_overrides;
}

bool config_write_snapshot(const char *file, bool optional, FILE *snapshot)
{
    struct report report = {0};
    struct ini_layers *layers =
        layers_load(file, optional, (struct snapshot){snapshot, false}, &report);
    bool ok = layers;
    layers_destroy(layers);
    report_finish(&report);
    return ok;
}

/* Fills a config in from its layers, which are NULL without memory. On failure it destroys it. */
static struct config *build_from_layers(struct config *config, const struct config_source *source)
{
    struct section overrides = section_of_settings(source->overrides, source->override_count, NULL);
    struct build build = {config, source, &overrides, calloc(overrides.count + 1, sizeof(bool))};
    bool built = config->layers && overrides.entries && build.refused &&
                 (config->ini = layers_merge(config->layers, source, &config->report)) &&
                 transitions_build(&build) && scenes_build(&build) && overlays_build(&build) &&
                 playlists_build(&build) && schedules_build(&build) && displays_build(&build) &&
                 web_playlists_build(&build) && daemon_build(&build) &&
                 transitions_override(&build) && input_build(&build);
    free(overrides.entries);
    free(build.refused);
    if (built) {
        config->loaded_at = clock_now();
        return config;
    }
    config_destroy(config);
    return NULL;
}

struct config *config_load(const struct config_source *source)
{
    return config_load_snapshot(source, NULL);
}

struct config *config_load_snapshot(const struct config_source *source, FILE *snapshot)
{
    struct snapshot replay = {snapshot, snapshot != NULL};
    struct config *config = calloc(1, sizeof(*config));
    if (!config)
        return NULL;
    config->layers = layers_load(source->file, source->file_optional, replay, &config->report);
    return build_from_layers(config, source);
}

struct config *config_try_web_ini(const struct config *config, const struct config_source *source,
                                  const char *text)
{
    struct config *trial = calloc(1, sizeof(*trial));
    if (!trial)
        return NULL;
    trial->layers = layers_try(config->layers, text, &trial->report);
    return build_from_layers(trial, source);
}

void config_destroy(struct config *config)
{
    if (!config)
        return;
    table_release(&daemon_table, &config->daemon);
    for (size_t i = 0; i < config->display_count; i++) {
        free(config->displays[i].name);
        table_release(&display_table, &config->displays[i]);
    }
    for (size_t i = 0; i < config->playlist_count; i++)
        playlist_finish(&config->playlists[i]);
    for (size_t i = 0; i < config->scene_count; i++)
        scene_finish(&config->scenes[i]);
    for (size_t i = 0; i < config->schedule_count; i++)
        free(config->schedules[i].name);
    for (size_t i = 0; i < config->overlay_count; i++)
        overlay_finish(&config->overlays[i]);
    free(config->overlays);
    free(config->displays);
    free(config->playlists);
    free(config->scenes);
    free(config->schedules);
    input_finish(&config->input);
    transitions_destroy(config->transitions);
    ini_destroy(config->ini);
    layers_destroy(config->layers);
    report_finish(&config->report);
    free(config);
}
