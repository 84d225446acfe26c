#include "fuzz.h"

#include "source.h"

static void read_rows(struct source *source, bool deep)
{
    struct error error;
    if (!source->decoder->start(source, (struct source_request){{1, 1}, deep}, &error))
        return;
    /* Of exactly a row's size, so that the sanitizer sees one byte too many. */
    void *row = malloc((size_t)source->rows.width * CHANNELS * (deep ? 2 : 1));
    for (int y = 0; row && y < source->rows.height; y++)
        if (!source->decoder->read(source, row, &error))
            break;
    free(row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The other formats are their libraries' to fuzz. */
    FILE *file = size && data[0] == 'P' ? fmemopen((void *)data, size, "r") : NULL;
    if (!file)
        return 0;
    struct source source;
    struct error error;
    if (source_open(&source, file, &error) && source.decoder == &pnm_decoder) {
        REQUIRE(source.size.width > 0 && source.size.width <= SOURCE_SIDE_LIMIT);
        REQUIRE(source.size.height > 0 && source.size.height <= SOURCE_SIDE_LIMIT);
        read_rows(&source, source.deep && size % 2);
    }
    source_close(&source);
    return 0;
}
