#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "color.h"
#include "image/alpha.h"
#include "orient.h"
#include "scaler.h"

struct drawing {
    struct image_input *input;
    struct color color;
    uint16_t *deep_row; /* NULL unless the input gives 16 bits */
    uint32_t *pixels;
    struct orient_steps walk;
    int width;
    uint32_t common_bits; /* of all the pixels drawn */
};

static bool drawing_pull(void *data, uint32_t *row, struct error *error)
{
    const struct drawing *drawing = data;
    struct image_input *input = drawing->input;
    if (!image_input_read(input, drawing->deep_row ? (void *)drawing->deep_row : row, error))
        return false;
    if (drawing->deep_row)
        color_map_apply_deep(drawing->color.map, drawing->deep_row, row, input->rows.width);
    /* So that the colour of an invisible pixel does not bleed into its neighbours. */
    if (input->model == MODEL_ALPHA)
        color_premultiply(row, input->rows.width);
    return true;
}

static void drawing_push(void *data, uint32_t *row, int y)
{
    struct drawing *drawing = data;
    uint32_t *out = drawing->pixels + drawing->walk.first + y * drawing->walk.down;
    ptrdiff_t step = drawing->walk.across;
    int width = drawing->width;
    color_convert(&drawing->color, row, width);
    if (drawing->input->model == MODEL_ALPHA) {
        uint32_t common = drawing->common_bits;
        for (int x = 0; x < width; x++)
            common &= row[x];
        drawing->common_bits = common;
    }
    if (step == 1)
        memcpy(out, row, width * sizeof(*row));
    else
        for (int x = 0; x < width; x++)
            out[x * step] = row[x];
}

static bool drawing_run(struct drawing *drawing, const struct scaler_job *job, struct error *error)
{
    const struct image_input *input = drawing->input;
    bool ok = color_init(&drawing->color, input);
    if (ok && input->request.deep) {
        drawing->deep_row = calloc(input->rows.width, CHANNELS * sizeof(uint16_t));
        ok = drawing->deep_row && drawing->color.map;
    }
    ok = ok ? scaler_run(job, error) : error_set(error, IMAGE_NO_MEMORY);
    free(drawing->deep_row);
    color_finish(&drawing->color);
    return ok;
}

struct size picture_size(const struct image_input *input, enum fit fit)
{
    if (!input->document.draw)
        return orient_size(orient_of(input->orientation), input->size);
    /* A page is placed in units much finer than a pixel, since its size is no whole number. */
    enum { LONGER_SIDE = 1 << 20 };
    struct point extent = input->document.extent;
    double zoom = LONGER_SIDE / fmax(extent.x, extent.y);
    if (fit == FIT_CENTER)
        zoom = fmin(zoom, 1);
    return (struct size){(int)fmax(round(extent.x * zoom), 1),
                         (int)fmax(round(extent.y * zoom), 1)};
}

struct picture_extent picture_extent(const struct image_input *input, enum fit fit)
{
    struct picture_extent extent = picture_extent_of(picture_size(input, fit));
    if (input->canvas.x > 0)
        extent.pixels = input->canvas;
    else if (input->document.draw)
        extent.pixels = input->document.extent;
    return extent;
}

static bool draw_page(struct image_input *input, struct size size, struct placement placement,
                      const struct frame *out, struct drawn *drawn, struct error *error)
{
    struct point extent = input->document.extent;
    struct area from = placement.from;
    double x = extent.x / size.width, y = extent.y / size.height;
    struct frame part = frame_part(out, placement.to);
    *drawn = (struct drawn){.covered = placement.to};
    return input->document.draw(
        input, (struct area){from.x * x, from.y * y, from.width * x, from.height * y}, &part,
        error);
}

bool picture_draw(struct image_input *input, enum fit fit, const struct frame *out,
                  struct drawn *drawn, struct error *error)
{
    struct placement placement = placement_fit(fit, picture_size(input, fit), out->size);
    return picture_draw_placed(input, fit, placement, out, drawn, error);
}

bool picture_draw_placed(struct image_input *input, enum fit fit, struct placement placement,
                         const struct frame *out, struct drawn *drawn, struct error *error)
{
    if (input->document.draw)
        return draw_page(input, picture_size(input, fit), placement, out, drawn, error);
    struct orient orient = orient_of(input->orientation);
    drawn->covered = placement.to;

    struct area from = area_stored(placement.from, orient, input->size);
    struct size stored =
        orient_size(orient, (struct size){placement.to.width, placement.to.height});
    struct image_input_request request = {
        .scale = {stored.width / from.width, stored.height / from.height},
        .deep = color_needs_deep_rows(input)};
    if (!image_input_start(input, request, error))
        return false;

    struct drawing drawing = {
        .input = input,
        .pixels = frame_part(out, drawn->covered).pixels,
        .walk = orient_steps_of(orient, stored, out->stride),
        .width = stored.width,
        .common_bits = UINT32_MAX,
    };
    struct scaler_job job = {
        .in = input->rows,
        .out = stored,
        .x = {from.x * input->scale.x, from.width * input->scale.x},
        .y = {from.y * input->scale.y, from.height * input->scale.y},
        .data = &drawing,
        .pull = drawing_pull,
        .push = drawing_push,
    };
    bool ok = drawing_run(&drawing, &job, error);
    drawn->translucent = drawing.common_bits < 0xff000000;
    return ok;
}
