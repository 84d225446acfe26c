#include "unit.h"

#include <libavutil/pixdesc.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arena.h"
#include "image/image.h"
#include "pixel/colorspace.h"
#include "pixel/renderer.h"
#include "pixel/rotate.h"
#include "prepare.h"
#include "spec/placement.h"

#define BACKGROUND 0x1020f0

static struct blender *blender;

static int random_between(int low, int high)
{
    static uint64_t count;
    return low + (int)(hash_mix(15, count++) % (uint64_t)(high - low + 1));
}

/* Signals from 0 to 1. */
struct rgb {
    double red, green, blue;
};

typedef struct rgb (*painter)(const void *data, double x, double y);

static AVFrame *new_frame(enum AVPixelFormat format, struct size size)
{
    AVFrame *frame = av_frame_alloc();
    frame->format = format;
    frame->width = size.width;
    frame->height = size.height;
    frame->colorspace = AVCOL_SPC_BT709;
    assert_int_equal(av_frame_get_buffer(frame, 0), 0);
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    return frame;
}

/* As the decoder gives 4:2:0. */
static void move_to_arena(AVFrame *frame)
{
    AVBufferRef *buffer = arena_alloc(frame->buf[0]->size);
    memcpy(buffer->data, frame->buf[0]->data, buffer->size);
    for (int i = 0; frame->data[i]; i++)
        frame->data[i] = buffer->data + (frame->data[i] - frame->buf[0]->data);
    av_buffer_unref(&frame->buf[0]);
    frame->buf[0] = buffer;
}

static uint16_t encode(const AVFrame *frame, int component, struct rgb rgb)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    int depth = format->comp[component].depth, most = (1 << depth) - 1;
    if (component == 3 || format->flags & AV_PIX_FMT_FLAG_RGB)
        return lround((double[]){rgb.red, rgb.green, rgb.blue, 1}[component] * most);
    bool bt709 = frame->colorspace == AVCOL_SPC_BT709,
         bt2020 = frame->colorspace == AVCOL_SPC_BT2020_NCL;
    double red = bt709    ? 0.2126
                 : bt2020 ? 0.2627
                          : 0.299,
           blue = bt709    ? 0.0722
                  : bt2020 ? 0.0593
                           : 0.114;
    double luma = red * rgb.red + (1 - red - blue) * rgb.green + blue * rgb.blue;
    double value = (double[]){luma, (rgb.blue - luma) / (2 - 2 * blue),
                              (rgb.red - luma) / (2 - 2 * red)}[component];
    if (frame->color_range == AVCOL_RANGE_JPEG)
        return MIN_OF(lround(value * most + (component ? 1 << (depth - 1) : 0)), most);
    return lround((component ? 128 + 224 * value : 16 + 219 * value) * (1 << (depth - 8)));
}

/* The painter gets the centre of each sample, in pixels. */
static void paint(AVFrame *frame, painter color_at, const void *data)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    for (int c = 0; c < format->nb_components; c++) {
        bool chroma = c == 1 || c == 2;
        int across = chroma ? format->log2_chroma_w : 0, down = chroma ? format->log2_chroma_h : 0;
        int width = AV_CEIL_RSHIFT(frame->width, across);
        for (int y = 0; y < AV_CEIL_RSHIFT(frame->height, down); y++) {
            uint16_t line[1024];
            for (int x = 0; x < width; x++)
                line[x] =
                    encode(frame, c, color_at(data, ldexp(x + 0.5, across), ldexp(y + 0.5, down)));
            av_write_image_line(line, frame->data, frame->linesize, format, 0, y, c, width);
        }
    }
}

static void release(struct prepared_frame *prepared)
{
    for (int i = 0; i < PREPARED_BUFFER_LIMIT; i++)
        av_buffer_unref(&prepared->buffers[i]);
}

