/*
 * A frame is unpacked and deinterlaced. The part that this screen shows is then cut out, reduced,
 * tone-mapped and turned, in that order, so that the costly steps see the fewest pixels. Ordinary
 * video needs none of it, and the daemon reads the decoder's own frame.
 */
#include "prepare.h"

#include <libswscale/swscale.h>
#include <math.h>
#include <stdlib.h>

#include "deinterlace.h"
#include "image/alpha.h"
#include "image/backing.h"
#include "image/blur.h"
#include "tone_map.h"
#include "unpack.h"

/* Pixels that are kept around a part which is enlarged, for the filter to read. */
#define FILTER_REACH 2

struct preparer {
    const struct slide_spec *spec;
    const struct viewport *viewport;
    const AVStream *stream;
    struct size inner; /* the canvas inside its margins */
    bool white;        /* dark artwork, which gets white behind it */
    struct frame_traits traits;
    struct SwsContext *converter;
    struct tone_map *tone_map;
    struct planes previous; /* for deinterlace() */
};

/* Pixels as they are stored, and what is still to be done with them. */
struct picture {
    struct planes planes;
    struct rect visible;
    struct orient orient;
    struct size upright;
    struct frame_color color;
};

struct preparer *preparer_create(const struct slide_spec *spec, const struct viewport *viewport,
                                 const AVStream *stream)
{
    struct preparer *preparer = malloc(sizeof(*preparer));
    struct rect inner = viewport_inner(viewport);
    if (preparer)
        *preparer = (struct preparer){.spec = spec,
                                      .viewport = viewport,
                                      .stream = stream,
                                      .inner = {inner.width, inner.height}};
    return preparer;
}

void preparer_destroy(struct preparer *preparer)
{
    if (!preparer)
        return;
    sws_freeContext(preparer->converter);
    tone_map_destroy(preparer->tone_map);
    planes_release(&preparer->previous);
    free(preparer);
}

/* To a fraction with which sums are exact, so that no rounding puts an edge outside the image. */
static double snap(double coordinate)
{
    return round(coordinate * 0x1p20) / 0x1p20;
}

/* From a part of the upright picture to the same part of the planes. */
static struct area find_stored(const struct picture *picture, struct area part)
{
    struct rect visible = picture->visible;
    struct size size = orient_size(picture->orient, picture->upright);
    part = area_stored(part, picture->orient, size);
    double across = (double)visible.width / size.width, down = (double)visible.height / size.height;
    double left = snap(part.x * across), right = snap((part.x + part.width) * across);
    double top = snap(part.y * down), bottom = snap((part.y + part.height) * down);
    return (struct area){visible.x + left, visible.y + top, right - left, bottom - top};
}

/* What to keep along one axis of the planes. */
struct cut {
    int first, count, scaled; /* in pixels, before and after scaling */
    double start, length;     /* the wanted part, within the scaled pixels */
};

/*
 * With `exact`, the wanted part is rounded to whole samples and becomes `wanted` pixels, which the
 * daemon then need not scale. Otherwise it keeps its size and its fractions. `grain` is the number
 * of pixels that share their chroma.
 */
static struct cut plan_cut(double start, double length, int side, int grain, bool exact, int wanted)
{
    int first = exact ? (int)lround(start / grain) * grain : (int)start - FILTER_REACH;
    first = CLAMP_TO(first, 0, side - 1) / grain * grain;
    int end = exact ? (int)lround(start + length)
                    : FFALIGN((int)ceil(start + length) + FILTER_REACH, grain);
    int count = CLAMP_TO(end, first + 1, side) - first;
    return exact ? (struct cut){first, count, wanted, 0, wanted}
                 : (struct cut){first, count, count, start - first, length};
}

/* Leaves 8-bit pixels that need no more than turning. */
static bool cut_out(const struct preparer *preparer, struct picture *picture, struct area *part,
                    struct size wanted, bool exact_x, bool exact_y)
{
    struct planes *planes = &picture->planes;
    struct cut x = plan_cut(part->x, part->width, planes->size.width, 1 << planes->format.shift_x,
                            exact_x, wanted.width);
    struct cut y = plan_cut(part->y, part->height, planes->size.height, 1 << planes->format.shift_y,
                            exact_y, wanted.height);
    *part = (struct area){x.start, y.start, x.length, y.length};
    planes_crop(planes, (struct rect){x.first, y.first, x.count, y.count});
    struct size size = {x.scaled, y.scaled};
    if (!picture->color.mapped)
        return planes_narrow(planes) && planes_scale(planes, size);
    picture->color =
        (struct frame_color){.matrix = TONE_MAP_MATRIX, .full_range = TONE_MAP_FULL_RANGE};
    return planes_scale(planes, size) && tone_map_yuv(preparer->tone_map, planes);
}

