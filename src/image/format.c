#include "format.h"

#include <string.h>

struct format {
    const char *magic; /* `?` matches any byte */
    size_t length;
    const struct decoder *decoder;
};

#define MAGIC(text) text, sizeof(text) - 1

static const struct format formats[] = {
    {MAGIC("\xff\xd8\xff"), &jpeg_decoder},
    {MAGIC("\x89PNG"), &png_decoder},
    {MAGIC("P2"), &pnm_decoder},
    {MAGIC("P3"), &pnm_decoder},
    {MAGIC("P5"), &pnm_decoder},
    {MAGIC("P6"), &pnm_decoder},
};

static bool format_matches(const struct format *format, const uint8_t *head, size_t size)
{
    if (size < format->length)
        return false;
    for (size_t i = 0; i < format->length; i++)
        if (format->magic[i] != '?' && (uint8_t)format->magic[i] != head[i])
            return false;
    return true;
}

const struct decoder *format_find(const uint8_t *head, size_t size, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (format_matches(&formats[i], head, size))
            return formats[i].decoder;
    error_set(error, "not a picture in a known format");
    return NULL;
}
