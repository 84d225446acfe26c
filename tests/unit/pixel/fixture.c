#include "fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 64

const struct pixel_format test_formats[8] = {
    {4, {16, 8}, {8, 8}, {0, 8}}, {2, {11, 5}, {5, 6}, {0, 5}},  {4, {0, 8}, {8, 8}, {16, 8}},
    {3, {16, 8}, {8, 8}, {0, 8}}, {2, {0, 5}, {5, 5}, {10, 5}},  {4, {20, 10}, {10, 10}, {0, 10}},
    {3, {0, 8}, {8, 8}, {16, 8}}, {4, {8, 8}, {16, 8}, {24, 8}},
};

static struct {
    uint64_t seed, drawn, pictures;
    void *blocks[64];
    struct blender *blenders[8];
    struct renderer *renderers[8];
    size_t block_count, blender_count, renderer_count;
} made;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "cannot make %s\n", what);
        exit(1);
    }
}

void fixture_reset(uint64_t seed)
{
    while (made.block_count > 0)
        free(made.blocks[--made.block_count]);
    while (made.blender_count > 0)
        blender_destroy(made.blenders[--made.blender_count]);
    while (made.renderer_count > 0)
        renderer_destroy(made.renderers[--made.renderer_count]);
    made.seed = hash_mix(seed, 0);
    made.drawn = 0;
}

static uint32_t random_bits(void)
{
    return (uint32_t)hash_mix(made.seed, made.drawn++);
}

int random_below(int limit)
{
    return (int)(random_bits() % limit);
}

double random_unit(void)
{
    return random_bits() / 4294967296.0;
}

struct edge random_edge(void)
{
    static const double notable[] = {0, 1e-6, 2e-5, 0.01, 0.05, 0.25, 0.5, 1};
    struct edge edge = {.kind = random_below(2) ? EDGE_SMOOTH : EDGE_LINEAR};
    edge.softness = random_below(2) ? notable[random_below(8)] : pow(random_unit(), 4);
    edge.halo = random_below(3) == 0;
    edge.halo_color = random_below(1 << 24);
    return edge;
}

static void *make_block(size_t bytes)
{
    void *block = NULL;
    require(made.block_count < COUNT_OF(made.blocks) && posix_memalign(&block, 64, bytes) == 0,
            "a block");
    return made.blocks[made.block_count++] = block;
}

struct blender *make_blender(enum simd simd, int threads)
{
    struct error error;
    struct blender *blender = blender_create(simd, threads, &error);
    require(blender && made.blender_count < COUNT_OF(made.blenders), "a blender");
    return made.blenders[made.blender_count++] = blender;
}

struct renderer *make_renderer(struct size size)
{
    struct renderer *renderer = renderer_create(size);
    require(renderer && made.renderer_count < COUNT_OF(made.renderers), "a renderer");
    return made.renderers[made.renderer_count++] = renderer;
}

struct picture make_picture(struct size size)
{
    size_t offset = random_below(16), stride = size.width + random_below(9);
    size_t count = offset + stride * (size.height - 1) + size.width;
    uint32_t *pixels = make_block(count * sizeof(*pixels));
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = random_bits();
        uint32_t extreme = (bits & 0x030303) ^ (bits >> 7 & 0x010101) * 255;
        pixels[i] = 0xff000000U | (bits >> 31 ? bits : extreme);
    }
    return (struct picture){.frame = {pixels + offset, size, stride}, .id = ++made.pictures};
}

uint32_t random_band(void)
{
    int alpha = random_below(2) ? random_below(256) : 255 * (random_below(3) == 0);
    uint32_t band = alpha;
    for (int i = 0; i < 3; i++)
        band = band << 8 | random_below(alpha + 1);
    return band;
}

static struct picture make_translucent(struct size size)
{
    struct picture picture = make_picture(size);
    int kind = 0;
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            uint32_t *pixel = &frame_row(&picture.frame, y)[x];
            kind = random_below(30) ? kind : random_below(3);
            if (kind == 0 || random_below(50) == 0)
                *pixel ^= (uint32_t)random_below(256) << 24;
            else if (kind == 1)
                *pixel = 0;
        }
    return picture;
}

