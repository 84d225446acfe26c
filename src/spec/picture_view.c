#include "spec/picture_view.h"

#include <math.h>

/* The numbers come from a confined child, which may have made them up. */
static bool extent_is_valid(struct picture_extent extent)
{
    return extent.fitted.width > 0 && extent.fitted.height > 0 && isnormal(extent.pixels.x) &&
           isnormal(extent.pixels.y) && extent.pixels.x > 0 && extent.pixels.y > 0;
}

struct picture_view picture_view_placed(struct picture_extent extent, struct placement placement)
{
    struct area from = placement.from;
    struct size size = extent.fitted;
    return (struct picture_view){
        .pixels = extent.pixels,
        .placement = {{from.x / size.width, from.y / size.height, from.width / size.width,
                       from.height / size.height},
                      placement.to},
    };
}

struct picture_view picture_view_fitted(enum fit fit, struct picture_extent extent,
                                        const struct viewport *viewport)
{
    struct rect inner = viewport_inner(viewport);
    struct size room = {inner.width, inner.height};
    extent = picture_extent_or(extent, room);
    return picture_view_placed(extent, placement_fit(fit, extent.fitted, room));
}

struct picture_extent picture_extent_or(struct picture_extent extent, struct size room)
{
    return extent_is_valid(extent) ? extent : picture_extent_of(room);
}

static double fraction_of(struct picture_length length, double side)
{
    return length.is_fraction ? length.value : length.value / side;
}

struct area picture_area_fractions(const struct picture_area *area, struct point pixels)
{
    return (struct area){fraction_of(area->left, pixels.x), fraction_of(area->top, pixels.y),
                         fraction_of(area->width, pixels.x), fraction_of(area->height, pixels.y)};
}

bool picture_view_locate(const struct picture_view *view, const struct viewport *viewport,
                         const struct picture_area *area, struct area *on_screen)
{
    struct placement shown = view->placement;
    if (shown.to.width <= 0 || !placement_cut(&shown, viewport))
        return false;
    struct area part = picture_area_fractions(area, view->pixels), from = shown.from;
    double left = fmax(part.x, from.x), right = fmin(part.x + part.width, from.x + from.width);
    double top = fmax(part.y, from.y), bottom = fmin(part.y + part.height, from.y + from.height);
    double across = shown.to.width / from.width, down = shown.to.height / from.height;
    *on_screen =
        (struct area){shown.to.x + (left - from.x) * across, shown.to.y + (top - from.y) * down,
                      (right - left) * across, (bottom - top) * down};
    return right > left && bottom > top;
}
