/* The readers of dates and descriptions: EXIF, XMP, IPTC, and the formats that hold them. */
#include "fuzz.h"

#include <string.h>

#include "metadata/metadata.h"
#include "util/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!file)
        return 0;
    struct photo photo = {0};
    metadata_read(&(struct image_input){.file = file, .bytes = (int64_t)size}, &photo);
    fclose(file);
    REQUIRE(text_is_utf8(photo.description) && !strpbrk(photo.description, "\n\r\t\033"));
    REQUIRE(llabs(photo.taken.seconds) < INT64_C(1) << 33);
    REQUIRE(photo.taken.precision != DATE_NONE || photo.taken.seconds == 0);
    return 0;
}
