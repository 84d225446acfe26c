/* Draws a picture that is to pan and zoom: larger than its frame, and filtered against shimmer. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "art.h"
#include "image/alpha.h"
#include "image/backing.h"
#include "image/blur.h"
#include "image/image.h"
#include "picture.h"

/* The weights of the filter against shimmer add up to this. */
#define FILTER_ONE 64

static void mix_neighbours(uint8_t *restrict to, const uint8_t *before, const uint8_t *here,
                           const uint8_t *after, size_t bytes, uint8_t side)
{
    uint8_t middle = FILTER_ONE - 2 * side;
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint16_t)((before[i] + after[i]) * side + here[i] * middle + FILTER_ONE / 2) /
                FILTER_ONE;
}

/*
 * Bilinear scaling keeps the finest detail where it lands on a pixel, and loses it between two, so
 * a thin line would pulse as it moves. A filter of 1, 2, 1 takes that detail out beforehand. A
 * picture that the screen enlarges has less of it, and needs no filter from twice its size on.
 */
static bool filter_against_shimmer(const struct frame *picture, double pixels_per_screen_pixel)
{
    uint8_t side =
        (uint8_t)lround(CLAMP_TO(2 * pixels_per_screen_pixel - 1, 0, 1) * FILTER_ONE / 4);
    int width = picture->size.width, height = picture->size.height;
    size_t bytes = width * sizeof(uint32_t);
    uint32_t *above = malloc(2 * bytes + 2 * sizeof(uint32_t));
    if (!above)
        return false;
    uint32_t *line = above + width + 1; /* with a pixel to spare at each end */
    memcpy(above, picture->pixels, bytes);
    for (int y = 0; y < height; y++) {
        uint8_t *row = (uint8_t *)frame_row(picture, y);
        const uint32_t *below = frame_row(picture, MIN_OF(y + 1, height - 1));
        mix_neighbours((uint8_t *)line, (uint8_t *)above, row, (const uint8_t *)below, bytes, side);
        memcpy(above, row, bytes);
        line[-1] = line[0];
        line[width] = line[width - 1];
        mix_neighbours(row, (uint8_t *)(line - 1), (uint8_t *)line, (uint8_t *)(line + 1), bytes,
                       side);
    }
    free(above);
    return true;
}

static bool draw_backdrop(const struct slide_spec *spec, bool white, struct size inner,
                          struct moving_picture *out, struct error *error)
{
    struct rect frame = out->layout.frame;
    if ((frame.width == inner.width && frame.height == inner.height) ||
        (!white && spec->fit != FIT_BLUR))
        return true;
    struct size size = white ? (struct size){1, 1} : blur_size(inner);
    size = (struct size){MIN_OF(size.width, inner.width), MIN_OF(size.height, inner.height)};
    if (!frame_alloc(&out->backdrop, size))
        return error_set(error, IMAGE_NO_MEMORY);
    out->layout.backdrop = size;
    if (!white)
        return blur_picture(&out->picture, &out->backdrop, error);
    frame_fill(&out->backdrop, BACKING_WHITE);
    return true;
}

static bool draw_file(const struct slide_spec *spec, struct image_input *input, struct size inner,
                      struct moving_picture *out, struct error *error)
{
    struct area shown;
    out->extent = picture_extent(input, spec->fit);
    out->layout = pan_zoom_lay_out(spec, out->extent.fitted, inner, &shown);
    struct size size = out->layout.whole;
    if (!frame_alloc(&out->picture, size))
        return error_set(error, IMAGE_NO_MEMORY);
    struct drawn drawn;
    struct placement placement = {shown, {0, 0, size.width, size.height}};
    if (!picture_draw_placed(input, spec->fit, placement, &out->picture, &drawn, error))
        return false;
    bool white = drawn.translucent && !spec->has_background && backing_needs_white(&out->picture);
    for (int y = 0; drawn.translucent && y < size.height; y++)
        color_over(frame_row(&out->picture, y), size.width,
                   white ? BACKING_WHITE : spec->background);
    return draw_backdrop(spec, white, inner, out, error);
}

bool image_draw_moving(const struct slide_spec *spec, int fd, struct size inner,
                       struct moving_picture *out, struct error *error)
{
    *out = (struct moving_picture){0};
    if (fd >= 0) {
        struct image_input input;
        bool ok = image_input_open_page(&input, fd, MAX_OF(spec->page, 1), error) &&
                  draw_file(spec, &input, inner, out, error);
        image_input_close(&input);
        if (!ok)
            return false;
    } else {
        struct area shown;
        out->layout = pan_zoom_lay_out(spec, inner, inner, &shown);
        if (!frame_alloc(&out->picture, out->layout.whole) || !art_draw(spec->art, &out->picture))
            return error_set(error, IMAGE_NO_MEMORY);
    }
    double density = (double)out->layout.widest.width / out->layout.frame.width;
    return filter_against_shimmer(&out->picture, density) || error_set(error, IMAGE_NO_MEMORY);
}
