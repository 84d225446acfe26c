#include "format.h"

#include <string.h>

struct format {
    const char *magic; /* `_` matches any byte */
    size_t length;
    const char *within; /* NULL, or text that must also be in the head */
    const struct decoder *decoder;
    const char *refusal; /* where there is no decoder */
};

#define MAGIC(text) .magic = (text), .length = sizeof(text) - 1

#ifdef HAVE_PIXBUF
#define PIXBUF(which, name) .decoder = (&(which))
#else
#define PIXBUF(which, name) \
    .refusal = "this build cannot show " name ": it was made without gdk-pixbuf"
#endif

#define VIDEO .refusal = "a video, not a picture"
#define SOUND .refusal = "a sound file, not a picture"
#define EXPORT(what) .refusal = what ", not a picture: export it as PNG or JPEG"

/* The first match counts. */
static const struct format formats[] = {
    {MAGIC("\xff\xd8\xff"), .decoder = &jpeg_decoder},
    {MAGIC("\x89PNG"), .decoder = &png_decoder},
    {MAGIC("P2"), .decoder = &pnm_decoder},
    {MAGIC("P3"), .decoder = &pnm_decoder},
    {MAGIC("P5"), .decoder = &pnm_decoder},
    {MAGIC("P6"), .decoder = &pnm_decoder},

    {MAGIC("RIFF____WEBP"), PIXBUF(webp_decoder, "WebP")},
    {MAGIC("GIF8_a"), PIXBUF(gif_decoder, "GIF")},
    {MAGIC("BM_____________\0\0\0"), PIXBUF(bmp_decoder, "BMP")},
    {MAGIC("II*\0____CR"), EXPORT("a camera's raw file")},
    {MAGIC("II*\0"), PIXBUF(tiff_decoder, "TIFF")},
    {MAGIC("MM\0*"), PIXBUF(tiff_decoder, "TIFF")},
    {MAGIC("II+\0"), PIXBUF(tiff_decoder, "TIFF")},
    {MAGIC("MM\0+"), PIXBUF(tiff_decoder, "TIFF")},
    {MAGIC("____ftypavi"), PIXBUF(avif_decoder, "AVIF")},
    {MAGIC("____ftypm_f1"), .within = "av1C", PIXBUF(avif_decoder, "AVIF")},
    {MAGIC("____ftypm_f1"), PIXBUF(heic_decoder, "HEIC")},
    {MAGIC("____ftyphe"), PIXBUF(heic_decoder, "HEIC")},

    {MAGIC("%PDF-"), EXPORT("a PDF")},
    {MAGIC("PK\3\4"), .within = "ppt/", EXPORT("a PowerPoint file")},
    {MAGIC("PK\3\4"), .within = "opendocument", EXPORT("an OpenDocument file")},
    {MAGIC("PK\3\4"), EXPORT("a PowerPoint, Office or zip file")},
    {MAGIC("\xd0\xcf\x11\xe0"), EXPORT("a PowerPoint or other Office file")},
    {MAGIC("8BPS"), EXPORT("a Photoshop document")},
    {MAGIC("____ftypcrx"), EXPORT("a camera's raw file")},
    {MAGIC("\xff\x0a"), .refusal = "JPEG XL is not supported"},
    {MAGIC("\0\0\0\fJXL "), .refusal = "JPEG XL is not supported"},
    {MAGIC("\0\0\0\fjP  "), .refusal = "JPEG 2000 is not supported"},
    {MAGIC("____ftypM4A"), SOUND},
    {MAGIC("RIFF____WAVE"), SOUND},
    {MAGIC("ID3"), SOUND},
    {MAGIC("____ftyp"), VIDEO},
    {MAGIC("____moov"), VIDEO},
    {MAGIC("RIFF____AVI "), VIDEO},
    {MAGIC("\x1a\x45\xdf\xa3"), VIDEO}, /* Matroska and WebM */
    {MAGIC("\x30\x26\xb2\x75"), VIDEO}, /* WMV */
    {MAGIC("\0\0\1\xba"), VIDEO},       /* MPEG */
    {MAGIC("FLV\1"), VIDEO},

    /* These are text, and may start with anything. */
    {MAGIC(""), .within = "<html", .refusal = "a web page, not a picture"},
    {MAGIC(""), .within = "<svg", PIXBUF(svg_decoder, "SVG")},
};

static bool format_matches(const struct format *format, const uint8_t *head, size_t size)
{
    if (size < format->length)
        return false;
    for (size_t i = 0; i < format->length; i++)
        if (format->magic[i] != '_' && (uint8_t)format->magic[i] != head[i])
            return false;
    return !format->within || memmem(head, size, format->within, strlen(format->within));
}

const struct decoder *format_find(const uint8_t *head, size_t size, struct error *error)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!format_matches(format, head, size))
            continue;
        if (!format->decoder)
            error_set(error, "%s", format->refusal);
        return format->decoder;
    }
    error_set(error, "not a picture in a known format");
    return NULL;
}
