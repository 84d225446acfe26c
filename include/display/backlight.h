/* A panel's backlight, through sysfs. A thread writes to it, since a driver may take its time. */
#pragma once

#include <systemd/sd-event.h>

#include "util/base.h"

/*
 * The folder of the backlight that belongs to a connector such as `DSI-1` or `fb1`, or NULL. The
 * caller frees it. `classes` is /sys/class. It asks no driver, and so does not wait.
 */
char *backlight_find(const char *classes, const char *connector);

struct backlight;

/* It touches nothing yet. `changed` is called from the loop after each write. NULL without memory.
 */
struct backlight *backlight_create(sd_event *loop, const char *folder, void (*changed)(void *data),
                                   void *data);

/* Waits until a backlight that was lowered is full again. Accepts NULL. */
void backlight_destroy(struct backlight *backlight);

/* Asks for 1 to 100 percent. The next backlight_update() writes it, even if it is no change. */
void backlight_set(struct backlight *backlight, int percent);

/* Starts the write that is due. Returns when it is next needed, or FOREVER. */
usec_t backlight_update(struct backlight *backlight, usec_t now);

/* The percentage that it has, or is about to have. After a fault, the last that it took, or 100. */
int backlight_level(const struct backlight *backlight);

/* Why the last write failed, or NULL. */
const char *backlight_fault(const struct backlight *backlight);
