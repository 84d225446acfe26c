/* Opens and closes output files, and removes one that could not be finished. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <jpeglib.h>

#include "image/encode.h"
#include "movie.h"

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

FILE *output_open(const char *path, struct error *error)
{
    if (strcmp(path, "-") == 0) {
        if (!isatty(STDOUT_FILENO))
            return stdout;
        error_set(error, "standard output is a terminal; send it to a file or a program");
        return NULL;
    }
    FILE *file = fopen(path, "we");
    if (!file)
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    return file;
}

bool output_close(FILE *file, const char *path, bool complete, struct error *error)
{
    if (!file)
        return false;
    bool piped = file == stdout, written = !ferror(file);
    int cause = errno;
    if ((piped ? fflush(file) : fclose(file)) != 0) {
        written = false;
        cause = errno;
    }
    if (!written)
        error_set(error, "cannot write %s: %s", piped ? "standard output" : path, strerror(cause));
    struct stat status;
    if (!(complete && written) && !piped && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
    return complete && written;
}

bool output_png(const char *path, const struct frame *frame, bool alpha, struct error *error)
{
    FILE *file = output_open(path, error);
    return file && output_close(file, path, encode_frame(file, frame, alpha, error), error);
}

/* libjpeg ends the program on any error, so it writes to memory, where none is likely. */
bool output_jpeg(const char *path, const struct frame *frame, int quality, struct error *error)
{
    FILE *file = output_open(path, error);
    if (!file)
        return false;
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
    return output_close(file, path, true, error);
}
