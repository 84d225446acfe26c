/* The tags of files that consist of boxes: MP4 and QuickTime, Canon's CR3, and JPEG XL. */
#include <stdlib.h>
#include <string.h>

#include "../container.h"
#include "metadata.h"

#define DEPTH_LIMIT 5
#define SECONDS_FROM_1904_TO_1970 INT64_C(2082844800)
#define UUID_SIZE 16

struct walk {
    struct metadata *metadata;
    const struct image_input *input;
    /* Apple's tags are boxes whose names are numbers, from 1, in a list of keys before them. */
    uint32_t date_key, description_key;
};

static struct extent skip(struct extent extent, int64_t bytes)
{
    return (struct extent){extent.offset + bytes, extent.size - bytes};
}

static void read_movie_header(struct walk *walk, struct extent body)
{
    uint8_t header[12];
    if (!image_input_read_at(walk->input, body.offset, header, sizeof(header)))
        return;
    uint64_t created = number_in(header + 4, header[0] ? 8 : 4, true);
    metadata_offer_time(walk->metadata, DATE_FROM_CREATION,
                        (int64_t)(created & INT64_MAX) - SECONDS_FROM_1904_TO_1970);
}

/* After a version and a count, each key has its size, a namespace and its name. */
static void read_keys(struct walk *walk, struct extent body)
{
    static const char date[] = "com.apple.quicktime.creationdate";
    static const char description[] = "com.apple.quicktime.description";
    uint8_t *keys = metadata_load(walk->input, body);
    uint32_t number = 1;
    for (int64_t at = 8, size; keys && at + 8 <= body.size; at += size, number++) {
        size = (int64_t)number_in(keys + at, 4, true);
        if (size < 8 || size > body.size - at)
            break;
        size_t length = size - 8;
        if (length == strlen(date) && memcmp(keys + at + 8, date, length) == 0)
            walk->date_key = number;
        if (length == strlen(description) && memcmp(keys + at + 8, description, length) == 0)
            walk->description_key = number;
    }
    free(keys);
}

/* A tag's value lies in a `data` box, or in old QuickTime files after a length and a language. */
static void read_tag(struct walk *walk, struct extent body, enum text_source source)
{
    uint8_t *tag = metadata_load(walk->input, body);
    int64_t start = tag && body.size >= 16 && memcmp(tag + 4, "data", 4) == 0 ? 16 : 4;
    if (tag && body.size > start && source)
        metadata_offer_text(walk->metadata, source, tag + start, body.size - start);
    else if (tag && body.size > start)
        metadata_offer_date(walk->metadata, DATE_FROM_CAMERA, tag + start, body.size - start);
    free(tag);
}

/* Reads a box that holds a value. */
static void read_leaf(struct walk *walk, const char *name, struct extent body)
{
    uint32_t key = number_in((const uint8_t *)name, 4, true);
    if (strcmp(name, "mvhd") == 0)
        read_movie_header(walk, body);
    else if (strcmp(name, "keys") == 0)
        read_keys(walk, body);
    else if (key && key == walk->date_key)
        read_tag(walk, body, TEXT_FROM_NOWHERE);
    else if ((key && key == walk->description_key) || strcmp(name, "desc") == 0 ||
             strcmp(name, "\251des") == 0)
        read_tag(walk, body, TEXT_FROM_DESCRIPTION);
    else if (strcmp(name, "\251nam") == 0)
        read_tag(walk, body, TEXT_FROM_TITLE);
    else if (strcmp(name, "CMT1") == 0 || strcmp(name, "CMT2") == 0)
        metadata_read_exif(walk->metadata, walk->input, body.offset);
    else if (strcmp(name, "Exif") == 0)
        metadata_read_exif(walk->metadata, walk->input, body.offset + 4);
    else if (strcmp(name, "xml ") == 0 || strcmp(name, "XMP_") == 0)
        metadata_read_xmp(walk->metadata, walk->input, body);
}

static void read_children(struct walk *walk, struct extent rest, int depth)
{
    struct container_box box;
    while (depth < DEPTH_LIMIT && container_read_box(walk->input, rest.offset, &box) &&
           box.size >= box.header && rest.size > 0 && box.size <= (uint64_t)rest.size) {
        struct extent body = skip((struct extent){rest.offset, (int64_t)box.size}, box.header);
        rest = skip(rest, (int64_t)box.size);
        bool is_meta = strcmp(box.name, "meta") == 0, is_uuid = strcmp(box.name, "uuid") == 0;
        uint8_t first[4] = {0};
        if (is_meta || is_uuid)
            image_input_read_at(walk->input, body.offset, first, sizeof(first));
        uint32_t start = number_in(first, 4, true);
        const uint32_t adobe = 0xbe7acfcb, canon = 0x85c0b687; /* how their UUIDs start */
        if (is_uuid && start == adobe)
            metadata_read_xmp(walk->metadata, walk->input, skip(body, UUID_SIZE));
        else if (is_uuid && start == canon)
            read_children(walk, skip(body, UUID_SIZE), depth + 1);
        else if (is_meta) /* MP4 gives it a version of 0, and QuickTime none */
            read_children(walk, skip(body, start ? 0 : 4), depth + 1);
        else if (strcmp(box.name, "moov") == 0 || strcmp(box.name, "udta") == 0 ||
                 strcmp(box.name, "ilst") == 0)
            read_children(walk, body, depth + 1);
        else
            read_leaf(walk, box.name, body);
    }
}

void metadata_read_boxes(struct metadata *metadata, const struct image_input *input)
{
    struct walk walk = {.metadata = metadata, .input = input};
    read_children(&walk, (struct extent){0, input->bytes}, 0);
}
