/* A sign's brightness: by the backlight on each screen that has one, and else in the pixels. */
#pragma once

#include "compose/screen_group.h"
#include "display/backlight.h"
#include "sign/context.h"

/* Further connectors of one sign are dimmed in their pixels. */
#define LAMP_LIMIT 8

/* Zeroed, it is not in use: the pixels are at full brightness, and no backlight is touched. */
struct dimmer {
    int manual;     /* the percentage of the last command; 0 for `auto` */
    int percent;    /* that is in force; 0 until it is in use */
    bool commanded; /* since the last update */
    bool withdrawn; /* another program has the screens */

    /* The connectors that it has seen. They outlast their outputs, so a panel wakes up dimmed. */
    struct lamp {
        char connector[sizeof(((struct output *)0)->connector)];
        struct backlight *backlight; /* NULL where there is none */
    } lamps[LAMP_LIMIT];
    size_t lamp_count;

    struct dimmer_status {
        int percent;
        bool manual;
        const char *by; /* a constant: how the first screen is dimmed, or NULL if not known */
    } announced;
};

/* What a dimmer follows. */
struct dimmer_inputs {
    const struct display_spec *spec;
    struct screen_group *screens;
    int scheduled; /* the schedules' percentage now; 0 if no schedule ever sets one */
    bool alert, withdrawn;
};

/* The `brightness` command, with 0 for `auto`. */
void dimmer_command(struct dimmer *dimmer, int percent);

/* Sets the backlights and the screens. Returns when it is next needed, or FOREVER. */
usec_t dimmer_update(struct dimmer *dimmer, const struct sign_context *context,
                     const struct dimmer_inputs *inputs, usec_t now);

/* The keys that `status` and the event share. */
json_t *dimmer_describe(const struct dimmer *dimmer);

/* Whether they have changed since the last call. */
bool dimmer_has_news(struct dimmer *dimmer);

/* The fault of a backlight that is stuck below the brightness in force, or NULL. */
const char *dimmer_problem(const struct dimmer *dimmer, const char **connector);

/* Leaves the backlights full, and forgets them. The next update finds them again. */
void dimmer_close(struct dimmer *dimmer);
