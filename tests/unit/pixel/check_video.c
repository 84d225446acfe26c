/* Video pictures: the reference against real numbers, and everything else against the reference. */
#include "fixture.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static struct surface drawn_by(struct blender *blender, struct picture picture, struct size size)
{
    struct surface surface = make_surface(size, FORMAT_XRGB8888);
    struct blend blend = blend_still(picture);
    blender_draw(blender, &blend, &surface);
    return surface;
}

/* Blue, green and red, from the definitions: Y weighs the channels, U is B - Y and V is R - Y. */
static void real_color(const struct video_image *image, const double yuv[3], double channels[3])
{
    static const double reds[] = {0.299, 0.2126, 0.2627}, blues[] = {0.114, 0.0722, 0.0593};
    double red = reds[image->matrix], blue = blues[image->matrix];
    double y = image->full_range ? yuv[0] : (yuv[0] - 16) * 255 / 219;
    double gain = image->full_range ? 1 : 255.0 / 224;
    channels[0] = y + (yuv[1] - 128) * gain * 2 * (1 - blue);
    channels[2] = y + (yuv[2] - 128) * gain * 2 * (1 - red);
    channels[1] = (y - blue * channels[0] - red * channels[2]) / (1 - red - blue);
    for (int i = 0; i < 3; i++)
        channels[i] = CLAMP_TO(channels[i], 0, 255);
}

/* One byte of a plane, at a place whose whole numbers are the samples' centres. */
static double real_sample(const struct video_image *image, int plane, int byte, struct point at)
{
    struct size size = video_plane_size(image, plane);
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = (int)floor(at.x) + corner % 2, y = (int)floor(at.y) + corner / 2;
        size_t offset = CLAMP_TO(y, 0, size.height - 1) * image->strides[plane] +
                        CLAMP_TO(x, 0, size.width - 1) * video_sample_bytes(image) + byte;
        sum += image->planes[plane][offset] * (1 - fabs(at.x - x)) * (1 - fabs(at.y - y));
    }
    return sum;
}

static void real_layer(const struct video_layer *layer, int x, int y, double channels[3])
{
    bool xrgb = layer->image.layout == VIDEO_XRGB;
    double samples[3];
    for (int i = 0; i < 3; i++) {
        /* Chroma is taken at the centre of each two by two pixels of the screen. */
        int pitch = xrgb || i == 0 ? 1 : 2;
        struct point centre = {x - x % pitch + pitch / 2.0, y - y % pitch + pitch / 2.0};
        struct point at = {
            layer->from.x + (centre.x - layer->to.x) * layer->from.width / layer->to.width,
            layer->from.y + (centre.y - layer->to.y) * layer->from.height / layer->to.height};
        samples[i] = real_sample(&layer->image, xrgb ? 0 : i, xrgb ? i : 0,
                                 (struct point){at.x / pitch - 0.5, at.y / pitch - 0.5});
    }
    if (xrgb)
        memcpy(channels, samples, sizeof(samples));
    else
        real_color(&layer->image, samples, channels);
}

