#include "image/encode.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

struct encoding {
    struct size size;
    int depth, color_type;
    const void *from;
    void (*fill)(const struct encoding *encoding, int y, uint8_t *row);
};

static void on_error(png_structp writer, png_const_charp message)
{
    FILE *file = png_get_io_ptr(writer);
    error_set(png_get_error_ptr(writer), "%s", file && ferror(file) ? strerror(errno) : message);
    png_longjmp(writer, 1);
}

static bool write_rows(png_structp writer, png_infop info, const struct encoding *encoding,
                       uint8_t *row)
{
    if (setjmp(png_jmpbuf(writer)))
        return false;
    png_set_IHDR(writer, info, encoding->size.width, encoding->size.height, encoding->depth,
                 encoding->color_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Someone is waiting for a screenshot from a slow board, so speed counts for more than size. */
    png_set_compression_level(writer, 2);
    png_set_filter(writer, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
    png_write_info(writer, info);
    for (int y = 0; y < encoding->size.height; y++) {
        encoding->fill(encoding, y, row);
        png_write_row(writer, row);
    }
    png_write_end(writer, NULL);
    return true;
}

static bool encode(FILE *file, const struct encoding *encoding, struct error *error)
{
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png_create_info_struct(writer);
    uint8_t *row = calloc(encoding->size.width, 4);
    png_init_io(writer, file);
    bool ok = info && row ? write_rows(writer, info, encoding, row)
                          : error_set(error, "%s", strerror(ENOMEM));
    free(row);
    png_destroy_write_struct(&writer, &info);
    return ok && (fflush(file) == 0 || error_set(error, "%s", strerror(errno)));
}

static void fill_from_frame(const struct encoding *encoding, int y, uint8_t *row)
{
    const uint32_t *pixels = frame_row(encoding->from, y);
    bool alpha = encoding->color_type == PNG_COLOR_TYPE_RGBA;
    for (int x = 0; x < encoding->size.width; x++) {
        *row++ = pixels[x] >> 16;
        *row++ = pixels[x] >> 8;
        *row++ = pixels[x];
        if (alpha)
            *row++ = pixels[x] >> 24;
    }
}

static void fill_from_plane(const struct encoding *encoding, int y, uint8_t *row)
{
    const uint16_t *values = plane_row(encoding->from, y);
    bool packed = encoding->color_type == PNG_COLOR_TYPE_RGB;
    for (int x = 0; x < encoding->size.width; x++) {
        if (!packed && encoding->depth == 8) {
            *row++ = (values[x] + 128) / 257;
            continue;
        }
        *row++ = values[x] >> 8;
        *row++ = values[x];
        if (packed)
            *row++ = values[x] >> 8;
    }
}

bool encode_frame(FILE *file, const struct frame *frame, bool alpha, struct error *error)
{
    int type = alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB;
    return encode(file, &(struct encoding){frame->size, 8, type, frame, fill_from_frame}, error);
}

bool encode_plane(FILE *file, const struct plane *plane, int depth, struct error *error)
{
    int type = depth == 24 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY;
    struct encoding encoding = {plane->size, depth == 16 ? 16 : 8, type, plane, fill_from_plane};
    return encode(file, &encoding, error);
}