struct overlay make_overlay(struct size screen)
{
    struct size size = {1 + random_below(random_below(6) ? 90 : 700), 1 + random_below(12)};
    struct overlay overlay = {.rect = {0, 0, size.width, size.height}};
    overlay.rect.x = random_below(screen.width + 60) - 50;
    overlay.rect.y = random_below(screen.height + 12) - 8;
    if (random_below(2)) {
        size.width += random_below(60) - MIN_OF(size.width - 1, 30);
        size.height += random_below(8) - MIN_OF(size.height - 1, 4);
        overlay.x = (random_below(60) - 30) * OVERLAY_SUBPIXELS;
        overlay.y = (random_below(8) - 4) * OVERLAY_SUBPIXELS;
        int fraction = random_below(4) ? random_below(OVERLAY_SUBPIXELS) : 0;
        *(random_below(2) ? &overlay.x : &overlay.y) += fraction;
        overlay.band = random_band();
    }
    overlay.picture = random_below(6) ? make_translucent(size) : plain(random_below(1 << 24));
    return overlay;
}

void map_ink(struct overlay *overlay, bool vertical)
{
    const struct frame *frame = &overlay->picture.frame;
    uint64_t *lines = make_block(ink_map_bytes(frame->size, vertical));
    int across = vertical ? overlay->rect.x + overlay->x / OVERLAY_SUBPIXELS
                          : overlay->rect.y + overlay->y / OVERLAY_SUBPIXELS;
    ink_map_fill(lines, frame, vertical, across);
    overlay->map = (struct ink_map){lines, vertical, across};
}

struct overlay make_ticker(struct size screen, bool vertical)
{
    struct size size = {1 + random_below(screen.width * 3 / 2 + 20),
                        1 + random_below(screen.height * 3 / 2 + 20)};
    struct overlay overlay = {
        .picture = make_translucent(size),
        .rect = {random_below(40) - 20, random_below(12) - 6, screen.width, screen.height},
        .band = random_band(),
        .x = (random_below(40) - 20) * OVERLAY_SUBPIXELS,
        .y = (random_below(12) - 6) * OVERLAY_SUBPIXELS,
    };
    int rarity = 10 + random_below(400);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            if (random_below(rarity))
                frame_row(&overlay.picture.frame, y)[x] = 0;
    map_ink(&overlay, vertical);
    return overlay;
}

struct video_image make_image(enum video_layout layout, struct size size, int contrast)
{
    struct video_image image = {.layout = layout, .size = size};
    image.matrix = random_below(YUV_BT2020 + 1);
    image.full_range = random_below(2);
    for (int plane = 0; plane < video_plane_count(&image); plane++) {
        size_t row = video_plane_size(&image, plane).width + random_below(9);
        image.strides[plane] = row * video_sample_bytes(&image);
        size_t count = video_plane_bytes(&image, plane);
        uint8_t *bytes = make_block(count);
        int lowest = random_below(257 - contrast);
        for (size_t i = 0; i < count; i++)
            bytes[i] = layout == VIDEO_XRGB && i % 4 == 3 ? 255 : lowest + random_below(contrast);
        image.planes[plane] = bytes;
    }
    return image;
}

/* One direction of a layer. */
struct stretch {
    int image, to, to_length;
    double from, from_length;
};

static struct stretch random_stretch(int screen, bool unscaled)
{
    static const double notable[] = {1, VIDEO_MAX_REDUCTION, 2.0 / 3, 1e-3};
    struct stretch s = {.to = random_below(2) ? random_below(screen) / 2 : 0};
    s.to_length = screen - s.to - (random_below(2) ? random_below(screen - s.to) / 2 : 0);
    double step = random_below(2) ? notable[random_below(4)] : 0.01 + random_unit() * 1.99;
    if (random_below(2))
        s.from = unscaled ? random_below(9) : random_unit() * 9;
    s.from_length = fmin(s.to_length * (unscaled ? 1 : step), SIDE_LIMIT - s.from);
    s.image = (int)ceil(s.from + s.from_length);
    return s;
}

struct picture make_video(struct size screen, int contrast)
{
    struct video_picture *video = make_block(sizeof(*video));
    *video = (struct video_picture){.background = random_below(2) * 0x3080ff};
    video->layer_count = random_below(12) ? 1 + random_below(VIDEO_LAYER_LIMIT) : 0;
    for (size_t i = 0; i < video->layer_count; i++) {
        bool unscaled = random_below(3) == 0;
        struct stretch x = random_stretch(screen.width, unscaled);
        struct stretch y = random_stretch(screen.height, unscaled);
        enum video_layout layout = random_below(4) ? VIDEO_YUV420 : VIDEO_XRGB;
        video->layers[i] =
            (struct video_layer){make_image(layout, (struct size){x.image, y.image}, contrast),
                                 {x.from, y.from, x.from_length, y.from_length},
                                 {x.to, y.to, x.to_length, y.to_length}};
        require(video_layer_is_valid(&video->layers[i], screen), "a valid layer");
    }
    if (random_below(2)) {
        struct size size = {1 + random_below(90), 1 + random_below(9)};
        video->words = make_picture(size).frame;
        video->words_rect.width = size.width;
        video->words_rect.height = size.height;
        video->words_rect.x = random_below(screen.width + 20) - 20;
        video->words_rect.y = random_below(screen.height + 3) - 3;
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                frame_row(&video->words, y)[x] ^= (uint32_t)random_below(256) << 24;
    }
    return (struct picture){.video = video, .id = ++made.pictures};
}

