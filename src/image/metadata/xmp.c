/* XMP. A property is an attribute, or an element that holds its text or a list of translations. */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "metadata.h"

/* expat joins a namespace and a name with a separator of our choice. */
#define SEPARATOR ' '
#define LANGUAGE "http://www.w3.org/XML/1998/namespace lang"

static const struct property {
    const char *name;
    enum text_source text;
    enum date_source date;
} properties[] = {
    {"http://purl.org/dc/elements/1.1/ description", .text = TEXT_FROM_XMP},
    {"http://purl.org/dc/elements/1.1/ title", .text = TEXT_FROM_TITLE},
    {"http://ns.adobe.com/exif/1.0/ DateTimeOriginal", .date = DATE_FROM_EDITOR},
    {"http://ns.adobe.com/photoshop/1.0/ DateCreated", .date = DATE_FROM_EDITOR},
    {"http://ns.adobe.com/xap/1.0/ CreateDate", .date = DATE_FROM_CREATION},
};

struct xmp {
    struct metadata *metadata;
    int depth;
    int ignored_depth;           /* of an element that describes other files, or 0 */
    const struct property *open; /* whose element is being read, or NULL */
    char text[2 * DESCRIPTION_LIMIT];
    size_t length;
};

static const struct property *find_property(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (strcmp(name, properties[i].name) == 0)
            return &properties[i];
    return NULL;
}

static void offer(struct xmp *xmp, const struct property *property, const char *text, size_t size)
{
    if (property && property->text)
        metadata_offer_text(xmp->metadata, property->text, text, size);
    else if (property)
        metadata_offer_date(xmp->metadata, property->date, text, size);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    struct xmp *xmp = data;
    xmp->depth++;
    /* The tags of the pictures from which this one was made. */
    if (!xmp->ignored_depth && strcmp(name, "http://ns.adobe.com/xap/1.0/mm/ Pantry") == 0)
        xmp->ignored_depth = xmp->depth;
    if (xmp->ignored_depth)
        return;
    if (!xmp->open)
        xmp->open = find_property(name);
    xmp->length = 0;
    for (; *attributes; attributes += 2) {
        offer(xmp, find_property(attributes[0]), attributes[1], strlen(attributes[1]));
        /* Of several translations the first counts, unless a later one is the default. */
        if (xmp->open && xmp->metadata->text_source == xmp->open->text && xmp->open->text &&
            strcmp(attributes[0], LANGUAGE) == 0 && strcmp(attributes[1], "x-default") == 0)
            xmp->metadata->text_source--;
    }
}

static void on_text(void *data, const char *text, int length)
{
    struct xmp *xmp = data;
    size_t size = MIN_OF((size_t)length, sizeof(xmp->text) - xmp->length);
    memcpy(xmp->text + xmp->length, text, size);
    xmp->length += size;
}

static void on_end(void *data, const char *name)
{
    struct xmp *xmp = data;
    offer(xmp, xmp->open, xmp->text, xmp->length);
    xmp->length = 0;
    if (xmp->open == find_property(name))
        xmp->open = NULL;
    if (xmp->depth-- == xmp->ignored_depth)
        xmp->ignored_depth = 0;
}

void metadata_read_xmp(struct metadata *metadata, const struct image_input *input,
                       struct extent extent)
{
    char *packet = (char *)metadata_load(input, extent);
    XML_Parser parser = packet ? XML_ParserCreateNS(NULL, SEPARATOR) : NULL;
    if (parser) {
        struct xmp xmp = {.metadata = metadata};
        XML_SetUserData(parser, &xmp);
        XML_SetElementHandler(parser, on_start, on_end);
        XML_SetCharacterDataHandler(parser, on_text);
        /* What comes before a mistake, or before the padding, has been taken by then. */
        XML_Parse(parser, packet, (int)extent.size, true);
        XML_ParserFree(parser);
    }
    free(packet);
}