/* Allocates what the daemon would draw. */
static struct frame draw(struct preparer *preparer, const AVFrame *frame, struct size panel)
{
    struct prepared_frame prepared = {0};
    struct error error;
    if (!prepare_frame(preparer, frame, &prepared, &error))
        fail_msg("%s", error.text);
    struct video_picture picture = {.background = prepared.background,
                                    .layer_count = prepared.layer_count};
    for (size_t i = 0; i < prepared.layer_count; i++) {
        picture.layers[i] = prepared.layers[i];
        assert_true(video_layer_is_valid(&picture.layers[i], panel));
        assert_true(arena_contains(picture.layers[i].image.planes[0]));
    }
    struct frame out;
    assert_true(frame_alloc(&out, panel));
    struct blend blend = blend_still((struct picture){.video = &picture, .id = 1});
    struct surface surface = surface_of(&out);
    blender_draw(blender, &blend, &surface);
    release(&prepared);
    return out;
}

static struct frame draw_alone(const AVFrame *frame, const struct slide_spec *spec,
                               const struct viewport *viewport)
{
    struct preparer *preparer = preparer_create(spec, viewport, NULL);
    struct frame out = draw(preparer, frame, viewport_panel(viewport));
    preparer_destroy(preparer);
    return out;
}

static struct frame draw_unscaled(const AVFrame *frame)
{
    static const struct slide_spec spec;
    struct viewport viewport = viewport_plain((struct size){frame->width, frame->height});
    return draw_alone(frame, &spec, &viewport);
}

