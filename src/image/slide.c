#include "image/image.h"

#include "art.h"
#include "blur.h"
#include "picture.h"
#include "text.h"

static bool draw_file(int fd, enum fit fit, const struct frame *out, struct error *error)
{
    struct source source;
    struct rect covered;
    bool ok =
        source_open_fd(&source, fd, error) && picture_draw(&source, fit, out, &covered, error);
    source_close(&source);
    return ok && (fit != FIT_BLUR || blur_surround(out, covered, error));
}

bool image_draw_slide(const struct slide_spec *spec, int fd, const struct frame *out,
                      struct error *error)
{
    if (spec->art == ART_NONE)
        frame_fill(out, spec->background);
    else if (!art_draw(spec->art, out))
        return error_set(error, SOURCE_NO_MEMORY);
    if (fd >= 0 && !draw_file(fd, spec->fit, out, error))
        return false;
    return !(spec->text[0] || spec->caption[0]) || text_draw(spec, out, error);
}