static bool can_pass_through(const struct picture *picture, struct orient orient, struct area from,
                             struct size to)
{
    const struct planes *planes = &picture->planes;
    return planes->buffer && !picture->color.mapped &&
           (planes->format.rgb || planes_same_format(planes->format, PLANES_YUV420(8))) &&
           !orient.mirror_x && !orient.mirror_y && !orient.swap &&
           from.width <= to.width * VIDEO_MAX_REDUCTION &&
           from.height <= to.height * VIDEO_MAX_REDUCTION;
}

static struct rect rect_on_panel(struct rect rect, const struct viewport *viewport)
{
    struct area area = area_upright((struct area){rect.x, rect.y, rect.width, rect.height},
                                    orient_turned((struct orient){0}, viewport->rotate),
                                    (struct size){viewport->window.width, viewport->window.height});
    return (struct rect){(int)area.x, (int)area.y, (int)area.width, (int)area.height};
}

/* Adds what this screen shows of the picture, if anything. It may take the picture's buffer. */
static bool add_layer(const struct preparer *preparer, struct picture *picture, enum fit fit,
                      struct prepared_frame *out)
{
    struct placement placement = placement_fit(fit, picture->upright, preparer->inner);
    if (!placement_cut(&placement, preparer->viewport))
        return true;
    struct orient orient = orient_turned(picture->orient, preparer->viewport->rotate);
    struct area from = find_stored(picture, placement.from);
    struct size to =
        orient_size(picture->orient, (struct size){placement.to.width, placement.to.height});
    bool reduce = !can_pass_through(picture, orient, from, to);
    if (!cut_out(preparer, picture, &from, to, reduce && from.width > to.width,
                 reduce && from.height > to.height))
        return false;
    struct planes *planes = &picture->planes;
    from = area_upright(from, orient, planes->size);
    if (!planes_turn(planes, orient))
        return false;

    struct video_layer *layer = &out->layers[out->layer_count];
    *layer = (struct video_layer){
        .image = {.layout = planes->format.rgb ? VIDEO_XRGB : VIDEO_YUV420,
                  .matrix = picture->color.matrix,
                  .full_range = picture->color.full_range,
                  .size = planes->size},
        .from = from,
        .to = rect_on_panel(placement.to, preparer->viewport),
    };
    for (int i = 0; i < planes_count(planes); i++) {
        layer->image.planes[i] = planes->data[i];
        layer->image.strides[i] = planes->strides[i];
    }
    out->buffers[out->layer_count++] = planes->buffer;
    planes->buffer = NULL;
    return true;
}

/* Adds planes that fill the canvas inside its margins. */
static bool add_surround(const struct preparer *preparer, struct picture *surround,
                         struct prepared_frame *out)
{
    struct size size = surround->planes.size;
    surround->visible = (struct rect){0, 0, size.width, size.height};
    surround->upright = orient_size(surround->orient, size);
    return add_layer(preparer, surround, FIT_STRETCH, out);
}

static bool add_blur(const struct preparer *preparer, const struct picture *picture,
                     struct prepared_frame *out)
{
    struct rect covered = placement_fit(FIT_BLUR, picture->upright, preparer->inner).to;
    if (covered.width == preparer->inner.width && covered.height == preparer->inner.height)
        return true;
    struct area part =
        find_stored(picture, placement_fit(FIT_COVER, picture->upright, preparer->inner).from);
    struct size size = orient_size(picture->orient, blur_size(preparer->inner));
    struct picture copy = *picture;
    bool ok = planes_ref(&copy.planes, &picture->planes) &&
              cut_out(preparer, &copy, &part, size, true, true) &&
              planes_to_rgb(&copy.planes, copy.color.matrix, copy.color.full_range) &&
              planes_copy(&copy.planes);
    if (ok) {
        struct frame pixels = planes_frame(&copy.planes);
        blur_copy(&pixels);
        ok = add_surround(preparer, &copy, out);
    }
    planes_release(&copy.planes);
    return ok;
}