static int difference(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = MAX_OF(most, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return most;
}

static uint32_t pixel_of(struct rgb rgb)
{
    return lround(rgb.red * 255) << 16 | lround(rgb.green * 255) << 8 | lround(rgb.blue * 255);
}

/* Red grows to the right and green downwards, by SLOPE from edge to edge, once it is upright. */
#define SLOPE 0.6

struct ramp {
    struct size size;
    int32_t matrix[9];
};

static struct rgb ramp_at(const void *data, double x, double y)
{
    const struct ramp *ramp = data;
    const int32_t *m = ramp->matrix;
    x = (x / ramp->size.width - 0.5) * SLOPE / 65536,
    y = (y / ramp->size.height - 0.5) * SLOPE / 65536;
    return (struct rgb){0.5 + m[0] * x + m[3] * y, 0.5 + m[1] * x + m[4] * y, 0.3};
}

/* Allocates the upright ramp as a still, cut and turned as the loader does it. */
static struct frame draw_still(struct size size, const struct slide_spec *spec,
                               const struct viewport *viewport)
{
    struct ramp ramp = {size, {[0] = 65536, [4] = 65536}};
    FILE *file = tmpfile();
    fprintf(file, "P6 %d %d 255\n", size.width, size.height);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            for (int shift = 16; shift >= 0; shift -= 8)
                putc_unlocked(pixel_of(ramp_at(&ramp, x + 0.5, y + 0.5)) >> shift & 255, file);
    fflush(file);
    struct frame canvas, panel;
    struct error error;
    assert_true(frame_alloc(&canvas, viewport->canvas));
    assert_true(frame_alloc(&panel, viewport_panel(viewport)));
    frame_fill(&canvas, spec->background);
    struct frame inner = frame_part(&canvas, viewport_inner(viewport));
    assert_true(image_draw_slide(spec, fileno(file), &inner, NULL, &error));
    frame_rotate(panel.pixels, &canvas, viewport->window, viewport->rotate);
    frame_free(&canvas);
    fclose(file);
    return panel;
}

static struct viewport random_viewport(void)
{
    struct viewport viewport =
        viewport_plain((struct size){random_between(60, 130), random_between(60, 130)});
    viewport.rotate = 90 * random_between(0, 1) * random_between(1, 3);
    if (random_between(0, 1))
        viewport.margin = (struct size){random_between(0, 7), random_between(0, 7)};
    if (random_between(0, 1)) {
        struct rect *window = &viewport.window;
        window->width = random_between(1, window->width);
        window->height = random_between(1, window->height);
        window->x = random_between(0, viewport.canvas.width - window->width);
        window->y = random_between(0, viewport.canvas.height - window->height);
    }
    return viewport;
}

static void any_frame_lies_where_the_same_still_does(void **state)
{
    (void)state;
    static const enum AVPixelFormat formats[] = {
        AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,
        AV_PIX_FMT_YUV444P,   AV_PIX_FMT_YUV411P, AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10,
        AV_PIX_FMT_YUV444P12, AV_PIX_FMT_NV12,    AV_PIX_FMT_P010,      AV_PIX_FMT_YUVA420P,
        AV_PIX_FMT_RGBA,      AV_PIX_FMT_RGB24,   AV_PIX_FMT_GBRP};
    static const enum AVColorSpace matrices[] = {AVCOL_SPC_BT709, AVCOL_SPC_SMPTE170M,
                                                 AVCOL_SPC_BT2020_NCL};
    static const AVRational aspects[] = {{1, 1}, {0, 1}, {4, 3}, {8, 9}};
    for (int round = 0; round < 300; round++) {
        int longest = round % 7 ? 120 : 330;
        struct ramp ramp = {.size = {random_between(60, longest), random_between(60, longest)}};
        bool swap = round % 2 && random_between(0, 1);
        ramp.matrix[swap ? 1 : 0] = round % 2 && random_between(0, 1) ? -65536 : 65536;
        ramp.matrix[swap ? 3 : 4] = round % 2 && random_between(0, 1) ? -65536 : 65536;
        AVFrame *frame = new_frame(formats[round % COUNT_OF(formats)], ramp.size);
        frame->colorspace = matrices[random_between(0, 2)];
        frame->color_range = random_between(0, 1) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        frame->sample_aspect_ratio = aspects[random_between(0, 3)];
        memcpy(
            av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, sizeof(ramp.matrix))->data,
            ramp.matrix, sizeof(ramp.matrix));
        paint(frame, ramp_at, &ramp);
        if (frame->format == AV_PIX_FMT_YUV420P && random_between(0, 3))
            move_to_arena(frame);

        double aspect = frame->sample_aspect_ratio.num ? av_q2d(frame->sample_aspect_ratio) : 1;
        struct size upright =
            size_turned((struct size){(int)lround(ramp.size.width * fmax(aspect, 1)),
                                      (int)lround(ramp.size.height / fmin(aspect, 1))},
                        swap ? 90 : 0);
        struct slide_spec spec = {.background = BACKGROUND, .fit = random_between(0, FIT_BLUR)};
        struct viewport viewport = random_viewport();
        struct frame shown = draw_alone(frame, &spec, &viewport);
        struct frame still = draw_still(upright, &spec, &viewport);

        /* Rounding, and the step of the ramp over the two pixels that share their chroma. */
        struct rect inner = viewport_inner(&viewport);
        struct rect to =
            placement_fit(spec.fit, upright, (struct size){inner.width, inner.height}).to;
        double allowed = 4 + 2 * SLOPE * 255 / MIN_OF(60, MIN_OF(to.width, to.height));
        for (int i = 0; i < shown.size.width * shown.size.height; i++)
            if (difference(shown.pixels[i], still.pixels[i]) > allowed)
                fail_msg("round %d, %s, fit %d: %06x and not %06x at %d, %d of %dx%d", round,
                         av_get_pix_fmt_name(frame->format), spec.fit, shown.pixels[i],
                         still.pixels[i], i % shown.size.width, i / shown.size.width,
                         shown.size.width, shown.size.height);
        frame_free(&shown);
        frame_free(&still);
        av_frame_free(&frame);
    }
}

static void an_ordinary_frame_is_not_copied(void **state)
{
    (void)state;
    AVFrame *frame = new_frame(AV_PIX_FMT_YUV420P, (struct size){128, 72});
    frame->color_primaries = AVCOL_PRI_SMPTE170M;
    move_to_arena(frame);
    for (enum fit fit = FIT_CONTAIN; fit <= FIT_BLUR; fit++) {
        for (int side = 64; side <= 256; side *= 2) {
            struct slide_spec spec = {.fit = fit};
            struct viewport viewport = viewport_plain((struct size){side, side});
            struct preparer *preparer = preparer_create(&spec, &viewport, NULL);
            struct prepared_frame prepared = {0};
            struct error error;
            assert_true(prepare_frame(preparer, frame, &prepared, &error));
            const uint8_t *luma = prepared.layers[prepared.layer_count - 1].image.planes[0];
            assert_true(luma >= frame->data[0] && luma < frame->data[1]);
            release(&prepared);
            preparer_destroy(preparer);
        }
    }
    av_frame_free(&frame);
}

