/*
 * Collects a file's date and description from the places where programs put them. Each reader
 * offers what it finds, and the best source wins. All need only the input's file and its length.
 */
#pragma once

#include "../image_input.h"
#include "image/photo.h"

/* No block of tags is read that is larger than this. */
#define METADATA_BLOCK_LIMIT (4 << 20)

/* From worst to best. */
enum date_source {
    DATE_FROM_NOWHERE,
    DATE_FROM_SAVING,   /* the last change by a camera or an editor */
    DATE_FROM_CREATION, /* of the file: for a scan, not when the picture was taken */
    DATE_FROM_EDITOR,   /* when it was taken, as XMP or IPTC has it */
    DATE_FROM_CAMERA,
};

/* From worst to best. Editors keep XMP up to date, and may leave old words in the other places. */
enum text_source {
    TEXT_FROM_NOWHERE,
    TEXT_FROM_COMMENT,
    TEXT_FROM_TITLE,
    TEXT_FROM_EXIF,
    TEXT_FROM_DESCRIPTION, /* IPTC's, a PNG's or a video's */
    TEXT_FROM_XMP,
};

struct metadata {
    struct photo *photo;
    enum date_source date_source;
    enum text_source text_source;
};

/* Fills in a photo from a file of any format. */
void metadata_read(const struct image_input *input, struct photo *photo);

/* The extent's bytes and then a zero, which the caller frees. NULL if it is not all there. */
uint8_t *metadata_load(const struct image_input *input, struct extent extent);

/* Offers a date that starts with its year, such as 2019:05:12 14:03:00, 2019-05 or 20190512. */
void metadata_offer_date(struct metadata *metadata, enum date_source source, const void *text,
                         size_t size);

/* Offers a time in seconds since 1970, UTC. */
void metadata_offer_time(struct metadata *metadata, enum date_source source, int64_t seconds);

/* Offers words in UTF-8, or failing that in Windows-1252. A zero byte ends them early. */
void metadata_offer_text(struct metadata *metadata, enum text_source source, const void *text,
                         size_t size);

/* Offers words in UTF-16LE. */
void metadata_offer_wide_text(struct metadata *metadata, enum text_source source, const void *text,
                              size_t size);

/* Reads the TIFF structure at `offset`, which is a whole file's or an EXIF block's. */
void metadata_read_exif(struct metadata *metadata, const struct image_input *input, int64_t offset);

void metadata_read_xmp(struct metadata *metadata, const struct image_input *input,
                       struct extent extent);

/* The extent holds IPTC's records, bare or among Photoshop's resources. */
void metadata_read_iptc(struct metadata *metadata, const struct image_input *input,
                        struct extent extent);

/* Reads a file that consists of boxes and is no HEIF: MP4, QuickTime, CR3 or JPEG XL. */
void metadata_read_boxes(struct metadata *metadata, const struct image_input *input);

/* A number of up to eight bytes. */
static inline uint64_t number_in(const uint8_t *bytes, int size, bool big_endian)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}
