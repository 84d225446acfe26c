/* From the path of a finger to a tap or a swipe. No I/O and no clock. */
#pragma once

#include "config/input.h"
#include "spec/geometry.h"

/* In fractions of the panel as it is scanned out, from its top left corner. */
struct stroke {
    struct point start, end;
    struct point reach; /* the furthest that it got from the start, along each axis */
};

/*
 * Follows the finger that came down last, so that a whole hand makes one gesture, and a palm or a
 * drop of water that rests on the glass blocks nothing. Starts zeroed.
 */
struct tracker {
    bool following;
    int finger;
    struct stroke stroke;
};

/* A finger touches the screen: starts a new stroke. */
void tracker_down(struct tracker *tracker, int finger, struct point at);

/* Extends the stroke, if this is the finger that is followed. True if it now reaches further. */
bool tracker_move(struct tracker *tracker, int finger, struct point at);

/* True if this ends the tracker's stroke. */
bool tracker_up(struct tracker *tracker, int finger);

/* Whether the finger has stayed close enough to where it came down. */
bool stroke_is_tap(const struct stroke *stroke, struct size panel);

/* From fractions of the panel to those of a picture that is turned clockwise on it. */
struct point gesture_upright(struct point at, int rotate);

/* The trigger for a tap at these fractions of the upright screen: its zone, or TRIGGER_TAP. */
int gesture_tap_trigger(struct point at, const struct input_config *input);

/*
 * The trigger that a stroke stands for, as the viewer sees a picture that is turned clockwise by
 * `rotate` degrees; 0 if it is no clear gesture. What is bound decides between a tap's zones.
 */
int gesture_trigger(const struct stroke *stroke, struct size panel, int rotate,
                    const struct input_config *input);
