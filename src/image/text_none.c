/* Takes the place of the text code in a build without pango. */
#include "image/image.h"

bool image_draw_character(const char *character, struct plane *out, struct error *error)
{
    (void)character;
    *out = (struct plane){0};
    return error_set(error, "this build cannot draw text: it was made without pango");
}
