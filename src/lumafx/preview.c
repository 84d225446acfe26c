/* Loads a transition and two slides, and draws frames of it. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lumafx.h"
#include "source/mask.h"
#include "spec/page.h"
#include "util/log.h"
#include "util/value.h"

bool wait_for_asset(struct asset *asset, struct error *error)
{
    if (!asset)
        return error_set(error, "out of memory");
    return asset_wait(asset) || error_set(error, "%s", asset_error(asset));
}

static void drop_masks(struct preview *preview)
{
    for (int i = 0; i < 2; i++) {
        source_unref(preview->masks[i]);
        preview->masks[i] = (struct source){0};
    }
}

static bool load_mask(struct preview *preview, struct fx_job *job, int sweep)
{
    const struct mask_spec *spec = &preview->transition.sweeps[sweep].mask;
    if (spec->shape == MASK_NONE)
        return true;
    struct viewport viewport = viewport_plain(job->size);
    preview->masks[sweep] = source_mask(&job->sources, spec, &viewport);
    if (source_wait_until_loaded(preview->masks[sweep], job->loop, &job->error))
        return true;
    const char *key = spec->shape == MASK_PARTICLES ? "particle" : "mask";
    return error_set(&job->error, "%s%s: %s%s%s", sweep ? "reveal: " : "", key, spec->file,
                     *spec->file ? ": " : "", job->error.text);
}

enum exit_status preview_set_transition(struct preview *preview, struct fx_job *job,
                                        const char *name, bool warn)
{
    drop_masks(preview);
    if (!name && !(name = options_get(&job->options, "transition")))
        name = DEFAULT_TRANSITION;
    struct report report = {0};
    bool ok = config_transition(job->config, name, job->options.settings,
                                job->options.setting_count, NULL, &preview->transition, &report);
    if (!ok)
        error_set(&job->error, "%s", report_first_error(&report));
    else if (warn)
        report_log(&report);
    report_finish(&report);
    if (!ok)
        return STATUS_USAGE;
    ok = load_mask(preview, job, 0) && (!preview->transition.curtain || load_mask(preview, job, 1));
    if (preview->transition.default_duration && source_is_matte(preview->masks[0]))
        preview->transition.duration = source_status(preview->masks[0]).clip.length;
    return ok ? STATUS_DONE : STATUS_FAILED;
}

/* Fills in the slide for an argument that names a scene or, failing that, a file. */
static bool spec_from_argument(const struct fx_job *job, const char *argument,
                               struct slide_spec *spec, struct error *error)
{
    const struct scene *scene = config_scene(job->config, argument);
    if (scene) {
        usec_t hold;
        look_apply(&scene->look, spec, &hold);
        slide_set_image(spec, scene->image);
        spec->menu = scene->menu;
        snprintf(spec->text, sizeof(spec->text), "%s", scene->text ? scene->text : "");
        return true;
    }
    char *path = path_absolute(NULL, argument);
    bool fits = path && strlen(path) < PATH_MAX;
    slide_set_image(spec, path);
    free(path);
    return fits || error_set(error, "cannot make '%.200s' an absolute path", argument);
}

bool preview_open_slide(struct preview *preview, struct fx_job *job, int side,
                        const struct viewport *viewport)
{
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    spec.background = job->config->displays[0].background;
    spec.has_background = job->config->displays[0].has_background;
    spec.caption_position = POSITION_BOTTOM;
    const char *argument = job->argument_count ? job->arguments[side] : NULL;
    uint32_t color = 0;
    bool is_color = argument && value_color(argument, &color, &job->error);
    int fd = argument && strcmp(argument, "-") == 0 ? STDIN_FILENO : -1;
    if (!argument && !job->text)
        spec.art = ART_DEMO_FIRST + side;
    else if (argument && !is_color && !spec_from_argument(job, argument, &spec, &job->error))
        return false;
    if (job->text) {
        memset(spec.text, 0, sizeof(spec.text));
        snprintf(spec.text, sizeof(spec.text), "%s", job->text);
    }
    look_apply(&job->look, &spec, &preview->hold);
    if (is_color)
        spec.background = color;
    struct slide_request request = {.spec = &spec, .fd = fd, .viewport = viewport};
    preview->slides[side] = source_open(&job->sources, &request);
    return true;
}

