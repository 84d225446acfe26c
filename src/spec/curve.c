#include "spec/curve.h"

#include "util/base.h"

double stops_at(const struct stops *stops, double x)
{
    const struct point *at = stops->at;
    if (x < at[0].x)
        return at[0].y;
    for (int i = 1; i < stops->count; i++)
        if (x < at[i].x)
            return at[i - 1].y +
                   (at[i].y - at[i - 1].y) * (x - at[i - 1].x) / (at[i].x - at[i - 1].x);
    return at[stops->count - 1].y;
}

/* The harmonic mean of the slopes on either side keeps a cubic monotonic between its stops. */
static double stops_tangent(const struct stops *stops, int i)
{
    if (i == 0 || i == stops->count - 1)
        return 0;
    const struct point *at = stops->at + i;
    double before = at[0].y - at[-1].y, after = at[1].y - at[0].y;
    if (before * after <= 0 || at[-1].x == at[0].x || at[0].x == at[1].x)
        return 0;
    return 2 / ((at[0].x - at[-1].x) / before + (at[1].x - at[0].x) / after);
}

double stops_smooth_at(const struct stops *stops, double x)
{
    const struct point *at = stops->at;
    for (int i = 1; i < stops->count && x >= at[0].x; i++) {
        if (x >= at[i].x)
            continue;
        double width = at[i].x - at[i - 1].x, t = (x - at[i - 1].x) / width;
        double bend = (1 - t) * stops_tangent(stops, i - 1) - t * stops_tangent(stops, i);
        return at[i - 1].y + (at[i].y - at[i - 1].y) * t * t * (3 - 2 * t) +
               width * t * (1 - t) * bend;
    }
    return stops_at(stops, x);
}

static double bezier(double first, double second, double t)
{
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

static double bezier_at(const struct point control[2], double x)
{
    double low = 0, high = 1;
    for (int i = 0; i < 32; i++) {
        double middle = (low + high) / 2;
        if (bezier(control[0].x, control[1].x, middle) < x)
            low = middle;
        else
            high = middle;
    }
    return bezier(control[0].y, control[1].y, (low + high) / 2);
}

double easing_at(const struct easing *easing, double time)
{
    if (time <= 0 || time >= 1)
        return time >= 1;
    double progress = time;
    if (easing->kind == EASING_BEZIER)
        progress = bezier_at(easing->stops.at, time);
    else if (easing->kind == EASING_KEY_FRAMES)
        progress = stops_at(&easing->stops, time);
    return CLAMP_TO(progress, 0, 1);
}
