#include "pixel/blend.h"

struct blend blend_still(struct picture picture)
{
    return (struct blend){.before = picture, .after = picture};
}

struct blend blend_sweep(const struct sweep *sweep, const struct mask *mask, struct picture from,
                         struct picture to, double time)
{
    return (struct blend){
        .before = sweep->backward ? to : from,
        .after = sweep->backward ? from : to,
        .mask = mask ? *mask : (struct mask){.tiles = NULL},
        .edge = sweep->edge,
        .progress = easing_at(&sweep->easing, sweep->backward ? 1 - time : time),
    };
}
