#include "image/image.h"

#include "picture.h"

bool image_draw_slide(const struct slide_spec *spec, int fd, const struct frame *out,
                      struct error *error)
{
    frame_fill(out, spec->background);
    if (fd < 0)
        return true;
    struct source source;
    struct rect covered;
    bool ok = source_open_fd(&source, fd, error) &&
              picture_draw(&source, spec->fit, out, &covered, error);
    source_close(&source);
    return ok;
}
