#include "container.h"

#include <stdlib.h>
#include <string.h>

#define HEAD_SIZE 256
#define ZERO_TAIL 512 /* compressed pictures never end in so many zeros, though sound can */
#define LIVE_PHOTO_INDEX_LIMIT (1 << 20) /* the index of a few seconds takes some kilobytes */

static uint64_t big_endian(const uint8_t *bytes, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

bool container_read_box(const struct image_input *input, int64_t at, struct container_box *box)
{
    uint8_t head[16] = {0};
    if (input->bytes - at < 8 ||
        !image_input_read_at(input, at, head, MIN_OF(input->bytes - at, (int64_t)sizeof(head))))
        return false;
    *box = (struct container_box){.header = 8, .size = big_endian(head, 4)};
    memcpy(box->name, head + 4, 4);
    if (box->size == 1) {
        box->header = 16;
        box->size = big_endian(head + 8, 8);
    }
    return true;
}

/* False at the end of the file, and at bytes that are no box, as some phones append. */
static bool read_box(const struct image_input *input, int64_t at, struct container_box *box)
{
    if (!container_read_box(input, at, box))
        return false;
    for (int i = 0; i < 4; i++)
        if (box->name[i] < ' ' || box->name[i] > '~')
            return false;
    return box->size == 0 || box->size >= 8;
}

/* It needs its index, `moov`, and its data. A fragmented file may stop after any fragment. */
static enum video_end mp4_end(const struct image_input *input)
{
    bool has_index = false, has_data = false, fragmented = false, open = false;
    struct container_box box;
    for (int64_t at = 0; !open && read_box(input, at, &box); at += (int64_t)box.size) {
        bool is_index = strcmp(box.name, "moov") == 0, is_data = strcmp(box.name, "mdat") == 0;
        fragmented |= strcmp(box.name, "moof") == 0;
        if (box.size > (uint64_t)(input->bytes - at)) {
            if (fragmented && has_index && has_data)
                return VIDEO_DOUBTFUL;
            if (is_index || is_data)
                return VIDEO_CUT_SHORT;
            break;
        }
        has_index |= is_index;
        has_data |= is_data;
        open = box.size == 0;
    }
    return !has_index || !has_data ? VIDEO_CUT_SHORT
           : fragmented || open    ? VIDEO_OPEN
                                   : VIDEO_WHOLE;
}

/* Reads one of Matroska's sizes, whose first set bit tells its length. -1 if it is unknown. */
static int64_t read_ebml_size(const uint8_t *head, size_t *at)
{
    int length = 1;
    while (length < 8 && !(head[*at] & 0x100 >> length))
        length++;
    uint64_t all = ((uint64_t)1 << 7 * length) - 1, size = big_endian(head + *at, length) & all;
    *at += length;
    return size == all ? -1 : (int64_t)size;
}

/* After a header, one segment holds everything. A file that was written to a pipe has no size. */
static enum video_end matroska_end(const struct image_input *input, const uint8_t *head)
{
    enum { ID_SIZE = 4, LONGEST_SIZE = 8 };
    size_t at = ID_SIZE;
    int64_t header = read_ebml_size(head, &at);
    if (header < 0 || header > HEAD_SIZE - 2 * (ID_SIZE + LONGEST_SIZE))
        return VIDEO_OPEN;
    at += header;
    if (memcmp(head + at, "\x18\x53\x80\x67", ID_SIZE) != 0)
        return input->bytes < HEAD_SIZE ? VIDEO_CUT_SHORT : VIDEO_OPEN;
    at += ID_SIZE;
    int64_t size = read_ebml_size(head, &at);
    return size <= 0                           ? VIDEO_OPEN
           : (int64_t)at + size > input->bytes ? VIDEO_CUT_SHORT
                                               : VIDEO_WHOLE;
}

/* One RIFF chunk for each gigabyte. A file that was written to a pipe has no size. */
static enum video_end avi_end(const struct image_input *input)
{
    uint8_t head[8];
    int64_t at = 0;
    while (image_input_read_at(input, at, head, sizeof(head)) && memcmp(head, "RIFF", 4) == 0) {
        uint32_t size = head[4] | head[5] << 8 | head[6] << 16 | (uint32_t)head[7] << 24;
        if (size == 0 || size == UINT32_MAX)
            return VIDEO_OPEN;
        at += (int64_t)sizeof(head) + size;
        if (at > input->bytes)
            return VIDEO_CUT_SHORT;
        at += size % 2;
    }
    return VIDEO_WHOLE;
}

/* MPEG-TS and MPEG-PS state no size, but the first consists of packets of 188 or 192 bytes. */
static enum video_end stream_end(const struct image_input *input, const uint8_t *head)
{
    bool is_program_stream = memcmp(head, "\0\0\1\xba", 4) == 0;
    return is_program_stream || input->bytes % 188 == 0 || input->bytes % 192 == 0 ? VIDEO_OPEN
                                                                                   : VIDEO_DOUBTFUL;
}

static bool is_mp4(const uint8_t *head)
{
    static const char *const first_boxes[] = {"ftyp", "moov", "mdat", "wide",
                                              "free", "skip", "pnot"};
    for (size_t i = 0; i < COUNT_OF(first_boxes); i++)
        if (memcmp(head + 4, first_boxes[i], 4) == 0)
            return true;
    return false;
}

enum video_end container_end(const struct image_input *input)
{
    uint8_t head[HEAD_SIZE] = {0};
    if (!image_input_read_at(input, 0, head, MIN_OF(input->bytes, HEAD_SIZE)))
        return VIDEO_CUT_SHORT;
    enum video_end end = is_mp4(head)                               ? mp4_end(input)
                         : memcmp(head, "\x1a\x45\xdf\xa3", 4) == 0 ? matroska_end(input, head)
                         : memcmp(head, "RIFF", 4) == 0             ? avi_end(input)
                                                                    : stream_end(input, head);
    return end != VIDEO_CUT_SHORT && image_input_is_zero_from(input, input->bytes - ZERO_TAIL)
               ? VIDEO_DOUBTFUL
               : end;
}

/* This key in the index holds the identifier that the clip shares with its photo. */
bool container_is_live_photo(const struct image_input *input)
{
    static const char key[] = "com.apple.quicktime.content.identifier";
    struct container_box box;
    for (int64_t at = 0; read_box(input, at, &box); at += (int64_t)box.size) {
        if (box.size == 0 || box.size > (uint64_t)(input->bytes - at))
            break;
        if (strcmp(box.name, "moov") != 0)
            continue;
        char *index = box.size <= LIVE_PHOTO_INDEX_LIMIT ? malloc(box.size) : NULL;
        bool marked = index && image_input_read_at(input, at, index, box.size) &&
                      memmem(index, box.size, key, strlen(key));
        free(index);
        return marked;
    }
    return false;
}
