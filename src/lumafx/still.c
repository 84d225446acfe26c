/* lumafx still: one slide by itself, as a thumbnail or to preview a message. */
#include <string.h>

#include "config/viewport.h"
#include "lumafx.h"
#include "movie.h"

static bool is_jpeg(const char *path)
{
    return has_extension(path, ".jpg") || has_extension(path, ".jpeg");
}

/* The whole screen, upright, with the first display's margin. */
static struct viewport still_viewport(const struct fx_job *job)
{
    struct display_config display = job->config->displays[0];
    display.rotate = 0;
    display.wall = display.tile = (struct size){1, 1};
    return display_viewport(&display, job->size, 0);
}

static bool load(struct preview *preview, struct fx_job *job)
{
    struct viewport viewport = still_viewport(job);
    preview->slides[1] = source_color(0);
    if (!preview_open_slide(preview, job, 0, &viewport) || !preview_wait_for_slide(preview, job, 0))
        return false;
    /* Of a clip that is too short for --time, the middle says more than the end. */
    struct clip_info clip = source_status(preview->slides[0]).clip;
    preview->starts[0] = MAX_OF(job->time, 0);
    if (clip.kind != CLIP_NONE && job->time >= clip.length)
        preview->starts[0] = clip.length / 2;
    return true;
}

static bool draw(const struct preview *preview, struct fx_job *job)
{
    struct frame full = {0}, small = {0};
    bool ok =
        frame_alloc(&full, job->size) && frame_alloc(&small, size_shrunk(job->size, job->shrink));
    if (ok) {
        preview_draw(preview, job->blender, transition_pose(&preview->transition, 0), 0, &full);
        frame_shrink(&full, &small, job->shrink);
        ok = preview_check_clips(preview, job) &&
             (is_jpeg(job->output) ? output_jpeg(job->output, &small, job->quality, &job->error)
                                   : output_png(job->output, &small, false, &job->error));
    } else {
        error_set(&job->error, "out of memory");
    }
    frame_free(&full);
    frame_free(&small);
    return ok;
}

enum exit_status command_still(struct fx_job *job)
{
    if (!is_jpeg(job->output) && !check_png_output(job)) {
        error_set(&job->error, "-o: this writes a PNG or a JPEG, not a %s file",
                  strrchr(job->output, '.'));
        return STATUS_USAGE;
    }
    struct preview preview = {0};
    enum exit_status status = preview_set_transition(&preview, job, "cut", false);
    if (status == STATUS_DONE && !(load(&preview, job) && draw(&preview, job)))
        status = STATUS_FAILED;
    preview_finish(&preview);
    return status;
}
