/* lumafx render */
#include <math.h>
#include <string.h>

#include "lumafx.h"
#include "movie.h"

#define FRAME_LIMIT 100000

/* Each pixel of `to` is the mean of a square of `factor` pixels a side, or what there is of it. */
static void frame_shrink(const struct frame *from, const struct frame *to, int factor)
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

static void draw(const struct stage *stage, struct job *job, double time, const struct frame *frame)
{
    struct blend blend = stage_blend(stage, time);
    struct surface surface = surface_of(frame);
    blender_draw(job->blender, &blend, &surface);
}

bool stage_film(const struct stage *stage, struct job *job, const char *path, int shrink,
                const char *label)
{
    struct error *error = &job->error;
    struct movie movie = {
        .format = movie_format_of(path),
        .path = path,
        .size = {(job->size.width + shrink - 1) / shrink, (job->size.height + shrink - 1) / shrink},
        .fps = job->fps ? job->fps : DEFAULT_FPS,
        .quality = job->quality,
    };
    double steps = fmax(1, round((double)stage->transition.duration * movie.fps / SECOND));
    double rest = round((double)stage->hold * movie.fps / SECOND);
    if (steps + 2 * rest >= FRAME_LIMIT)
        return error_set(error, "duration, hold and fps make more than %d frames", FRAME_LIMIT);
    int count = (int)(steps + 2 * rest) + 1;

    struct frame full = {0}, small = {0};
    bool good = movie.format->open(&movie, error);
    if (good &&
        (!frame_alloc(&full, job->size) || (shrink > 1 && !frame_alloc(&small, movie.size))))
        good = error_set(error, "out of memory");
    double drawn = -1;
    for (int i = 0; good && i < count; i++) {
        progress_show(label, (double)i / count);
        double time = CLAMP_TO((i - rest) / steps, 0, 1);
        if (time != drawn) {
            draw(stage, job, drawn = time, &full);
            frame_shrink(&full, &small, shrink);
        }
        good =
            movie.format->add(&movie, shrink > 1 ? &small : &full, i * SECOND / movie.fps, error);
    }
    frame_free(&full);
    frame_free(&small);
    return movie.format->close(&movie, good, count * SECOND / movie.fps, error);
}

static bool render_still(const struct stage *stage, struct job *job)
{
    struct frame frame;
    if (!frame_alloc(&frame, job->size))
        return error_set(&job->error, "out of memory");
    draw(stage, job, job->progress, &frame);
    bool good = output_png(job->output, &frame, false, &job->error);
    frame_free(&frame);
    return good;
}

enum status command_render(struct job *job)
{
    bool still = job->progress >= 0;
    if (still && !job_writes_png(job))
        return STATUS_USAGE;
    if (!still && !movie_format_of(job->output)) {
        error_set(&job->error, "-o: an animation is NAME.webp, NAME.y4m, - or a pattern such as "
                               "f-%%03d.png; --progress gives a single PNG");
        return STATUS_USAGE;
    }
    struct stage stage = {0};
    enum status status = stage_set_transition(&stage, job, NULL, true);
    if (status == STATUS_DONE &&
        !(stage_set_pictures(&stage, job) &&
          (still ? render_still(&stage, job) : stage_film(&stage, job, job->output, 1, "render"))))
        status = STATUS_FAILED;
    stage_finish(&stage);
    return status;
}
