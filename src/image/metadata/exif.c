/*
 * EXIF's tags, read where they lie. libexif would not do: it looks at only 64 KB, and a TIFF file
 * often has its directory at the end.
 */
#include <stdlib.h>

#include "metadata.h"

#define ENTRY_SIZE 12

enum {
    TAG_DESCRIPTION = 0x10e,
    TAG_SAVED = 0x132,
    TAG_XMP = 0x2bc,
    TAG_IPTC = 0x83bb,
    TAG_EXIF_DIRECTORY = 0x8769,
    TAG_TAKEN = 0x9003,
    TAG_DIGITIZED = 0x9004,
    TAG_WINDOWS_TITLE = 0x9c9b,
    TAG_WINDOWS_COMMENT = 0x9c9c,
};

struct tiff {
    struct metadata *metadata;
    const struct image_input *input;
    int64_t base;
    bool big_endian;
};

/* A value of up to four bytes lies in its entry, which is at `offset`. */
static struct extent value_of(const struct tiff *tiff, const uint8_t *entry, int64_t offset)
{
    enum { TYPE_LONG = 4 };
    int64_t size = (int64_t)number_in(entry + 4, 4, tiff->big_endian);
    if (number_in(entry + 2, 2, tiff->big_endian) == TYPE_LONG)
        size *= 4;
    int64_t apart = tiff->base + (int64_t)number_in(entry + 8, 4, tiff->big_endian);
    return (struct extent){size <= 4 ? offset + 8 : apart, size};
}

static void read_string(const struct tiff *tiff, unsigned tag, struct extent value)
{
    struct metadata *metadata = tiff->metadata;
    uint8_t text[2 * DESCRIPTION_LIMIT];
    size_t size = MIN_OF(value.size, (int64_t)sizeof(text));
    if (!image_input_read_at(tiff->input, value.offset, text, size))
        return;
    if (tag == TAG_DESCRIPTION)
        metadata_offer_text(metadata, TEXT_FROM_EXIF, text, size);
    else if (tag == TAG_WINDOWS_TITLE)
        metadata_offer_wide_text(metadata, TEXT_FROM_TITLE, text, size);
    else if (tag == TAG_WINDOWS_COMMENT)
        metadata_offer_wide_text(metadata, TEXT_FROM_COMMENT, text, size);
    else
        metadata_offer_date(metadata,
                            tag == TAG_TAKEN       ? DATE_FROM_CAMERA
                            : tag == TAG_DIGITIZED ? DATE_FROM_CREATION
                                                   : DATE_FROM_SAVING,
                            text, size);
}

/* Returns where the directory says that EXIF's own directory is, or 0. */
static uint32_t read_directory(const struct tiff *tiff, uint32_t position)
{
    uint8_t count[2];
    if (!position || !image_input_read_at(tiff->input, tiff->base + position, count, sizeof(count)))
        return 0;
    struct extent table = {tiff->base + position + 2,
                           ENTRY_SIZE * (int64_t)number_in(count, 2, tiff->big_endian)};
    uint8_t *entries = metadata_load(tiff->input, table);
    uint32_t exif = 0;
    struct extent xmp = {0}, iptc = {0};
    for (int64_t at = 0; entries && at < table.size; at += ENTRY_SIZE) {
        unsigned tag = number_in(entries + at, 2, tiff->big_endian);
        struct extent value = value_of(tiff, entries + at, table.offset + at);
        if (tag == TAG_EXIF_DIRECTORY)
            exif = number_in(entries + at + 8, 4, tiff->big_endian);
        else if (tag == TAG_XMP)
            xmp = value;
        else if (tag == TAG_IPTC)
            iptc = value;
        else if (tag == TAG_DESCRIPTION || tag == TAG_SAVED || tag == TAG_TAKEN ||
                 tag == TAG_DIGITIZED || tag == TAG_WINDOWS_TITLE || tag == TAG_WINDOWS_COMMENT)
            read_string(tiff, tag, value);
    }
    free(entries);
    metadata_read_xmp(tiff->metadata, tiff->input, xmp);
    metadata_read_iptc(tiff->metadata, tiff->input, iptc);
    return exif;
}

void metadata_read_exif(struct metadata *metadata, const struct image_input *input, int64_t offset)
{
    enum { PREFIX_SIZE = 6 }; /* "Exif\0\0", which JPEG needs and some write elsewhere too */
    uint8_t bytes[PREFIX_SIZE + 8];
    if (!image_input_read_at(input, offset, bytes, sizeof(bytes)))
        return;
    const uint8_t *header = bytes[0] == 'E' ? bytes + PREFIX_SIZE : bytes;
    if ((header[0] != 'I' && header[0] != 'M') || header[1] != header[0])
        return;
    struct tiff tiff = {metadata, input, offset + (header - bytes), header[0] == 'M'};
    read_directory(&tiff, read_directory(&tiff, number_in(header + 4, 4, tiff.big_endian)));
}