/* Margins keep the background's colour, so only without them can white be the background. */
static bool add_white(const struct preparer *preparer, struct prepared_frame *out)
{
    if (!preparer->viewport->margin.width && !preparer->viewport->margin.height) {
        out->background = BACKING_WHITE;
        return true;
    }
    struct picture white = {0};
    bool ok = planes_alloc(&white.planes, PLANES_RGB, (struct size){1, 1});
    if (ok) {
        struct frame pixel = planes_frame(&white.planes);
        frame_fill(&pixel, BACKING_WHITE);
        ok = add_surround(preparer, &white, out);
    }
    planes_release(&white.planes);
    return ok;
}

/* Most rows of most animations are, and this is much faster than blending them. */
static bool row_is_opaque(const struct frame *pixels, int y)
{
    const uint32_t *row = frame_row(pixels, y);
    uint32_t common = UINT32_MAX;
    for (int x = 0; x < pixels->size.width; x++)
        common &= row[x];
    return common >= 0xff000000;
}

/* Gives whole frames. RGB is then sRGB, with premultiplied alpha. */
static bool read_picture(struct preparer *preparer, const AVFrame *frame, struct picture *picture,
                         struct error *error)
{
    struct frame_traits *traits = &preparer->traits;
    struct planes *planes = &picture->planes;
    if (!traits_update(traits, preparer->stream, frame, error))
        return false;
    *picture = (struct picture){.visible = traits->visible,
                                .orient = traits->orient,
                                .upright = traits->upright,
                                .color = traits->color};
    if (traits->color.mapped && !tone_map_update(&preparer->tone_map, &traits->color))
        return error_set(error, PLANES_NO_MEMORY);
    if (!unpack_frame(&preparer->converter, frame, &traits->color, planes, error))
        return false;
    if (!planes->format.rgb && traits->interlaced)
        return deinterlace(planes, &preparer->previous, traits->top_field_first) ||
               error_set(error, PLANES_NO_MEMORY);
    planes_release(&preparer->previous);
    if (!planes->format.rgb)
        return true;

    struct frame pixels = planes_frame(planes);
    if (picture->color.mapped)
        tone_map_rgb(preparer->tone_map, &pixels);
    picture->color.mapped = false;
    for (int y = 0; frame_has_alpha(frame) && y < pixels.size.height; y++)
        if (!row_is_opaque(&pixels, y))
            color_premultiply(frame_row(&pixels, y), pixels.size.width);
    return true;
}

bool prepare_frame(struct preparer *preparer, const AVFrame *frame, struct prepared_frame *out,
                   struct error *error)
{
    const struct slide_spec *spec = preparer->spec;
    struct picture picture = {0};
    bool ok = read_picture(preparer, frame, &picture, error);
    if (ok && frame_has_alpha(frame)) {
        struct frame pixels = planes_frame(&picture.planes);
        for (int y = 0; y < pixels.size.height; y++)
            if (!row_is_opaque(&pixels, y))
                color_over(frame_row(&pixels, y), pixels.size.width,
                           preparer->white ? BACKING_WHITE : spec->background);
    }
    out->size = picture.upright;
    out->background = spec->background;
    if (ok) {
        bool surrounded = preparer->white         ? add_white(preparer, out)
                          : spec->fit == FIT_BLUR ? add_blur(preparer, &picture, out)
                                                  : true;
        ok = (surrounded && add_layer(preparer, &picture, spec->fit, out)) ||
             error_set(error, PLANES_NO_MEMORY);
    }
    planes_release(&picture.planes);
    return ok;
}

static bool shows_anything(const struct frame *pixels)
{
    for (int y = 0; y < pixels->size.height; y++)
        for (int x = 0; x < pixels->size.width; x++)
            if (frame_row(pixels, y)[x] >= 0x80000000)
                return true;
    return false;
}

bool preparer_choose_backing(struct preparer *preparer, const AVFrame *frame)
{
    if (preparer->spec->has_background || !frame_has_alpha(frame))
        return true;
    struct picture picture = {0};
    struct error unused; /* prepare_frame() meets it again */
    bool chosen = true;
    if (read_picture(preparer, frame, &picture, &unused)) {
        struct frame pixels = planes_frame(&picture.planes);
        chosen = shows_anything(&pixels);
        /* A still is judged at the size at which it is shown. */
        struct rect to = placement_fit(FIT_CONTAIN, pixels.size, preparer->inner).to;
        if (chosen && planes_scale(&picture.planes, (struct size){to.width, to.height})) {
            pixels = planes_frame(&picture.planes);
            preparer->white = backing_needs_white(&pixels);
        }
    }
    planes_release(&picture.planes);
    return chosen;
}
