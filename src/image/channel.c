#include <stdlib.h>

#include "color.h"
#include "image/image.h"
#include "orient.h"

static uint16_t sample(const void *row, int x, enum mask_channel channel, bool deep)
{
    static const int offsets[] = {
        [CHANNEL_PACKED] = RED, [CHANNEL_RED] = RED,     [CHANNEL_GREEN] = GREEN,
        [CHANNEL_BLUE] = BLUE,  [CHANNEL_ALPHA] = ALPHA,
    };
    if (deep)
        return ((const uint16_t *)row)[x * CHANNELS + offsets[channel]];
    const uint8_t *pixel = (const uint8_t *)row + x * CHANNELS;
    return pixel[offsets[channel]] << 8 |
           pixel[channel == CHANNEL_PACKED ? GREEN : offsets[channel]];
}

static bool read_plane(struct source *source, enum mask_channel channel, struct plane *out,
                       struct error *error)
{
    if (!source->decoder->start(source, (struct source_request){{1, 1}, source->deep}, error))
        return false;
    struct orient orient = orient_of(source->orientation);
    struct size size = source->rows;
    void *row = calloc(size.width, CHANNELS * sizeof(uint16_t));
    if (!row || !plane_alloc(out, orient_size(orient, size))) {
        free(row);
        return error_set(error, SOURCE_NO_MEMORY);
    }
    struct walk walk = orient_walk(orient, size, out->size.width);
    int y = 0;
    for (; y < size.height && source->decoder->read(source, row, error); y++) {
        if (source->model == MODEL_CMYK)
            color_from_inks(row, size.width);
        uint16_t *values = out->values + walk.first + y * walk.down;
        for (int x = 0; x < size.width; x++)
            values[x * walk.across] = sample(row, x, channel, source->deep);
    }
    free(row);
    return y == size.height;
}

bool image_read_channel(int fd, enum mask_channel channel, struct plane *out, struct error *error)
{
    struct source source;
    *out = (struct plane){0};
    bool ok = source_open_fd(&source, fd, error) && read_plane(&source, channel, out, error);
    source_close(&source);
    if (!ok)
        plane_free(out);
    return ok;
}
