#include "config/viewport.h"

#include <math.h>

static int margin_of(const struct display_config *display, int side)
{
    double margin = display->margin_is_percent ? side * display->margin / 100 : display->margin;
    return (int)MIN_OF(lround(margin), side / 3);
}

struct viewport display_viewport(const struct display_config *display, struct size panel)
{
    struct viewport viewport = viewport_plain(size_turned(panel, display->rotate));
    viewport.rotate = display->rotate;
    viewport.margin = (struct size){margin_of(display, viewport.canvas.width),
                                    margin_of(display, viewport.canvas.height)};
    return viewport;
}
