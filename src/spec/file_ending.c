#include "spec/file_ending.h"

#include <string.h>

#include "util/base.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const endings[] = {
    [ENDING_STILL] = LIST("jpg", "jpeg", "heic", "heif", "hif", "jfif", "mpo", "jxl", "tif", "tiff",
                          "bmp", "pgm", "ppm", "svg",
                          /* cameras' raw files */
                          "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef"),
    [ENDING_MAY_ANIMATE] = LIST("png", "apng", "gif", "webp", "avif"),
    [ENDING_VIDEO] =
        LIST("mp4", "m4v", "mov", "3gp", "mkv", "webm", "avi", "ts", "mts", "m2ts", "mpg", "mpeg"),
    [ENDING_PDF] = LIST("pdf"),
};

enum file_ending file_ending(const char *name, size_t length)
{
    const char *dot = memrchr(name, '.', length);
    if (!dot || dot == name)
        return ENDING_UNKNOWN;
    size_t size = (size_t)(name + length - dot) - 1;
    for (size_t kind = ENDING_STILL; kind < COUNT_OF(endings); kind++)
        for (const char *const *ending = endings[kind]; *ending; ending++)
            if (strlen(*ending) == size && strncasecmp(dot + 1, *ending, size) == 0)
                return (enum file_ending)kind;
    return ENDING_UNKNOWN;
}
