#include "diagnose/check.h"

#include <stdlib.h>

#include "check_buttons.h"
#include "check_overlays.h"
#include "check_slides.h"
#include "command/binding.h"
#include "config/document.h"
#include "config/transition.h"
#include "forecast.h"
#include "input/trigger.h"
#include "show/slide_name.h"
#include "sign/problems.h"
#include "util/log.h"

#define SCAN_TIMEOUT (30 * SECOND)

/* Checks the mask files that a section's `transition` names by their paths. */
static void check_look(const struct check *check, const struct look *look, const char *section,
                       const char *name)
{
    for (size_t i = 0; i < look->transitions.count; i++)
        if (look->transitions.at[i][0] == '/')
            check_masks(check, look->transitions.at[i], section, name, "transition");
}

/* Whether any playlist has the slide that a `goto` names. One that did not answer may have it. */
static bool may_have_slide(const struct config_generation *generation, const struct change *change)
{
    struct slide_name typed;
    slide_name_init(&typed, change->slide, change->folder);
    bool found = false;
    for (size_t i = 0; !found && i < generation->config->playlist_count; i++) {
        const struct listing *listing = generation->playlists[i].listing;
        found = !listing || slide_name_is_listed(&typed, listing);
    }
    slide_name_finish(&typed);
    return found;
}

/* Checks the picture, the slide and the mask that a binding's command names. */
static void check_binding(const struct check *check, const struct config_generation *generation,
                          const struct input_binding *binding, const char *section,
                          const char *name, const char *key)
{
    struct change *change = binding_change(binding, check->config);
    if (change && change->path)
        check_image(check, section, name, key, change->path);
    /* Only a warning, since the slide may be added to its folder later. */
    if (change && change->slide && !may_have_slide(generation, change))
        config_add_warning(check->config, section, name, key, change->slide,
                           "no playlist has this slide; `show` takes any scene or file");
    if (change && change->transition && change->transition[0] == '/')
        check_masks(check, change->transition, section, name, key);
    change_unref(change);
}

static void report_slides_ini_note(void *report, bool warning, const char *text)
{
    (warning ? report_warning : report_error)(report, &(struct origin){.order = UINT_MAX}, NULL,
                                              "%s", text);
}

/* Waits for the listings, and then checks all that the config names. */
static void check_all(const struct check *check, const struct config_generation *generation)
{
    struct config *config = generation->config;
    if (!simd_supported(config->daemon.simd))
        config_add_error(config, "daemon", "", "simd", simd_name(config->daemon.simd),
                         "this CPU does not have it");
    for (usec_t end = clock_now() + SCAN_TIMEOUT;
         !config_generation_is_listed(generation) && clock_now() < end;)
        sd_event_run(check->loop, SECOND);
    config_generation_for_each_note(generation, report_slides_ini_note, &config->report);
    for (size_t i = 0; i < config->scene_count; i++) {
        const struct scene *scene = &config->scenes[i];
        check_look(check, &scene->look, "scene", scene->name);
        check->good_scenes[i] =
            !scene->image || check_image(check, "scene", scene->name, "image", scene->image);
    }
    for (size_t i = 0; i < config->playlist_count; i++) {
        check_look(check, &config->playlists[i].look, "playlist", config->playlists[i].name);
        check_slides(check, &generation->playlists[i]);
    }
    for (size_t i = 0; i < config_transition_count(config); i++) {
        const char *name = config_transition_name(config, i);
        if (!config_transition_summary(config, i))
            check_masks(check, name, "transition", name, NULL);
    }
    check_overlays(check);
    for (size_t i = 0; i < config->input.binding_count; i++) {
        const struct input_binding *binding = &config->input.bindings[i];
        check_binding(check, generation, binding, "input", "", trigger_name(binding->trigger));
    }
    for (size_t i = 0; i < config->input.button_count; i++) {
        const struct button *button = &config->input.buttons[i];
        check_button(check, generation, button);
        check_binding(check, generation, &button->binding, "button", button->name, "command");
    }
}

/*
 * Warns if an untrusted clock would hold a schedule back. That is no fault of the file, which may
 * be meant for another machine.
 */
static void check_clock(const struct config *config)
{
    const struct schedule *night = problems_clock_schedule(config);
    if (night && clock_status(&(struct clock_monitor){0}, clock_now()) == CLOCK_STATUS_UNTRUSTED)
        printf("Warning: [schedule %s]: " CLOCK_PROBLEM "\n", night->name);
}

bool check_run(struct config *config)
{
    sd_event *loop = NULL;
    struct error error = {"out of memory"};
    bool ok = false;
    struct loader *loader = sd_event_new(&loop) >= 0 ? loader_create(loop, &error) : NULL;
    struct config_generation *generation =
        loader ? config_generation_create(config, loader, NULL, NULL) : NULL;
    struct media *media = generation ? media_create(loop, NULL, NULL) : NULL;
    bool *good_scenes = media ? calloc(config->scene_count + 1, sizeof(bool)) : NULL;
    if (good_scenes) {
        /* A running sign may need the hardware decoders. */
        media_set_decoder(media, DECODER_SOFTWARE);
        check_all(&(struct check){config, loop, {loader, media}, good_scenes}, generation);
        free(good_scenes);
        report_log(&config->report);
        ok = !config->report.errors;
        forecast_print(generation, clock_wall());
        check_clock(config);
    } else {
        log_error("%s", error.text);
    }
    if (!loader)
        config_destroy(config);
    config_generation_destroy(generation);
    media_destroy(media);
    loader_destroy(loader);
    sd_event_unref(loop);
    return ok;
}
