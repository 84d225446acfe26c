/*
 * HEIC and AVIF, through libheif. A phone's photo is a grid of tiles, which is decoded one row of
 * tiles at a time, so that memory does not follow its height.
 */
#include <libheif/heif.h>
#include <stdlib.h>
#include <string.h>

#include "../module.h"
#include "../orient.h"
#include "../unpack.h"
#include "heif_meta.h"

struct heif {
    struct heif_meta meta;
    int64_t position;
    bool read_zeros; /* coded data has run into zeros that end the file */
    struct heif_context *context;
    struct heif_image_handle *picture;
    bool narrow_grey, narrow_alpha;

    /* A picture that is decoded in one piece counts as its own only tile. */
    bool tiled;
    struct size tile;
    int columns, band_index;
    struct heif_image **band; /* the decoded tiles of one row */
};

static int64_t on_tell(void *data)
{
    return ((struct heif *)((struct image_input *)data)->state)->position;
}

static int on_seek(int64_t position, void *data)
{
    ((struct heif *)((struct image_input *)data)->state)->position = position;
    return 0;
}

static int on_read(void *bytes, size_t size, void *data)
{
    struct image_input *input = data;
    struct heif *heif = input->state;
    const struct heif_meta *meta = &heif->meta;
    int64_t start = heif->position, end = start + (int64_t)size;
    int64_t from = MAX_OF(start, meta->offset),
            to = MIN_OF(end, meta->offset + (int64_t)meta->size);
    bool within_meta = from == start && to == end;
    if (!within_meta && !image_input_read_at(input, start, bytes, size))
        return -1;
    if (from < to)
        memcpy((uint8_t *)bytes + (from - start), meta->bytes + (from - meta->offset), to - from);
    /* HEVC and AV1 both end their data with a one bit. */
    heif->read_zeros |= !within_meta && size > 4 && image_input_is_zero_from(input, end - 4);
    heif->position = end;
    return 0;
}

static enum heif_reader_grow_status on_wait(int64_t size, void *data)
{
    return size <= ((const struct image_input *)data)->bytes
               ? heif_reader_grow_status_size_reached
               : heif_reader_grow_status_size_beyond_eof;
}

/* A codec that fails in one of its threads leaves no errno here, so ask for what it needs. */
static bool codec_lacks_memory(const struct heif *heif)
{
    const uint64_t bytes_per_pixel = 8, thread_stacks = 32 << 20;
    uint64_t bytes = bytes_per_pixel * heif->tile.width * heif->tile.height + thread_stacks;
    void *volatile trial = bytes < PTRDIFF_MAX ? malloc(bytes) : NULL;
    bool lacks = !trial;
    free(trial);
    return lacks;
}

static bool check(const struct image_input *input, struct heif_error result, struct error *error)
{
    if (result.code == heif_error_Ok)
        return true;
    if ((result.code == heif_error_Memory_allocation_error &&
         result.subcode != heif_suberror_Security_limit_exceeded) ||
        (result.code == heif_error_Decoder_plugin_error && codec_lacks_memory(input->state)))
        return error_set(error, IMAGE_NO_MEMORY);
    return image_input_fail(input, result.message, error);
}

static bool read_color(struct image_input *input, struct error *error)
{
    const struct heif_image_handle *picture = ((struct heif *)input->state)->picture;
    struct heif_color_profile_nclx *codes = NULL;
    if (heif_image_handle_get_nclx_color_profile(picture, &codes).code == heif_error_Ok && codes) {
        input->colorspace =
            colorspace_from_cicp(codes->color_primaries, codes->transfer_characteristics);
        heif_nclx_color_profile_free(codes);
    }
    input->deep = heif_image_handle_get_luma_bits_per_pixel(picture) > 8;
    input->grey = ((struct heif *)input->state)->meta.grey;
    input->premultiplied = heif_image_handle_is_premultiplied_alpha(picture);
    size_t size = heif_image_handle_get_raw_color_profile_size(picture);
    if (!size)
        return true;
    if (!(input->profile = image_input_alloc(size, 1, error)))
        return false;
    input->profile_size = size;
    return check(input, heif_image_handle_get_raw_color_profile(picture, input->profile), error);
}

