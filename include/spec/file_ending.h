/* What a file's ending says of it: a first guess, since the loader goes by the content. */
#pragma once

#include <stddef.h>

enum file_ending {
    ENDING_UNKNOWN,
    ENDING_STILL,       /* a picture that cannot move, such as a JPEG */
    ENDING_MAY_ANIMATE, /* a picture that may be an animation, such as a GIF */
    ENDING_VIDEO,
    ENDING_PDF,
};

/* The kind of ending, in any letter case, that the first `length` bytes of a name or path have. */
enum file_ending file_ending(const char *name, size_t length);
