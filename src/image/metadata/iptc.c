/* IPTC's records, which press agencies and older editors write. */
#include <stdlib.h>
#include <string.h>

#include "metadata.h"

#define RECORD_HEADER 5

static void read_records(struct metadata *metadata, const uint8_t *at, const uint8_t *end)
{
    enum { MARKER = 0x1c, TITLE = 0x205, DATE = 0x237, TIME = 0x23c, CAPTION = 0x278 };
    enum { DATE_DIGITS = 8, TIME_DIGITS = 6 };
    char taken[DATE_DIGITS + TIME_DIGITS] = "";
    while (end - at >= RECORD_HEADER && at[0] == MARKER) {
        unsigned kind = number_in(at + 1, 2, true);
        size_t size = number_in(at + 3, 2, true);
        at += RECORD_HEADER;
        if (size > (size_t)(end - at))
            break;
        if (kind == TITLE || kind == CAPTION)
            metadata_offer_text(metadata, kind == TITLE ? TEXT_FROM_TITLE : TEXT_FROM_DESCRIPTION,
                                at, size);
        else if (kind == DATE)
            memcpy(taken, at, MIN_OF(size, DATE_DIGITS));
        else if (kind == TIME)
            memcpy(taken + DATE_DIGITS, at, MIN_OF(size, TIME_DIGITS));
        at += size;
    }
    metadata_offer_date(metadata, DATE_FROM_EDITOR, taken, sizeof(taken));
}

void metadata_read_iptc(struct metadata *metadata, const struct image_input *input,
                        struct extent extent)
{
    /* Photoshop's resource has this signature and number, then a padded name and a length. */
    static const uint8_t resource[] = {'8', 'B', 'I', 'M', 4, 4};
    uint8_t *block = metadata_load(input, extent);
    if (!block)
        return;
    const uint8_t *found = memmem(block, extent.size, resource, sizeof(resource));
    size_t start = found ? found - block + sizeof(resource) : 0;
    if (found)
        start += ((block[start] + 2U) & ~1U) + 4;
    if (start < (size_t)extent.size)
        read_records(metadata, block + start, block + extent.size);
    free(block);
}
