#include "lumad/check.h"

#include <string.h>

#include "config/transition.h"
#include "input/trigger.h"
#include "loader/asset.h"
#include "lumad/binding.h"
#include "lumad/edition.h"
#include "pixel/renderer.h"
#include "util/log.h"

#define SCAN_PATIENCE (30 * SECOND)

/* A small picture shows as well as a large one whether a file can be read. */
static const struct viewport viewport = {.canvas = {320, 180}, .window = {0, 0, 320, 180}};

static void check_asset(struct config *config, struct asset *asset, const char *section,
                        const char *name, const char *key, const char *value)
{
    if (!asset || !asset_wait(asset))
        config_blame(config, section, name, key, value,
                     asset ? asset_error(asset) : "out of memory");
    asset_unref(asset);
}

static void check_image(struct loader *loader, struct config *config, const char *section,
                        const char *name, const char *key, const char *path)
{
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    snprintf(spec.image, sizeof(spec.image), "%s", path);
    check_asset(config, asset_slide(loader, &spec, 0, -1, &viewport), section, name, key, path);
}

/* `key` is NULL for a [transition] section, where the mask's own key is at fault. */
static void check_masks(struct loader *loader, struct config *config, const char *transition,
                        const char *section, const char *name, const char *key)
{
    struct transition settled;
    struct report known = {0}; /* the config's report has these already */
    bool exists = config_transition(config, transition, NULL, 0, NULL, &settled, &known);
    report_finish(&known);
    /* A curtain that opens by another transition has that one checked on its own. */
    const struct mask_spec *mask = &settled.sweeps[0].mask;
    if (!exists || !*mask_source(mask))
        return;
    if (!key)
        key = mask->shape == MASK_FILE ? "mask" : "particle";
    check_asset(config, asset_mask(loader, mask, &viewport), section, name, key, mask_source(mask));
}

static void check_look(struct loader *loader, struct config *config, const struct look *look,
                       const char *section, const char *name)
{
    for (size_t i = 0; i < look->transitions.count; i++)
        if (look->transitions.at[i][0] == '/')
            check_masks(loader, config, look->transitions.at[i], section, name, "transition");
}

/* The files in folders come and go, so only those that are named one by one are opened. */
static void check_playlist(struct loader *loader, struct config *config, const struct feed *feed)
{
    const struct playlist *playlist = feed->playlist;
    const struct listing *listing = feed->listing;
    check_look(loader, config, &playlist->look, "playlist", playlist->name);
    for (size_t i = 0; i < playlist->source_count; i++) {
        const char *path = playlist->sources[i].path;
        /* The watch has logged why. The package makes the default folder, so it may be yet to come.
         */
        if (path && (!listing || listing->unreachable & source_bit(i)) &&
            strcmp(path, DEFAULT_FOLDER) != 0)
            config_blame(config, "playlist", playlist->name, "slide", path, "cannot be read");
    }
    if (listing && !listing->count && !listing->unreachable)
        log_warning("[playlist %s] has no slides yet", playlist->name);
    for (size_t i = 0; listing && i < listing->count; i++) {
        const struct slide_source *source = &playlist->sources[listing->entries[i].source];
        if (!source->scene && strcmp(source->path, listing_name(listing, i)) == 0)
            check_image(loader, config, "playlist", playlist->name, "slide", source->path);
    }
}

static void check_binding(struct loader *loader, struct config *config,
                          const struct input_binding *binding)
{
    const char *key = trigger_name(binding->trigger);
    struct change *change = binding_change(binding, config);
    if (change && change->path)
        check_image(loader, config, "input", "", key, change->path);
    if (change && change->transition && change->transition[0] == '/')
        check_masks(loader, config, change->transition, "input", "", key);
    change_unref(change);
}

static void check_files(sd_event *loop, struct loader *loader, const struct edition *edition)
{
    struct config *config = edition->config;
    if (!simd_supported(config->daemon.simd))
        config_blame(config, "daemon", "", "simd", simd_name(config->daemon.simd),
                     "this CPU does not have it");
    for (usec_t end = clock_now() + SCAN_PATIENCE;
         !edition_is_listed(edition) && clock_now() < end;)
        sd_event_run(loop, SECOND);
    for (size_t i = 0; i < config->playlist_count; i++)
        check_playlist(loader, config, &edition->feeds[i]);
    for (size_t i = 0; i < config->scene_count; i++) {
        const struct scene *scene = &config->scenes[i];
        check_look(loader, config, &scene->look, "scene", scene->name);
        if (scene->image)
            check_image(loader, config, "scene", scene->name, "image", scene->image);
    }
    for (size_t i = 0; i < config_transition_count(config); i++) {
        const char *name = config_transition_name(config, i);
        if (!config_transition_summary(config, i))
            check_masks(loader, config, name, "transition", name, NULL);
    }
    for (size_t i = 0; i < config->input.binding_count; i++)
        check_binding(loader, config, &config->input.bindings[i]);
}

bool check_run(struct config *config)
{
    sd_event *loop = NULL;
    struct error error = {"out of memory"};
    bool ok = false;
    struct loader *loader = sd_event_new(&loop) >= 0 ? loader_create(loop, &error) : NULL;
    struct edition *edition = loader ? edition_create(config, loader, NULL, NULL) : NULL;
    if (edition) {
        check_files(loop, loader, edition);
        report_log(&config->report);
        ok = !config->report.errors;
        forecast_print(edition, clock_wall());
    } else {
        log_error("%s", error.text);
    }
    if (!loader)
        config_destroy(config);
    edition_destroy(edition);
    loader_destroy(loader);
    sd_event_unref(loop);
    return ok;
}
