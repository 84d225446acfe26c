/* Finds the blocks of tags in each format's outer structure. */
#include <stdlib.h>
#include <string.h>

#include "../decoders/heif_meta.h"
#include "metadata.h"

uint8_t *metadata_load(const struct image_input *input, struct extent extent)
{
    if (extent.size <= 0 || extent.size > MIN_OF(METADATA_BLOCK_LIMIT, input->bytes))
        return NULL;
    uint8_t *bytes = calloc(extent.size + 1, 1);
    if (bytes && image_input_read_at(input, extent.offset, bytes, extent.size))
        return bytes;
    free(bytes);
    return NULL;
}

/* Reads as much of `size` bytes as the file has, and leaves the rest zero. */
static void peek(const struct image_input *input, int64_t offset, uint8_t *bytes, size_t size)
{
    memset(bytes, 0, size);
    image_input_read_at(input, offset, bytes, CLAMP_TO(input->bytes - offset, 0, (int64_t)size));
}

static bool starts_with(const uint8_t *bytes, const char *text)
{
    return memcmp(bytes, text, strlen(text)) == 0;
}

static void read_jpeg(struct metadata *metadata, const struct image_input *input, int64_t at)
{
    enum { FIRST = 0xffc0, START_OF_SCAN = 0xffda, APP1 = 0xffe1, APP13 = 0xffed, FILL = 0xffff };
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    for (at += 2;;) {
        uint8_t head[4 + sizeof(xmp)];
        peek(input, at, head, sizeof(head));
        unsigned marker = number_in(head, 2, true);
        struct extent body = {at + 4, (int64_t)number_in(head + 2, 2, true) - 2};
        if (marker < FIRST || marker == START_OF_SCAN)
            return;
        if (marker == APP1 && starts_with(head + 4, "Exif"))
            metadata_read_exif(metadata, input, body.offset);
        else if (marker == APP1 && starts_with(head + 4, xmp))
            metadata_read_xmp(
                metadata, input,
                (struct extent){body.offset + (int)sizeof(xmp), body.size - (int)sizeof(xmp)});
        else if (marker == APP13)
            metadata_read_iptc(metadata, input, body);
        at = marker == FILL ? at + 1 : body.offset + body.size;
    }
}

/* A keyword and its text. In iTXt, two bytes on compression and two more strings lie between. */
static void read_png_text(struct metadata *metadata, const struct image_input *input,
                          struct extent body, bool international)
{
    char *keyword = (char *)metadata_load(input, body);
    if (!keyword)
        return;
    size_t size = body.size, at = strlen(keyword) + 1;
    if (international) {
        at = at < size && !keyword[at] ? at + 2 : size;
        for (int i = 0; i < 2 && at < size; i++)
            at += strlen(keyword + at) + 1;
    }
    at = MIN_OF(at, size);
    if (strcmp(keyword, "XML:com.adobe.xmp") == 0)
        metadata_read_xmp(metadata, input,
                          (struct extent){body.offset + (int64_t)at, (int64_t)(size - at)});
    else if (strcmp(keyword, "Description") == 0)
        metadata_offer_text(metadata, TEXT_FROM_DESCRIPTION, keyword + at, size - at);
    else if (strcmp(keyword, "Title") == 0)
        metadata_offer_text(metadata, TEXT_FROM_TITLE, keyword + at, size - at);
    else if (strcmp(keyword, "Creation Time") == 0)
        metadata_offer_date(metadata, DATE_FROM_CREATION, keyword + at, size - at);
    free(keyword);
}

static void read_png(struct metadata *metadata, const struct image_input *input)
{
    enum { SIGNATURE = 8, CHECKSUM = 4 };
    uint8_t head[8];
    for (int64_t at = SIGNATURE; image_input_read_at(input, at, head, sizeof(head)) && head[4];) {
        struct extent body = {at + 8, (int64_t)number_in(head, 4, true)};
        if (starts_with(head + 4, "eXIf"))
            metadata_read_exif(metadata, input, body.offset);
        else if (starts_with(head + 4, "tEXt") || starts_with(head + 4, "iTXt"))
            read_png_text(metadata, input, body, head[4] == 'i');
        at = body.offset + body.size + CHECKSUM;
    }
}

static void read_webp(struct metadata *metadata, const struct image_input *input)
{
    uint8_t head[8];
    for (int64_t at = 12; image_input_read_at(input, at, head, sizeof(head)) && head[0];) {
        struct extent body = {at + 8, (int64_t)number_in(head + 4, 4, false)};
        if (starts_with(head, "EXIF"))
            metadata_read_exif(metadata, input, body.offset);
        else if (starts_with(head, "XMP "))
            metadata_read_xmp(metadata, input, body);
        at = body.offset + body.size + body.size % 2;
    }
}

/* Not through libheif: version 1.15 reads the whole file to open it. */
static void read_heif(struct metadata *metadata, const struct image_input *input)
{
    static const struct decoder named_in_errors = {.name = "HEIC"};
    struct image_input heif = *input;
    struct heif_meta meta;
    struct error unused;
    heif.decoder = &named_in_errors;
    if (heif_meta_read(&meta, &heif, &unused)) {
        if (meta.exif.size)
            metadata_read_exif(metadata, input, meta.exif.offset);
        metadata_read_xmp(metadata, input, meta.xmp);
    }
    heif_meta_finish(&meta);
}

/* The element DateUTC lies near the start, and counts nanoseconds since 2001. */
static void read_matroska(struct metadata *metadata, const struct image_input *input)
{
    enum { REACH = 8192, SECONDS_FROM_1970_TO_2001 = 978307200 };
    static const uint8_t id_and_size[] = {0x44, 0x61, 0x88};
    uint8_t head[REACH + 8];
    peek(input, 0, head, sizeof(head));
    const uint8_t *found = memmem(head, REACH, id_and_size, sizeof(id_and_size));
    int64_t time = found ? (int64_t)number_in(found + sizeof(id_and_size), 8, true) : 0;
    if (time)
        metadata_offer_time(metadata, DATE_FROM_CREATION,
                            time / 1000000000 + SECONDS_FROM_1970_TO_2001);
}

void metadata_read(const struct image_input *input, struct photo *photo)
{
    enum { RAF_PREVIEW = 84 }; /* where Fujifilm's header has the offset of a JPEG */
    struct metadata metadata = {.photo = photo};
    uint8_t head[RAF_PREVIEW + 4];
    peek(input, 0, head, sizeof(head));
    if (starts_with(head, "\xff\xd8"))
        read_jpeg(&metadata, input, 0);
    else if (starts_with(head, "FUJIFILM"))
        read_jpeg(&metadata, input, (int64_t)number_in(head + RAF_PREVIEW, 4, true));
    else if (starts_with(head, "\x89PNG"))
        read_png(&metadata, input);
    else if (starts_with(head + 8, "WEBP"))
        read_webp(&metadata, input);
    else if (starts_with(head, "II") || starts_with(head, "MM"))
        metadata_read_exif(&metadata, input, 0);
    else if (starts_with(head, "\x1a\x45\xdf\xa3"))
        read_matroska(&metadata, input);
    else if (starts_with(head + 4, "ftyphe") || starts_with(head + 4, "ftypavi") ||
             starts_with(head + 4, "ftypmif1") || starts_with(head + 4, "ftypmsf1"))
        read_heif(&metadata, input);
    else
        metadata_read_boxes(&metadata, input);
}
