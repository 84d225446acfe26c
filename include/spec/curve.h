/* Curves from 0..1 to 0..1: easings, key frames and gradient stops. */
#pragma once

#include "spec/geometry.h"

#define STOPS_LIMIT 32

/* In rising order of x. */
struct stops {
    int count;
    struct point at[STOPS_LIMIT];
};

/* Joins the stops with straight lines, and is level before the first and after the last. */
double stops_at(const struct stops *stops, double x);

/* Passes through the same stops without a corner, and never overshoots one. */
double stops_smooth_at(const struct stops *stops, double x);

enum easing_kind { EASING_LINEAR, EASING_BEZIER, EASING_KEY_FRAMES };

struct easing {
    enum easing_kind kind;
    struct stops stops; /* the key frames, or a Bézier curve's two control points */
};

/* Progress at `time`, within 0..1: exactly 0 at time <= 0 and exactly 1 at time >= 1. */
double easing_at(const struct easing *easing, double time);
