/* Takes the place of xmp.c in a build without expat. */
#include "metadata.h"

void metadata_read_xmp(struct metadata *metadata, const struct image_input *input,
                       struct extent extent)
{
    (void)metadata, (void)input, (void)extent;
}