static bool open_heif(struct image_input *input, struct error *error)
{
    static const struct heif_reader reader = {.reader_api_version = 1,
                                              .get_position = on_tell,
                                              .read = on_read,
                                              .seek = on_seek,
                                              .wait_for_file_size = on_wait};
    struct heif *heif = input->state = image_input_alloc(1, sizeof(*heif), error);
    if (!heif || !heif_meta_read(&heif->meta, input, error))
        return false;
    const struct heif_meta *meta = &heif->meta;
    if (!meta->coded.width)
        return image_input_fail(input, "it does not give the picture's size", error);
    if (!image_input_set_size(input, meta->coded.width, meta->coded.height, error) ||
        !image_input_set_size(input, meta->crop.width, meta->crop.height, error))
        return false;
    /* Some converters put no rotation in the container, and carry over a JPEG's pixels and EXIF. */
    input->orientation = meta->orientation
                             ? meta->orientation
                             : orient_from_file(input, meta->exif.offset, meta->exif.size);
    /* libheif 1.15 reads every item as it opens a file. */
    if (input->probing)
        return true;

    heif_init(NULL);
    heif->context = heif_context_alloc();
    heif_context_set_max_decoding_threads(heif->context, 0);
    if (!check(input, heif_context_read_from_reader(heif->context, &reader, input, NULL), error) ||
        !check(input, heif_context_get_primary_image_handle(heif->context, &heif->picture), error))
        return false;
    return read_color(input, error);
}

static void release_band(struct heif *heif)
{
    for (int column = 0; heif->band && column < heif->columns; column++) {
        heif_image_release(heif->band[column]);
        heif->band[column] = NULL;
    }
}

static bool decode(struct image_input *input, const struct heif_image_handle *handle,
                   bool as_stored, struct heif_image **image, struct error *error)
{
    struct heif *heif = input->state;
    heif->read_zeros = false;
    struct heif_error result = heif_decode_image(
        handle, image, as_stored ? heif_colorspace_undefined : heif_colorspace_RGB,
        as_stored ? heif_chroma_undefined : heif_chroma_444, NULL);
    return heif->read_zeros ? error_set(error, IMAGE_TRUNCATED) : check(input, result, error);
}

/* For a grey image that was decoded as stored. libheif widens the range of colour images only. */
static bool has_narrow_range(const struct heif_image *image)
{
    struct heif_color_profile_nclx *codes = NULL;
    if (heif_image_get_nclx_color_profile(image, &codes).code != heif_error_Ok || !codes)
        return false;
    bool narrow = !codes->full_range_flag;
    heif_nclx_color_profile_free(codes);
    return narrow;
}

/* Early AVIF encoders gave alpha video's range too, which only that image's own data says. */
static bool has_narrow_alpha(struct image_input *input)
{
    const struct heif *heif = input->state;
    struct heif_image_handle *handle = NULL;
    struct heif_image *image = NULL;
    struct error ignored;
    heif_item_id id;
    bool narrow =
        heif->meta.av1 &&
        heif_image_handle_get_list_of_auxiliary_image_IDs(heif->picture, 0, &id, 1) == 1 &&
        heif_image_handle_get_auxiliary_image_handle(heif->picture, id, &handle).code ==
            heif_error_Ok &&
        decode(input, handle, true, &image, &ignored) && has_narrow_range(image);
    heif_image_release(image);
    heif_image_handle_release(handle);
    return narrow;
}

static bool start_heif(struct image_input *input, struct error *error)
{
    struct heif *heif = input->state;
    const struct heif_meta *meta = &heif->meta;
    bool alpha = heif_image_handle_has_alpha_channel(heif->picture);
    input->model = alpha ? MODEL_ALPHA : MODEL_OPAQUE;
    heif->tile = meta->coded;
    heif->narrow_alpha = alpha && has_narrow_alpha(input);
    heif->band_index = -1;

    /* Alpha belongs to the grid as a whole, so libheif has to put such a one together. */
    struct heif_image_handle *first;
    if (meta->tile_count && !alpha) {
        if (!check(input, heif_context_get_image_handle(heif->context, meta->tiles[0], &first),
                   error))
            return false;
        struct size tile = {MAX_OF(heif_image_handle_get_width(first), 1),
                            MAX_OF(heif_image_handle_get_height(first), 1)};
        heif_image_handle_release(first);
        heif->tiled = meta->tile_count == (size_t)((meta->coded.width - 1) / tile.width + 1) *
                                              ((meta->coded.height - 1) / tile.height + 1);
        if (heif->tiled)
            heif->tile = tile;
    }
    heif->columns = (meta->coded.width - 1) / heif->tile.width + 1;
    heif->band = image_input_alloc(heif->columns, sizeof(struct heif_image *), error);
    return heif->band;
}

