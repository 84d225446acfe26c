/* What can be bound: a key or button by its evdev code, or one of these gestures. 0 is none. */
#pragma once

#include <linux/input-event-codes.h>

#include "util/text.h"

enum {
    TRIGGER_TAP = KEY_CNT,
    TRIGGER_TAP_LEFT,
    TRIGGER_TAP_RIGHT,
    TRIGGER_TAP_TOP,
    TRIGGER_TAP_BOTTOM,
    TRIGGER_TAP_CENTER,
    TRIGGER_SWIPE_LEFT,
    TRIGGER_SWIPE_RIGHT,
    TRIGGER_SWIPE_UP,
    TRIGGER_SWIPE_DOWN,
    TRIGGER_LONG_PRESS,
    TRIGGER_IDLE, /* no gesture, but that there has been none for a while */
    TRIGGER_END,
};

/* Such as `key-pagedown`, `button-left` or `tap`. A code that has no name gives `key-code-N`. */
const char *trigger_name(int trigger);

/* The trigger of that name, else 0 after offering every name to `nearest`. */
int trigger_find(const char *name, struct nearest *nearest);
