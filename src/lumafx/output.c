/* Opens and closes output files, and removes one that could not be finished. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool output_jpeg(const char *path, const struct frame *frame, int quality, struct error *error)
{
    FILE *file = output_open(path, error);
    if (!file)
        return false;
    encode_jpeg(file, frame, quality);
    return output_close(file, path, true, error);
}