static bool decode_pixels(struct image_input *input, const struct heif_image_handle *handle,
                          struct heif_image **image, struct error *error)
{
    struct heif *heif = input->state;
    if (input->grey) {
        if (!decode(input, handle, true, image, error))
            return false;
        heif->narrow_grey = has_narrow_range(*image);
        if (heif_image_get_colorspace(*image) == heif_colorspace_monochrome)
            return true;
        /* Some encoders count the channels wrongly. */
        input->grey = heif->narrow_grey = false;
        heif_image_release(*image);
        *image = NULL;
    }
    return decode(input, handle, false, image, error);
}

static bool decode_tile(struct image_input *input, int column, struct error *error)
{
    struct heif *heif = input->state;
    struct heif_image_handle *tile = NULL;
    if (heif->tiled) {
        uint32_t id = heif->meta.tiles[(size_t)heif->band_index * heif->columns + column];
        if (!check(input, heif_context_get_image_handle(heif->context, id, &tile), error))
            return false;
    }
    bool ok = decode_pixels(input, tile ? tile : heif->picture, &heif->band[column], error);
    heif_image_handle_release(tile);
    return ok;
}

/* Copies `count` pixels from (x, y) of a decoded tile. False if it has no such pixels. */
static bool unpack_tile(const struct image_input *input, const struct heif_image *image, int x,
                        int y, int count, void *out)
{
    static const enum heif_channel planes[] = {[BLUE] = heif_channel_B,
                                               [GREEN] = heif_channel_G,
                                               [RED] = heif_channel_R,
                                               [ALPHA] = heif_channel_Alpha};
    const struct heif *heif = input->state;
    bool grey = heif_image_has_channel(image, heif_channel_Y);
    for (int channel = 0; channel < CHANNELS; channel++) {
        enum heif_channel plane = grey && channel != ALPHA ? heif_channel_Y : planes[channel];
        int stride = 0;
        const uint8_t *data = heif_image_get_plane_readonly(image, plane, &stride);
        if (!data || heif_image_get_width(image, plane) < x + count ||
            heif_image_get_height(image, plane) <= y) {
            if (channel != ALPHA)
                return false;
            unpack_channel(input, out, ALPHA, NULL, 0, count);
            continue;
        }
        struct samples samples = {
            .data = data + (size_t)y * stride,
            .bits = heif_image_get_bits_per_pixel_range(image, plane),
            .step = 1,
            .narrow_range = channel == ALPHA ? heif->narrow_alpha : heif->narrow_grey,
        };
        unpack_channel(input, out, channel, &samples, x, count);
    }
    return true;
}

static bool read_heif(struct image_input *input, void *row, struct error *error)
{
    struct heif *heif = input->state;
    struct rect crop = heif->meta.crop;
    int y = crop.y + input->y;
    if (heif->band_index != y / heif->tile.height) {
        heif->band_index = y / heif->tile.height;
        release_band(heif);
    }
    for (int x = crop.x, count; x < crop.x + crop.width; x += count) {
        int column = x / heif->tile.width, within = x % heif->tile.width;
        count = MIN_OF(heif->tile.width - within, crop.x + crop.width - x);
        if (!heif->band[column] && !decode_tile(input, column, error))
            return false;
        if (!unpack_tile(input, heif->band[column], within, y % heif->tile.height, count,
                         (uint8_t *)row + (x - crop.x) * unpack_pixel_bytes(input)))
            return image_input_fail(input, "it is smaller than it says", error);
    }
    return true;
}

static void close_heif(struct image_input *input)
{
    struct heif *heif = input->state;
    release_band(heif);
    free(heif->band);
    heif_image_handle_release(heif->picture);
    heif_context_free(heif->context);
    heif_meta_finish(&heif->meta);
    free(heif);
}

const struct module lumad_module = {LUMAD_VERSION,
                                    {"HEIC or AVIF", open_heif, start_heif, read_heif, close_heif}};