bool preview_wait_for_slide(const struct preview *preview, struct fx_job *job, int side)
{
    const char *argument = job->argument_count ? job->arguments[side]
                           : job->text         ? "--text"
                                               : "a built-in picture";
    return source_wait_until_loaded(preview->slides[side], job->loop, &job->error) ||
           error_set(&job->error, "%s: %s%s", argument, job->error.text,
                     *argument == '#' ? " (a colour is #rgb or #rrggbb)" : "");
}

bool preview_set_slides(struct preview *preview, struct fx_job *job)
{
    struct viewport viewport = viewport_plain(job->size);
    if (!preview_open_slide(preview, job, 0, &viewport) ||
        !preview_open_slide(preview, job, 1, &viewport) ||
        !preview_wait_for_slide(preview, job, 0) || !preview_wait_for_slide(preview, job, 1))
        return false;
    /* As on a screen, the new slide's clip starts when the transition first shows it. */
    bool only_after_moves = !source_can_change(preview->slides[0]);
    preview->starts[0] = preview->hold;
    preview->starts[1] = 0;
    if (job->time >= 0)
        preview->starts[only_after_moves] = job->time;
    /* A clip that breaks off never gets to a later pass. */
    for (int side = 0; side < 2; side++) {
        struct clip_info clip = source_status(preview->slides[side]).clip;
        if (clip.kind != CLIP_NONE && preview->starts[side] >= clip.length)
            source_wait_for(preview->slides[side], clip.length - 1);
    }
    return true;
}

bool preview_check_clips(const struct preview *preview, struct fx_job *job)
{
    for (int side = 0; side < 2; side++) {
        const char *error = source_status(preview->slides[side]).error;
        if (error)
            return error_set(&job->error, "%s: %s", job->arguments[side], error);
    }
    for (int sweep = 0; sweep < 2; sweep++) {
        const char *error = source_status(preview->masks[sweep]).error;
        if (error)
            return error_set(&job->error, "mask: %s: %s",
                             preview->transition.sweeps[sweep].mask.file, error);
    }
    return true;
}

void preview_finish(struct preview *preview)
{
    drop_masks(preview);
    source_unref(preview->slides[0]);
    source_unref(preview->slides[1]);
}

/* Puts a slide where it is after `position` on the screen: a clip, or a picture that pans. */
static void set_position(const struct preview *preview, int side, usec_t position)
{
    struct pan_zoom_timing timing = {
        .playback = {.position = position, .end = FOREVER},
        .length = pan_zoom_length(preview->hold > 0 ? preview->hold : DEFAULT_HOLD,
                                  2 * preview->transition.duration),
        .turn = side,
    };
    source_move(preview->slides[side], &timing);
    source_wait_for(preview->slides[side], position + FRAME_TIME_ROUNDING);
}

bool preview_draw(const struct preview *preview, struct blender *blender, struct pose pose,
                  usec_t time, const struct frame *frame)
{
    struct composition_inputs inputs = {
        .sides =
            {
                [POSE_CURRENT] = preview->slides[0],
                [POSE_INCOMING] = preview->slides[1],
                [POSE_COLOR] = source_color(preview->transition.color),
            },
        .transition = &preview->transition,
        .masks = preview->masks,
    };
    const struct transition *transition = &preview->transition;
    usec_t hidden = sweep_length(transition, SWEEP_CLOSING);
    set_position(preview, 0, MAX_OF(preview->starts[0] + time, 0));
    set_position(preview, 1, preview->starts[1] + MAX_OF(time - hidden, 0));
    if (pose.time < 1 && source_is_matte(preview->masks[pose.sweep]))
        source_matte_wait_for(preview->masks[pose.sweep], &transition->sweeps[pose.sweep],
                              pose.time);
    struct composition composition;
    struct layers layers;
    struct surface surface = surface_of(frame);
    composition_init(&composition, &inputs, pose); /* cannot fail: both slides have loaded */
    composition_layers(&composition, time, &layers);
    blender_draw_layers(blender, &layers, &surface);
    return composition_can_change(&composition);
}
