#include <stdlib.h>

#include "image/encode.h"

#include <jpeglib.h>

/* libjpeg ends the program on any error, so it writes to memory, where none is likely. */
void encode_jpeg(FILE *file, const struct frame *frame, int quality)
{
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)frame->size.width;
    jpeg.image_height = (JDIMENSION)frame->size.height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_BGRX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < frame->size.height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){(JSAMPROW)frame_row(frame, y)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fwrite(bytes, 1, size, file);
    free(bytes);
}