static struct rgb plain(const void *data, double x, double y)
{
    (void)x, (void)y;
    return *(const struct rgb *)data;
}

static void an_untagged_frame_gets_the_matrix_of_its_size(void **state)
{
    (void)state;
    static const struct {
        struct size size;
        enum AVColorSpace matrix;
    } cases[] = {{{720, 576}, AVCOL_SPC_SMPTE170M},
                 {{480, 854}, AVCOL_SPC_SMPTE170M},
                 {{960, 720}, AVCOL_SPC_BT709},
                 {{64, 1280}, AVCOL_SPC_BT709}};
    const struct rgb green = {0.1, 0.8, 0.2};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AVFrame *frame = new_frame(AV_PIX_FMT_YUV420P, cases[i].size);
        frame->colorspace = cases[i].matrix;
        for (int c = 0; c < 3; c++)
            memset(frame->data[c], encode(frame, c, green),
                   frame->linesize[c] * (frame->height >> !!c));
        frame->colorspace = AVCOL_SPC_UNSPECIFIED;
        struct viewport viewport = viewport_plain((struct size){8, 8});
        struct frame shown = draw_alone(frame, &(struct slide_spec){.fit = FIT_CENTER}, &viewport);
        assert_in_range(difference(shown.pixels[0], pixel_of(green)), 0, 2);
        frame_free(&shown);
        av_frame_free(&frame);
    }
}

static void grey_keeps_its_range(void **state)
{
    (void)state;
    const struct rgb dark = {0.1, 0.1, 0.1};
    for (int i = 0; i < 4; i++) {
        AVFrame *frame =
            new_frame(i % 2 ? AV_PIX_FMT_GRAY10 : AV_PIX_FMT_GRAY8, (struct size){9, 7});
        frame->color_range = i / 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        paint(frame, plain, &dark);
        struct frame shown = draw_unscaled(frame);
        assert_in_range(difference(frame_row(&shown, 6)[8], pixel_of(dark)), 0, 1);
        frame_free(&shown);
        av_frame_free(&frame);
    }
}

/* Every seventh line is white, so that a scaler which skips lines gives some pixels none. */
static struct rgb thin_lines(const void *data, double x, double y)
{
    double level = (int)(*(const bool *)data ? x : y) % 7 == 0;
    return (struct rgb){level, level, level};
}

static void a_large_reduction_skips_no_line(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        bool upright = i;
        AVFrame *frame =
            new_frame(AV_PIX_FMT_YUV420P, size_turned((struct size){16, 1000}, 90 * i));
        paint(frame, thin_lines, &upright);
        move_to_arena(frame);
        struct viewport viewport = viewport_plain((struct size){16, 16});
        struct frame shown = draw_alone(frame, &(struct slide_spec){.fit = FIT_STRETCH}, &viewport);
        for (int at = 0; at < 16 * 16; at++)
            assert_in_range(shown.pixels[at] & 255, 255 / 14, 255 * 3 / 14);
        frame_free(&shown);
        av_frame_free(&frame);
    }
}

#define PATCH 4
#define PATCHES 1024

static struct rgb patch_at(const void *data, double x, double y)
{
    (void)x;
    return ((const struct rgb *)data)[(int)y / PATCH];
}

