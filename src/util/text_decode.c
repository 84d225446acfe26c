#include "util/text_decode.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define BOM "\xef\xbb\xbf"

/* The bytes as UTF-8; NULL if they are not in that encoding, or hold a NUL. */
static char *convert(const char *encoding, const void *bytes, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = 3 * size;
    char *text = malloc(room + 1), *from = (char *)bytes, *to = text;
    bool good = text && iconv(converter, &from, &size, &to, &room) != (size_t)-1 &&
                !memchr(text, '\0', to - text);
    iconv_close(converter);
    if (!good) {
        free(text);
        return NULL;
    }
    *to = '\0';
    return text;
}

static char *to_utf8(const unsigned char *bytes, size_t size, bool *guessed)
{
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        return convert("UTF-16LE", bytes, size);
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])))
        return convert("UTF-16BE", bytes, size);
    char *text = memchr(bytes, '\0', size) ? NULL : strndup((const char *)bytes, size);
    if (!text || text_is_utf8(text))
        return text;
    free(text);
    *guessed = true;
    return convert("CP1252", bytes, size);
}

char *text_decode(const void *bytes, size_t size, bool *guessed, struct error *error)
{
    *guessed = false;
    char *text = to_utf8(size ? bytes : "", size, guessed);
    if (!text) {
        error_set(error, "it is not plain text; save it as UTF-8");
    } else if (strncmp(text, "{\\rtf", 5) == 0) {
        error_set(error, "it is rich text (RTF); save it as plain text, in TextEdit with "
                         "Format > Make Plain Text");
        free(text);
        text = NULL;
    } else if (strncmp(text, BOM, strlen(BOM)) == 0) {
        memmove(text, text + strlen(BOM), strlen(text) - strlen(BOM) + 1);
    }
    return text;
}
