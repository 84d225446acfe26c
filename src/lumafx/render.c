/* lumafx render: one frame of a transition as a PNG, or all of it as an animation. */
#include <math.h>
#include <string.h>

#include "lumafx.h"
#include "movie.h"

#define FRAME_LIMIT 100000

void frame_shrink(const struct frame *from, const struct frame *to, int factor)
{
    for (int y = 0; y < to->size.height; y++) {
        int rows = MIN_OF(factor, from->size.height - y * factor);
        for (int x = 0; x < to->size.width; x++) {
            int columns = MIN_OF(factor, from->size.width - x * factor);
            uint32_t red = 0, green = 0, blue = 0, count = (uint32_t)(rows * columns);
            for (int i = 0; i < rows; i++) {
                const uint32_t *pixel = frame_row(from, y * factor + i) + x * factor;
                for (int j = 0; j < columns; j++) {
                    red += pixel[j] >> 16 & 0xff;
                    green += pixel[j] >> 8 & 0xff;
                    blue += pixel[j] & 0xff;
                }
            }
            count = MAX_OF(count, 1);
            frame_row(to, y)[x] =
                0xff000000 | red / count << 16 | green / count << 8 | blue / count;
        }
    }
}

bool preview_write_movie(const struct preview *preview, struct fx_job *job, const char *path,
                         int shrink, const char *label)
{
    struct error *error = &job->error;
    struct movie movie = {
        .format = movie_format_of(path),
        .path = path,
        .size = size_shrunk(job->size, shrink),
        .fps = job->fps ? job->fps : DEFAULT_FPS,
        .quality = job->quality,
    };
    double steps = fmax(1, round((double)preview->transition.duration * movie.fps / SECOND));
    double hold_frames = round((double)preview->hold * movie.fps / SECOND);
    if (steps + 2 * hold_frames >= FRAME_LIMIT)
        return error_set(error, "duration, hold and fps make more than %d frames", FRAME_LIMIT);
    int count = (int)(steps + 2 * hold_frames) + 1;

    struct frame full = {0}, small = {0};
    bool ok = movie.format->open(&movie, error);
    if (ok && (!frame_alloc(&full, job->size) || (shrink > 1 && !frame_alloc(&small, movie.size))))
        ok = error_set(error, "out of memory");
    double drawn_progress = -1;
    bool moves = false;
    for (int i = 0; ok && i < count; i++) {
        progress_show(label, (double)i / count);
        double progress = CLAMP_TO((i - hold_frames) / steps, 0, 1);
        usec_t time = i * SECOND / movie.fps;
        if (progress != drawn_progress || moves) {
            struct pose pose = transition_pose(&preview->transition, progress);
            usec_t in_transition = llround((i - hold_frames) * SECOND / movie.fps);
            moves = preview_draw(preview, job->blender, pose, in_transition, &full);
            drawn_progress = progress;
            frame_shrink(&full, &small, shrink);
        }
        ok = preview_check_clips(preview, job) &&
             movie.format->add(&movie, shrink > 1 ? &small : &full, time, error);
    }
    frame_free(&full);
    frame_free(&small);
    return movie.format->close(&movie, ok, count * SECOND / movie.fps, error);
}

static bool render_still(const struct preview *preview, struct fx_job *job)
{
    struct frame frame;
    if (!frame_alloc(&frame, job->size))
        return error_set(&job->error, "out of memory");
    usec_t time = llround(job->progress * (double)preview->transition.duration);
    preview_draw(preview, job->blender, transition_pose(&preview->transition, job->progress), time,
                 &frame);
    bool ok =
        preview_check_clips(preview, job) && output_png(job->output, &frame, false, &job->error);
    frame_free(&frame);
    return ok;
}

enum exit_status command_render(struct fx_job *job)
{
    bool still = job->progress >= 0;
    if (still && !check_png_output(job))
        return STATUS_USAGE;
    if (!still && !movie_format_of(job->output)) {
        error_set(&job->error, "-o: an animation is NAME.webp, NAME.y4m, - or a pattern such as "
                               "f-%%03d.png; --progress gives a single PNG");
        return STATUS_USAGE;
    }
    struct preview preview = {0};
    enum exit_status status = preview_set_transition(&preview, job, NULL, true);
    if (still && job->time < 0)
        job->time = 0; /* a single frame has no hold before it */
    if (status == STATUS_DONE &&
        !(preview_set_slides(&preview, job) &&
          (still ? render_still(&preview, job)
                 : preview_write_movie(&preview, job, job->output, 1, "render"))))
        status = STATUS_FAILED;
    preview_finish(&preview);
    return status;
}
