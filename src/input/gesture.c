#include "input/gesture.h"

#include <math.h>

#include "input/trigger.h"

/* A finger that goes this far, in shorter sides of the screen, is no tap. */
#define SWIPE_LENGTH 0.08
/* How much longer a swipe is along its direction than across it. */
#define SWIPE_ASPECT 1.25
/* In fractions of the panel. */
#define REACH_STEP 0.02

void tracker_down(struct tracker *tracker, int finger, struct point at)
{
    *tracker = (struct tracker){true, finger, {.start = at, .end = at}};
}

/* The reach in whole steps, so that a finger which only trembles is not reported again and again.
 */
static int reach_steps(const struct stroke *stroke)
{
    return (int)(stroke->reach.x / REACH_STEP) + (int)(stroke->reach.y / REACH_STEP);
}

bool tracker_move(struct tracker *tracker, int finger, struct point at)
{
    struct stroke *stroke = &tracker->stroke;
    if (!tracker->following || finger != tracker->finger)
        return false;
    int before = reach_steps(stroke);
    stroke->end = at;
    stroke->reach.x = fmax(stroke->reach.x, fabs(at.x - stroke->start.x));
    stroke->reach.y = fmax(stroke->reach.y, fabs(at.y - stroke->start.y));
    return reach_steps(stroke) > before;
}

bool tracker_up(struct tracker *tracker, int finger)
{
    if (!tracker->following || finger != tracker->finger)
        return false;
    tracker->following = false;
    return true;
}

/* Not through libinput's calibration matrix, since setting that would replace udev's. */
struct point gesture_upright(struct point at, int rotate)
{
    for (; rotate > 0; rotate -= 90)
        at = (struct point){at.y, 1 - at.x};
    return at;
}

static int side_of(double at, double depth, int near, int far)
{
    return at < depth ? near : at >= 1 - depth ? far : 0;
}

int gesture_tap_trigger(struct point at, const struct input_config *input)
{
    int column = side_of(at.x, 1.0 / 3, TRIGGER_TAP_LEFT, TRIGGER_TAP_RIGHT);
    int row = side_of(at.y, 1.0 / 3, TRIGGER_TAP_TOP, TRIGGER_TAP_BOTTOM);
    const int choices[] = {
        column,
        row,
        column || row ? 0 : TRIGGER_TAP_CENTER,
        TRIGGER_TAP,
        side_of(at.x, 0.5, TRIGGER_TAP_LEFT, TRIGGER_TAP_RIGHT),
        side_of(at.y, 0.5, TRIGGER_TAP_TOP, TRIGGER_TAP_BOTTOM),
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (input_binding(input, choices[i]))
            return choices[i];
    return TRIGGER_TAP;
}

static double swipe_length(struct size panel)
{
    return SWIPE_LENGTH * MAX_OF(MIN_OF(panel.width, panel.height), 1);
}

bool stroke_is_tap(const struct stroke *stroke, struct size panel)
{
    return fmax(stroke->reach.x * panel.width, stroke->reach.y * panel.height) <
           swipe_length(panel);
}

int gesture_trigger(const struct stroke *stroke, struct size panel, int rotate,
                    const struct input_config *input)
{
    if (!panel.width || !panel.height)
        panel = (struct size){1, 1};
    struct point start = gesture_upright(stroke->start, rotate);
    if (stroke_is_tap(stroke, panel))
        return gesture_tap_trigger(start, input);

    struct point end = gesture_upright(stroke->end, rotate);
    double length = swipe_length(panel);
    struct size seen = size_turned(panel, rotate);
    double right = (end.x - start.x) * seen.width, down = (end.y - start.y) * seen.height;
    if (fabs(right) >= fmax(length, SWIPE_ASPECT * fabs(down)))
        return right < 0 ? TRIGGER_SWIPE_LEFT : TRIGGER_SWIPE_RIGHT;
    if (fabs(down) >= fmax(length, SWIPE_ASPECT * fabs(right)))
        return down < 0 ? TRIGGER_SWIPE_UP : TRIGGER_SWIPE_DOWN;
    return 0;
}
