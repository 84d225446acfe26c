/* lumafx mask and lumafx sheet: a transition's mask as an image, or its frames as a sprite sheet.
 */
#include <math.h>
#include <string.h>

#include "image/encode.h"
#include "lumafx.h"
#include "mask/moving.h"
#include "movie.h"
#include "source/mask.h"

#define DEFAULT_FRAMES 16
#define SHEET_PIXEL_LIMIT (1 << 28)

bool check_png_output(struct fx_job *job)
{
    static const char *const others[] = {".webp", ".y4m", ".jpg", ".jpeg", ".gif",
                                         ".bmp",  ".pgm", ".ppm", ".tif",  ".tiff"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_extension(job->output, others[i]))
            return error_set(&job->error, "-o: this writes a PNG, not a %s file", others[i]);
    return true;
}

/* The header is exactly three lines, since MLT (Kdenlive, Shotcut) reads it line by line. */
static bool write_pgm(FILE *file, const struct plane *plane, int depth)
{
    fprintf(file, "P5\n%d %d\n%d\n", plane->size.width, plane->size.height, (1 << depth) - 1);
    for (int y = 0; y < plane->size.height; y++) {
        const uint16_t *values = plane_row(plane, y);
        for (int x = 0; x < plane->size.width; x++) {
            if (depth == 16)
                putc(values[x] >> 8, file);
            putc(depth == 16 ? values[x] & 255 : (values[x] + 128) / 257, file);
        }
    }
    return !ferror(file);
}

static bool write_plane(const struct asset *mask, struct fx_job *job)
{
    const struct plane *plane = &asset_values(mask)->plane;
    FILE *file = output_open(job->output, &job->error);
    if (!file)
        return false;
    bool written = has_extension(job->output, ".pgm")
                       ? write_pgm(file, plane, job->depth)
                       : encode_plane(file, plane, job->depth, &job->error);
    return output_close(file, job->output, written, &job->error);
}

/* One image cannot move, so it has the mask as that lies at --progress, or else halfway. */
static bool write_moment(const struct sweep *sweep, struct fx_job *job)
{
    struct mask_spec spec = sweep->mask;
    moving_mask_freeze(&spec, sweep_progress(sweep, job->progress < 0 ? 0.5 : job->progress));
    struct viewport viewport = viewport_plain(job->size);
    struct asset *mask = asset_mask(job->sources.loader, &spec, &viewport);
    bool ok = wait_for_asset(mask, &job->error) && write_plane(mask, job);
    asset_unref(mask);
    return ok;
}

static bool write_mask(const struct preview *preview, struct fx_job *job)
{
    if (!preview->masks[0].type)
        return error_set(&job->error, "%s has no mask; choose one with --transition or --mask",
                         preview->transition.name);
    if (source_is_matte(preview->masks[0]))
        return error_set(&job->error, "%s is a track matte; `sheet` exports its frames",
                         preview->transition.sweeps[0].mask.file);
    const struct sweep *sweep = &preview->transition.sweeps[0];
    return mask_moves(&sweep->mask) ? write_moment(sweep, job)
                                    : write_plane(source_mask_asset(preview->masks[0]), job);
}

/*
 * Draws black with the first sweep's weights as alpha. In a blend from black to white, each channel
 * is the weight as the blender rounds it.
 */
static void draw_weights(const struct preview *preview, struct fx_job *job, double progress,
                         const struct frame *cell)
{
    struct preview weights = *preview;
    weights.slides[0] = source_color(0);
    weights.slides[1] = source_color(0xffffff);
    weights.transition.sweeps[0].easing.kind = EASING_LINEAR;
    weights.transition.sweeps[0].edge.halo = false;
    preview_draw(&weights, job->blender, (struct pose){POSE_CURRENT, POSE_INCOMING, 0, progress}, 0,
                 cell);
    for (int y = 0; y < cell->size.height; y++)
        for (int x = 0; x < cell->size.width; x++)
            frame_row(cell, y)[x] <<= 24;
}

static bool write_sheet(const struct preview *preview, struct fx_job *job)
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
        /* Cells after the last frame are transparent, like the first frame. */
        draw_weights(preview, job, k < frames ? (double)k / (frames - 1) : 0, &part);
        progress_show("sheet", (double)k / (rows * columns));
    }
    bool ok =
        preview_check_clips(preview, job) && output_png(job->output, &sheet, true, &job->error);
    frame_free(&sheet);
    return ok;
}

static enum exit_status run_export(struct fx_job *job,
                                   bool (*write)(const struct preview *, struct fx_job *))
{
    struct preview preview = {0};
    enum exit_status status = preview_set_transition(&preview, job, NULL, true);
    if (status == STATUS_DONE && !write(&preview, job))
        status = STATUS_FAILED;
    preview_finish(&preview);
    return status;
}

enum exit_status command_mask(struct fx_job *job)
{
    bool pgm = has_extension(job->output, ".pgm");
    if (pgm && job->depth == 24)
        error_set(&job->error, "--depth: a PGM is grey, of 8 or 16 bits; 24 needs a PNG");
    else if (!pgm && !check_png_output(job))
        error_set(&job->error, "-o: this writes a PNG or a PGM, not a %s file",
                  strrchr(job->output, '.'));
    else
        return run_export(job, write_mask);
    return STATUS_USAGE;
}

enum exit_status command_sheet(struct fx_job *job)
{
    return check_png_output(job) ? run_export(job, write_sheet) : STATUS_USAGE;
}
