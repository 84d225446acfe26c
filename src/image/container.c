#include "container.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "orient.h"

#define PROFILE_LIMIT (8 << 20)

/* A profile that cannot be had leaves the colours as they are. */
static void read_profile(struct source *source, int64_t at, size_t size)
{
    void *profile = source->profile || size > PROFILE_LIMIT ? NULL : malloc(size);
    if (profile && source_read_at(source, at, profile, size)) {
        source->profile = profile;
        source->profile_size = size;
    } else {
        free(profile);
    }
}

bool container_check_webp(struct source *source, struct excerpt *excerpt, struct error *error)
{
    (void)excerpt;
    struct {
        char name[4];
        uint32_t size;
    } chunk;
    if (!source_read_at(source, 0, &chunk, sizeof(chunk)) ||
        le32toh(chunk.size) > source->bytes - 8)
        return error_set(error, SOURCE_TRUNCATED);
    int64_t end = 8 + (int64_t)le32toh(chunk.size);
    for (int64_t at = 12; at < end && source_read_at(source, at, &chunk, sizeof(chunk));) {
        uint32_t size = le32toh(chunk.size);
        at += 8;
        if (memcmp(chunk.name, "EXIF", 4) == 0)
            source->orientation = orient_from_file(source, at, size);
        else if (memcmp(chunk.name, "ICCP", 4) == 0)
            read_profile(source, at, size);
        at += (int64_t)size + size % 2;
    }
    return true;
}

static void skip(FILE *file, int count)
{
    while (count-- > 0 && getc_unlocked(file) != EOF)
        continue;
}

static void skip_gif_palette(FILE *file, int flags)
{
    if (flags & 0x80)
        skip(file, 6 << (flags & 7));
}

/* Only the first frame is shown, so the file is taken to end after it. */
bool container_check_gif(struct source *source, struct excerpt *excerpt, struct error *error)
{
    FILE *file = source->file;
    skip(file, 10);
    int flags = getc(file);
    skip(file, 2);
    skip_gif_palette(file, flags);
    for (int kind = 0; kind != ',' && kind != ';' && !feof(file) && !ferror(file);) {
        kind = getc(file);
        if (kind == ',') {
            skip(file, 8);
            skip_gif_palette(file, getc(file));
        } else if (kind != '!') {
            continue;
        }
        skip(file, 1);
        for (int length; (length = getc(file)) > 0;)
            skip(file, length);
    }
    excerpt->to = ftello(file);
    if (feof(file) || (getc(file) == 0 && source_ends_in_zeros(source)))
        return error_set(error, SOURCE_TRUNCATED);
    excerpt->tail = ";";
    return true;
}

static uint32_t little_at(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof(value));
    return le32toh(value);
}

bool container_check_bmp(struct source *source, struct excerpt *excerpt, struct error *error)
{
    enum {
        PIXELS_AT = 10,
        INFO = 14,
        WIDTH = 18,
        HEIGHT = 22,
        DEPTH = 28,
        METHOD = 30,
        LENGTH = 34
    };
    enum { SPACE = 70, PROFILE_AT = 126, PROFILE_SIZE = 130 };
    enum { PLAIN = 0, BIT_FIELDS = 3, INFO_V1 = 40, INFO_V2 = 52, INFO_V5 = 124 };
    uint8_t *head = excerpt->head;
    if (!source_read_at(source, 0, head, MIN_OF(source->bytes, (int64_t)sizeof(excerpt->head))))
        return error_set(error, SOURCE_TRUNCATED);
    uint32_t info = little_at(head + INFO), method = little_at(head + METHOD);
    int64_t start = little_at(head + PIXELS_AT), length = 0;
    if (info >= INFO_V1) {
        int64_t width = (int32_t)little_at(head + WIDTH),
                height = llabs((int32_t)little_at(head + HEIGHT));
        if (source->bytes >= LENGTH && !source_set_size(source, width, height, error))
            return false;
        length = method == PLAIN || method == BIT_FIELDS
                     ? (width * head[DEPTH] + 31) / 32 * 4 * height
                     : little_at(head + LENGTH);
    }
    if (start + length > source->bytes)
        return error_set(error, SOURCE_TRUNCATED);
    if (info == INFO_V5 && memcmp(head + SPACE, "DEBM", 4) == 0)
        read_profile(source, INFO + (int64_t)little_at(head + PROFILE_AT),
                     little_at(head + PROFILE_SIZE));

    /* The loader expects pixels straight after the bit fields, so what lies between is left out. */
    if (method == BIT_FIELDS && info >= INFO_V1 && info <= INFO_V5) {
        uint32_t end = INFO + MAX_OF(info, INFO_V2), moved = htole32(end);
        memcpy(head + PIXELS_AT, &moved, sizeof(moved));
        excerpt->head_size = end;
        excerpt->from = start;
    }
    return true;
}