/* Greys, and colours up to about the edge of sRGB's gamut, beyond which both ways clip. */
static void tone_mapping_equals_that_of_stills(void **state)
{
    (void)state;
    static const struct {
        enum AVColorTransferCharacteristic transfer;
        enum AVPixelFormat format;
        double spread;
    } cases[] = {{AVCOL_TRC_SMPTE2084, AV_PIX_FMT_YUV420P10, 0.07},
                 {AVCOL_TRC_ARIB_STD_B67, AV_PIX_FMT_YUV420P10, 0.15},
                 {AVCOL_TRC_BT2020_10, AV_PIX_FMT_YUV420P12, 0.2}};
    static struct rgb patches[PATCHES];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int n = 0; n < PATCHES; n++) {
            double level = (double)n / PATCHES, spread = n % 4 ? cases[i].spread * level / 100 : 0;
            patches[n] = (struct rgb){level - spread * random_between(0, 100),
                                      level - spread * random_between(0, 100),
                                      level - spread * random_between(0, 100)};
        }
        AVFrame *frame = new_frame(cases[i].format, (struct size){3, PATCH * PATCHES});
        frame->colorspace = AVCOL_SPC_BT2020_NCL;
        frame->color_primaries = AVCOL_PRI_BT2020;
        frame->color_trc = cases[i].transfer;
        paint(frame, patch_at, patches);
        struct frame shown = draw_unscaled(frame);

        struct colorspace space = colorspace_from_cicp(AVCOL_PRI_BT2020, cases[i].transfer);
        struct color_map *map = color_map_create(&space);
        for (int n = 0; n < PATCHES; n++) {
            uint16_t signals[4] = {lround(patches[n].blue * 65535),
                                   lround(patches[n].green * 65535),
                                   lround(patches[n].red * 65535)};
            uint32_t wanted, pixel = frame_row(&shown, n * PATCH + 1)[2];
            color_map_apply_deep(map, signals, &wanted, 1);
            if (difference(pixel, wanted) > (n % 4 ? 8 : 1))
                fail_msg("case %zu, patch %d: %06x and not %06x", i, n, pixel, wanted);
        }
        free(map);
        frame_free(&shown);
        av_frame_free(&frame);
    }
}

struct fields {
    int frame;
    bool top_first;
};

/* Still lines one pixel high on the left. On the right, a bar moves 4 pixels with each field. */
static struct rgb lines_and_bar(const void *data, double x, double y)
{
    const struct fields *fields = data;
    int line = (int)y, left = 16 + 4 * (2 * fields->frame + (line % 2 == fields->top_first));
    double level = x < 8 ? line % 2 : x >= left && x < left + 16;
    return (struct rgb){level, level, level};
}

static void deinterlacing_removes_combs_and_keeps_still_lines(void **state)
{
    (void)state;
    static const struct slide_spec spec;
    const struct size size = {64, 16};
    const struct viewport viewport = viewport_plain(size);
    for (int i = 0; i < 4; i++) {
        struct preparer *preparer = preparer_create(&spec, &viewport, NULL);
        for (struct fields fields = {0, i % 2}; fields.frame < 3; fields.frame++) {
            AVFrame *frame = new_frame(i / 2 ? AV_PIX_FMT_YUV422P10 : AV_PIX_FMT_YUV420P, size);
#ifdef AV_FRAME_FLAG_INTERLACED
            frame->flags =
                AV_FRAME_FLAG_INTERLACED | fields.top_first * AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
            frame->interlaced_frame = true;
            frame->top_field_first = fields.top_first;
#endif
            paint(frame, lines_and_bar, &fields);
            struct frame shown = draw(preparer, frame, size);
            /* The first frame has none before it to tell what is still. */
            for (int y = 0; y < size.height; y++) {
                for (int x = fields.frame ? 0 : 8; x < size.width; x++) {
                    struct rgb wanted = lines_and_bar(&fields, x, x < 8 ? y : !fields.top_first);
                    assert_in_range(difference(frame_row(&shown, y)[x], pixel_of(wanted)), 0, 1);
                }
            }
            frame_free(&shown);
            av_frame_free(&frame);
        }
        preparer_destroy(preparer);
    }
}

static int set_up(void **state)
{
    (void)state;
    struct error error;
    int fd = memfd_create("arena", MFD_CLOEXEC);
    blender = blender_create(SIMD_AUTO, 1, &error);
    return blender && ftruncate(fd, 64 << 20) == 0 && arena_open(fd, &error) ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    blender_destroy(blender);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frame_lies_where_the_same_still_does),
        cmocka_unit_test(an_ordinary_frame_is_not_copied),
        cmocka_unit_test(an_untagged_frame_gets_the_matrix_of_its_size),
        cmocka_unit_test(grey_keeps_its_range),
        cmocka_unit_test(a_large_reduction_skips_no_line),
        cmocka_unit_test(tone_mapping_equals_that_of_stills),
        cmocka_unit_test(deinterlacing_removes_combs_and_keeps_still_lines),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
