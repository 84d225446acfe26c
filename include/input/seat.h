/*
 * The input devices of a udev seat, with hotplug. libinput runs on a thread of its own, since
 * opening or closing a device can take longer than a frame.
 */
#pragma once

#include <systemd/sd-event.h>

#include "input/gesture.h"

enum finger_event { FINGER_DOWN, FINGER_MOVED, FINGER_UP, FINGER_CANCELLED };

struct press {
    int code;          /* a key or button that went down; 0 for a finger */
    bool control, alt; /* held with the key */
    bool clicked;      /* the finger was a pointer, whose BTN_LEFT has been reported */
    enum finger_event finger;
    struct stroke stroke; /* the finger's, so far */
};

struct seat;

/*
 * Returns at once. With `grab`, keyboards are kept from the console and from every other program.
 * `pressed` is called from the loop, and may destroy the seat.
 */
struct seat *seat_create(sd_event *loop, const char *name, bool grab,
                         void (*pressed)(void *data, const struct press *press), void *data);

/* Returns when every device is closed. */
void seat_destroy(struct seat *seat);

/* Whether the seat was created with this name and `grab`. */
bool seat_matches(const struct seat *seat, const char *name, bool grab);