static uint16_t pattern_at(enum pattern pattern, struct size size, int x, int y)
{
    switch (pattern) {
    case RAMP_ACROSS:
        return x * 65535 / MAX_OF(size.width - 1, 1);
    case RAMP_DOWN:
        return y * 65535 / MAX_OF(size.height - 1, 1);
    case RINGS:
        return (uint16_t)((unsigned)(x * x + y * y) * 3);
    case BLOCKS:
        return hash_mix(x / 40, y / 12) % 6 * 13107;
    default:
        return random_below(8) ? random_bits() : random_below(2) * 65535U;
    }
}

struct mask make_mask(struct size size, enum pattern pattern)
{
    struct mask mask = mask_view(make_block(mask_bytes(size)), size);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            plane_row(&mask.plane, y)[x] = pattern_at(pattern, size, x, y);
    mask_index(&mask);
    return mask;
}

struct mask make_mask_of_every_value(void)
{
    struct mask mask = make_mask((struct size){256, 256}, RAMP_DOWN);
    for (int value = 0; value <= UINT16_MAX; value++)
        mask.plane.values[value] = value;
    mask_index(&mask);
    return mask;
}

struct surface make_surface(struct size size, struct pixel_format format)
{
    bool aligned = random_below(2);
    size_t row = (size_t)size.width * format.bytes, offset = aligned ? 0 : random_below(64);
    size_t pitch = aligned ? (row + 63) / 64 * 64 : row + random_below(20);
    size_t bytes = MARGIN + offset + pitch * size.height + MARGIN;
    uint8_t *block = memset(make_block(bytes), GUARD, bytes);
    return (struct surface){block + MARGIN + offset, size, pitch, format};
}

uint32_t surface_pixel(const struct surface *surface, int x, int y)
{
    uint32_t pixel = 0;
    memcpy(&pixel, surface->bytes + y * surface->pitch + (size_t)x * surface->format.bytes,
           surface->format.bytes);
    return pixel;
}

static bool guarded(const uint8_t *bytes, size_t count)
{
    while (count > 0 && bytes[count - 1] == GUARD)
        count--;
    return count == 0;
}

bool surfaces_equal(const struct surface *got, const struct surface *wanted, struct error *error)
{
    struct size size = got->size;
    size_t row = (size_t)size.width * got->format.bytes;
    if (!guarded(got->bytes - MARGIN, MARGIN) ||
        !guarded(got->bytes + size.height * got->pitch, MARGIN))
        return error_set(error, "wrote outside %dx%d", size.width, size.height);
    for (int y = 0; y < size.height; y++) {
        if (!guarded(got->bytes + y * got->pitch + row, got->pitch - row))
            return error_set(error, "wrote past row %d of %dx%d", y, size.width, size.height);
        if (memcmp(got->bytes + y * got->pitch, wanted->bytes + y * wanted->pitch, row) == 0)
            continue;
        int x = 0;
        while (surface_pixel(got, x, y) == surface_pixel(wanted, x, y))
            x++;
        return error_set(error, "(%d, %d) of %dx%d is %08x, not %08x", x, y, size.width,
                         size.height, surface_pixel(got, x, y), surface_pixel(wanted, x, y));
    }
    return true;
}

bool apply_damage(const struct surface *screen, const struct surface *frame,
                  const struct damage *damage, struct error *error)
{
    size_t bytes = frame->format.bytes;
    for (int i = 0; i < damage->count; i++) {
        struct rect r = damage->rects[i];
        if (r.x < 0 || r.y < 0 || r.width < 1 || r.height < 1 ||
            r.x + r.width > frame->size.width || r.y + r.height > frame->size.height)
            return error_set(error, "%dx%d at (%d, %d) is not on the screen", r.width, r.height,
                             r.x, r.y);
        for (int y = r.y; y < r.y + r.height; y++)
            memcpy(screen->bytes + y * screen->pitch + r.x * bytes,
                   frame->bytes + y * frame->pitch + r.x * bytes, r.width * bytes);
    }
    return surfaces_equal(screen, frame, error);
}
