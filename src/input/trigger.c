#include "input/trigger.h"

#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>

#define NAME_ROOM 40

static const char *const gestures[TRIGGER_END - TRIGGER_TAP] = {
    "tap",        "tap-left",    "tap-right", "tap-top",    "tap-bottom", "tap-center",
    "swipe-left", "swipe-right", "swipe-up",  "swipe-down", "long-press", "on-idle",
};

const char *trigger_name(int trigger)
{
    /* Static, since a suggestion keeps a pointer to a name. */
    static char names[KEY_CNT][NAME_ROOM];
    if (trigger >= TRIGGER_TAP)
        return gestures[trigger - TRIGGER_TAP];
    char *name = names[trigger];
    if (*name)
        return name;
    const char *evdev = libevdev_event_code_get_name(EV_KEY, trigger);
    if (evdev)
        snprintf(name, NAME_ROOM, "%s%s", *evdev == 'B' ? "button" : "key", strchr(evdev, '_'));
    else
        snprintf(name, NAME_ROOM, "key-code-%d", trigger);
    for (char *c = name; *c; c++)
        *c = name_fold(*c);
    return name;
}

int trigger_find(const char *name, struct nearest *nearest)
{
    for (int trigger = 1; trigger < TRIGGER_END; trigger++)
        if (name_equal(name, trigger_name(trigger)))
            return trigger;
    for (int trigger = 1; trigger < TRIGGER_END; trigger++)
        nearest_offer(nearest, trigger_name(trigger));
    return 0;
}