static bool covers(struct rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static void real_pixel(const struct video_picture *video, int x, int y, double channels[3])
{
    for (int i = 0; i < 3; i++)
        channels[i] = video->background >> i * 8 & 255;
    for (size_t i = 0; i < video->layer_count; i++)
        if (covers(video->layers[i].to, x, y))
            real_layer(&video->layers[i], x, y, channels);
    if (!video->words.pixels || !covers(video->words_rect, x, y))
        return;
    uint32_t above = frame_row(&video->words, y - video->words_rect.y)[x - video->words_rect.x];
    for (int i = 0; i < 3; i++)
        channels[i] = fmin((above >> i * 8 & 255) + channels[i] * (1 - (above >> 24) / 255.0), 255);
}

static bool near_real(const struct surface *got, const struct video_picture *video, double limit,
                      struct error *error)
{
    for (int y = 0; y < got->size.height; y++)
        for (int x = 0; x < got->size.width; x++) {
            uint32_t pixel = surface_pixel(got, x, y);
            double real[3];
            real_pixel(video, x, y, real);
            for (int i = 0; i < 3; i++)
                if (fabs((pixel >> i * 8 & 255) - real[i]) > limit || pixel >> 24 != 255)
                    return error_set(error, "(%d, %d) is %08x, not %.1f, %.1f, %.1f", x, y, pixel,
                                     real[2], real[1], real[0]);
        }
    return true;
}

static struct picture filling(struct video_picture *video, struct video_image image)
{
    struct size size = image.size;
    *video = (struct video_picture){
        .layer_count = 1,
        .layers = {{image, {0, 0, size.width, size.height}, {0, 0, size.width, size.height}}}};
    return (struct picture){.video = video, .id = 1};
}

bool check_video_colors(struct error *error)
{
    struct size size = {128, 32};
    for (int kind = 0; kind < 6; kind++) {
        fixture_reset(kind);
        struct video_image image = make_image(VIDEO_YUV420, size, 256);
        image.matrix = kind / 2;
        image.full_range = kind % 2;
        /* The first two rows hold every grey. */
        memset((uint8_t *)image.planes[1], 128, size.width / 2);
        memset((uint8_t *)image.planes[2], 128, size.width / 2);
        for (int y = 0; y < 256; y++)
            ((uint8_t *)image.planes[0])[y / 128 * image.strides[0] + y % 128] = y;

        struct video_picture video;
        struct surface got = drawn_by(make_blender(SIMD_AUTO, 1), filling(&video, image), size);
        if (!near_real(&got, &video, 0.6, error))
            return error_set(error, "kind %d: %s", kind, error->text);
        for (int y = 0; y < 256; y++) {
            uint32_t grey = surface_pixel(&got, y % 128, y / 128) & 0xffffff;
            if (grey % 0x010101 != 0)
                return error_set(error, "kind %d: luma %d is tinted: %06x", kind, y, grey);
        }
    }
    return true;
}

bool check_video_formula(struct error *error)
{
    for (int seed = 0; seed < 60; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(seed % 10 ? 100 : 1200), 1 + random_below(20)};
        /*
         * Each of the two passes is off by 48/128 for its weight and 0.5 for its rounding, at most.
         * The matrix multiplies that by up to 3.3, and it and the words round once more.
         */
        struct picture picture = make_video(size, 48);
        struct surface got = drawn_by(make_blender(SIMD_NONE, 1), picture, size);
        if (!near_real(&got, picture.video, 7, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

bool check_video_kernels(struct error *error)
{
    for (int seed = 0; seed < 300; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(seed % 10 ? 150 : 1200), 1 + random_below(20)};
        if (seed < 2)
            size = seed ? (struct size){SIDE_LIMIT, 5} : (struct size){3, SIDE_LIMIT};
        struct picture picture = make_video(size, 256);
        struct surface wanted = drawn_by(make_blender(SIMD_NONE, 1), picture, size);
        for (enum simd simd = SIMD_NONE + 1; simd <= SIMD_NEON; simd++) {
            if (!simd_supported(simd))
                continue;
            struct surface got = drawn_by(make_blender(simd, 1), picture, size);
            if (!surfaces_equal(&got, &wanted, error))
                return error_set(error, "seed %d, %s: %s", seed, simd_name(simd), error->text);
        }
    }
    return true;
}

/* A still with the same pixels. */
static struct picture frozen(struct blender *blender, struct picture picture, struct size size)
{
    struct picture still = make_picture(size);
    struct surface surface = surface_of(&still.frame);
    struct blend blend = blend_still(picture);
    blender_draw(blender, &blend, &surface);
    return still;
}

/* Another frame of the same clip: new pixels between the same bars, or now and then other bars. */
static struct picture next_frame(struct picture picture, struct video_picture *next)
{
    *next = *picture.video;
    for (size_t i = 0; i < next->layer_count; i++) {
        struct video_image *image = &next->layers[i].image;
        *image = make_image(image->layout, image->size, 256);
    }
    next->background ^= random_below(4) ? 0 : 0x808080;
    return (struct picture){.video = next, .id = picture.id + ((uint64_t)1 << 32)};
}

static bool play_videos(struct size size, int frames, struct error *error)
{
    struct video_picture next;
    struct picture pictures[5];
    pictures[0] = make_video(size, 256);
    pictures[1] = make_video(size, 256);
    pictures[2] = make_picture(size);
    pictures[3] = next_frame(pictures[0], &next);
    pictures[4] = plain(next.background);
    struct blender *reference = make_blender(SIMD_NONE, 1), *blender = make_blender(SIMD_AUTO, 3);
    struct picture stills[COUNT_OF(pictures)];
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        stills[i] = frozen(reference, pictures[i], size);

    struct pixel_format format = test_formats[random_below(2) ? 0 : random_below(6)];
    struct surface buffers[] = {make_surface(size, format), make_surface(size, format)};
    struct surface wanted = make_surface(size, format), screen = make_surface(size, format);
    struct renderer *renderer = make_renderer(size);
    struct mask mask = make_mask(size, random_below(PATTERN_COUNT));
    struct layers layers = {.overlay_count = 0};
    for (int frame = 0; frame < frames; frame++) {
        int before = random_below(COUNT_OF(pictures)), after = random_below(COUNT_OF(pictures));
        layers.overlay_count = random_below(4) == 0;
        layers.overlays[0] = make_overlay(size);
        layers.dim = random_below(6) ? 0 : random_below(256);
        layers.base = (struct blend){stills[before], stills[after],
                                     random_below(6) ? mask : (struct mask){.tiles = NULL},
                                     random_edge(), random_unit() * 1.4 - 0.2};
        blender_draw_layers(reference, &layers, &wanted);
        layers.base.before = pictures[before];
        layers.base.after = pictures[after];
        struct damage damage;
        renderer_draw(renderer, blender, &layers, &buffers[frame % 2], &damage);
        if (!surfaces_equal(&buffers[frame % 2], &wanted, error) ||
            !apply_damage(&screen, &wanted, &damage, error))
            return error_set(error, "frame %d: %s", frame, error->text);
    }
    return true;
}

bool check_video_blends_like_a_still(struct error *error)
{
    for (int seed = 0; seed < 60; seed++) {
        fixture_reset(seed);
        struct size size = {1 + random_below(seed % 10 ? 150 : 1200), 1 + random_below(24)};
        /* The first is large enough to be shared between threads. */
        if (!play_videos(seed ? size : (struct size){1366, 200}, seed ? 24 : 4, error))
            return error_set(error, "seed %d: %s", seed, error->text);
    }
    return true;
}

bool check_video_keeps_its_bars(struct error *error)
{
    fixture_reset(0);
    struct size size = {160, 40};
    struct video_picture video;
    struct picture picture = filling(&video, make_image(VIDEO_YUV420, (struct size){64, 16}, 256));
    struct rect inside = video.layers[0].to = (struct rect){48, 12, 64, 16};
    struct surface surface = make_surface(size, FORMAT_XRGB8888);
    struct blender *blender = make_blender(SIMD_AUTO, 1);
    struct renderer *renderer = make_renderer(size);

    /* The first frame, the next one, and that one again as in a pause. */
    const struct rect written[] = {{0, 0, size.width, size.height}, inside, {0}};
    for (size_t frame = 0; frame < COUNT_OF(written); frame++) {
        struct damage damage;
        picture.id = frame ? 2 : 1;
        memset(surface.bytes, 0, surface.pitch * size.height);
        renderer_draw(renderer, blender, &(struct layers){.base = blend_still(picture)}, &surface,
                      &damage);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                if ((surface_pixel(&surface, x, y) != 0) != covers(written[frame], x, y))
                    return error_set(error, "frame %zu is wrong to %s (%d, %d)", frame,
                                     covers(written[frame], x, y) ? "skip" : "write", x, y);
    }
    return true;
}

bool check_video_validity(struct error *error)
{
    struct size screen = {100, 50};
    const struct video_layer good = {
        {.size = {201, 101}, .strides = {201, 101, 101}}, {1, 1, 200, 100}, {0, 0, 100, 50}};
    struct video_layer bad[24], *next = bad;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = good;
    next++->image.layout = VIDEO_XRGB; /* whose rows are longer than the stride */
    next++->image.layout = VIDEO_XRGB + 1;
    next++->image.matrix = YUV_BT2020 + 1;
    memset(&next++->image.full_range, 2, 1);
    next++->image.size.height = INT_MIN;
    next++->image.size.height = SIDE_LIMIT + 1;
    next++->image.size.width = 200;
    next++->image.strides[0] = 200;
    next++->image.strides[2] = 100;
    next++->image.strides[1] = SIZE_MAX / 50;
    next++->from.x = -1;
    next++->from.x = NAN;
    next++->from.y = 1.5;
    next++->from.y = INFINITY;
    next++->from.width = 0;
    next++->from.height = NAN;
    next++->from.height = -INFINITY;
    next++->to.x = -1;
    next++->to.x = INT_MAX;
    next++->to.y = 1;
    next++->to.width = 99; /* which reduces by more than two */
    next++->to.width = INT_MAX;
    next++->to.height = 0;
    next->to.height = INT_MIN;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        if (video_layer_is_valid(&bad[i], screen))
            return error_set(error, "bad layer %zu passes", i);
    return video_layer_is_valid(&good, screen) || error_set(error, "the good layer is refused");
}
