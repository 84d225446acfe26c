/* lumafx mask and lumafx sheet */
#include <math.h>

#include "image/encode.h"
#include "lumafx.h"
#include "movie.h"

#define DEFAULT_FRAMES 16
#define SHEET_PIXEL_LIMIT (1 << 28)

bool job_writes_png(struct job *job)
{
    static const char *const others[] = {".webp", ".y4m", ".jpg", ".jpeg", ".gif",
                                         ".bmp",  ".pgm", ".ppm", ".tif",  ".tiff"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_extension(job->output, others[i]))
            return error_set(&job->error, "-o: this writes a PNG, not a %s file", others[i]);
    return true;
}

static bool write_mask(const struct stage *stage, struct job *job)
{
    if (!stage->masks[0])
        return error_set(&job->error, "%s has no mask; choose one with --transition or --mask",
                         stage->transition.name);
    const struct plane *plane = &asset_values(stage->masks[0])->plane;
    FILE *file = output_open(job->output, &job->error);
    return file && output_close(file, job->output,
                                encode_plane(file, plane, job->depth, &job->error), &job->error);
}

/* From black to white each channel is the weight, as the blender itself rounds it. */
static void draw_weights(const struct stage *stage, struct job *job, double progress,
                         const struct frame *cell)
{
    struct sweep sweep = stage->transition.sweeps[0];
    sweep.easing.kind = EASING_LINEAR;
    sweep.edge.halo = false;
    struct blend blend =
        blend_sweep(&sweep, stage->masks[0] ? asset_values(stage->masks[0]) : NULL,
                    (struct picture){.color = 0}, (struct picture){.color = 0xffffff}, progress);
    struct surface surface = surface_of(cell);
    blender_draw(job->blender, &blend, &surface);
    for (int y = 0; y < cell->size.height; y++)
        for (int x = 0; x < cell->size.width; x++)
            frame_row(cell, y)[x] <<= 24;
}

static bool write_sheet(const struct stage *stage, struct job *job)
{
    int frames = job->frames ? job->frames : DEFAULT_FRAMES;
    int columns = job->columns ? job->columns : (int)ceil(sqrt(frames));
    int rows = (frames + columns - 1) / columns;
    struct size cell = job->size, size = {cell.width * columns, cell.height * rows};
    if ((int64_t)size.width * size.height > SHEET_PIXEL_LIMIT)
        return error_set(&job->error,
                         "a sheet of %dx%d is over the limit of %d megapixels; lower --size or "
                         "--frames",
                         size.width, size.height, SHEET_PIXEL_LIMIT / 1000000);
    struct frame sheet;
    if (!frame_alloc(&sheet, size))
        return error_set(&job->error, "out of memory");
    for (int k = 0; k < rows * columns; k++) {
        struct frame part =
            frame_part(&sheet, (struct rect){k % columns * cell.width, k / columns * cell.height,
                                             cell.width, cell.height});
        /* Cells that are left over stay clear, like the first. */
        draw_weights(stage, job, k < frames ? (double)k / (frames - 1) : 0, &part);
        progress_show("sheet", (double)k / (rows * columns));
    }
    bool good = output_png(job->output, &sheet, true, &job->error);
    frame_free(&sheet);
    return good;
}

static enum status run_export(struct job *job, bool (*write)(const struct stage *, struct job *))
{
    if (!job_writes_png(job))
        return STATUS_USAGE;
    struct stage stage = {0};
    enum status status = stage_set_transition(&stage, job, NULL, true);
    if (status == STATUS_DONE && !write(&stage, job))
        status = STATUS_FAILED;
    stage_finish(&stage);
    return status;
}

enum status command_mask(struct job *job)
{
    return run_export(job, write_mask);
}

enum status command_sheet(struct job *job)
{
    return run_export(job, write_sheet);
}
