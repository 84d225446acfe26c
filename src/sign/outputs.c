#include "outputs.h"

#include <stdlib.h>
#include <string.h>

#include "control/reply.h"
#include "show/schedule.h"
#include "util/log.h"

/* Nothing signals that the clock has become synchronized without a step, so it is polled. */
#define CLOCK_POLL (5 * SECOND)

/* Sends the `display` event, and asks for an update. */
static void announce(const struct sign *sign, const struct output *output, bool connected)
{
    json_t *event = event_create("display", clock_now());
    json_object_update_new(event,
                           json_pack("{sbsssosisi}", "connected", connected, "backend",
                                     output->backend, "connector", json_text(output->connector),
                                     "width", output->size.width, "height", output->size.height));
    sign_emit(sign, event);
    context_wake(sign->context);
}

/* An output can be drawn on from now on. */
static void on_added(void *data, struct output *output)
{
    const struct sign_set *set = data;
    screen_group_add_output(set->at[output->section]->screens, output);
    announce(set->at[output->section], output, true);
}

/* An output has gone. */
static void on_removed(void *data, struct output *output)
{
    const struct sign_set *set = data;
    screen_group_remove_output(set->at[output->section]->screens, output);
    announce(set->at[output->section], output, false);
}

/* A frame has reached an output. */
static void on_shown(void *data, struct output *output, usec_t time)
{
    const struct sign_set *set = data;
    screen_group_shown(output, time);
    set->context.listener->flipped(set->context.data);
}

/* The display's connectors, or its hold on the card, have changed. */
static void on_changed(void *data)
{
    const struct sign_set *set = data;
    context_wake(&set->context);
}

bool outputs_open(struct sign_set *set)
{
    static const struct display_listener listener = {on_added, on_removed, on_shown};
    const struct config *config = sign_set_config(set);
    struct display_spec *specs = calloc(config->display_count, sizeof(*specs));
    if (!specs)
        return false;
    for (size_t i = 0; i < config->display_count; i++)
        specs[i] = config->displays[i].spec;
    set->display = display_create(set->context.loop, specs, config->display_count, &listener, set);
    free(specs);
    if (!set->display)
        return false;
    display_on_change(set->display, on_changed);
    if (set->context.lent)
        display_set_lent(set->display, true);
    for (size_t i = 0; i < set->count; i++)
        if (!set->at[i]->powered)
            display_set_power(set->display, i, false);
    return true;
}

void outputs_close(struct sign_set *set)
{
    if (!set->display)
        return;
    set->context.listener->handing_over(set->context.data);
    for (size_t i = 0; i < set->count; i++) {
        screen_group_remove_all_outputs(set->at[i]->screens);
        dimmer_close(&set->at[i]->dimmer);
    }
    display_destroy(set->display);
    set->display = NULL;
}

/* Compares two strings, either of which may be NULL. */
static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool outputs_same(const struct config *a, const struct config *b)
{
    if (a->display_count != b->display_count)
        return false;
    for (size_t i = 0; i < a->display_count; i++) {
        const struct display_spec *x = &a->displays[i].spec, *y = &b->displays[i].spec;
        if (!same_text(a->displays[i].name, b->displays[i].name) || x->backend != y->backend ||
            !same_text(x->device, y->device) || !same_text(x->connector, y->connector) ||
            x->backlight.enabled != y->backlight.enabled ||
            !same_text(x->backlight.folder, y->backlight.folder) || x->rgb_range != y->rgb_range ||
            x->mode.kind != y->mode.kind || x->mode.size.width != y->mode.size.width ||
            x->mode.size.height != y->mode.size.height || x->mode.refresh_hz != y->mode.refresh_hz)
            return false;
    }
    return true;
}

/* Whether the sign should be on. An alert always wakes it, and a lasting message does on `auto`. */
static bool wants_power(const struct sign *sign, bool scheduled_off)
{
    if (sign_alert(sign))
        return true;
    if (sign->power_mode != POWER_AUTO)
        return sign->power_mode == POWER_ON;
    return !scheduled_off || player_lasting_message(sign->player);
}

usec_t outputs_update_power(struct sign_set *set, struct moment at)
{
    const struct schedule *schedule = schedule_at(sign_set_config(set), at.wall);
    bool night = schedule && schedule->off;
    /* A board that woke in 1970 must not take midday for night. */
    bool in_doubt = night && clock_status(&set->clock, at.now) == CLOCK_STATUS_UNTRUSTED;
    for (size_t i = 0; i < set->count; i++) {
        struct sign *sign = set->at[i];
        bool on = wants_power(sign, night && !in_doubt);
        if (on == sign->powered)
            continue;
        sign->powered = on;
        if (on)
            sign->woken_at = at.now;
        log_info("power %s%s%s", on ? "on" : "off", *sign_name(sign) ? " for " : "",
                 sign_name(sign));
        display_set_power(set->display, i, on);
        json_t *event = event_create("power", at.now);
        json_object_set_new(event, "power", json_string(on ? "on" : "off"));
        sign_emit(sign, event);
    }
    return in_doubt ? at.now + CLOCK_POLL : FOREVER;
}

/* As `scheduled` in struct dimmer_inputs. An untrusted clock dims no sign, and sets `in_doubt`. */
static int scheduled_brightness(struct sign_set *set, struct moment at, bool *in_doubt)
{
    const struct config *config = sign_set_config(set);
    const struct schedule *schedule = schedule_brightness(config, at.wall, true);
    *in_doubt = schedule && schedule->calendar.limited &&
                clock_status(&set->clock, at.now) == CLOCK_STATUS_UNTRUSTED;
    if (*in_doubt)
        schedule = schedule_brightness(config, at.wall, false);
    if (schedule)
        return schedule->brightness;
    for (size_t i = 0; i < config->schedule_count; i++)
        if (config->schedules[i].brightness)
            return 100;
    return 0;
}

usec_t outputs_update_brightness(struct sign_set *set, struct moment at)
{
    bool in_doubt;
    int scheduled = scheduled_brightness(set, at, &in_doubt);
    usec_t deadline = in_doubt ? at.now + CLOCK_POLL : FOREVER;
    for (size_t i = 0; set->display && i < set->count; i++) {
        struct sign *sign = set->at[i];
        struct dimmer_inputs inputs = {
            .spec = &player_display(sign->player)->spec,
            .screens = sign->screens,
            .scheduled = scheduled,
            .alert = sign_alert(sign) != NULL,
            .withdrawn = display_is_withdrawn(set->display),
        };
        deadline = sooner(deadline, dimmer_update(&sign->dimmer, &set->context, &inputs, at.now));
        if (!dimmer_has_news(&sign->dimmer))
            continue;
        json_t *event = event_create("brightness", at.now);
        json_object_update_new(event, dimmer_describe(&sign->dimmer));
        sign_emit(sign, event);
    }
    return deadline;
}

void outputs_update_tvs(struct sign_set *set, usec_t now)
{
    for (size_t i = 0; set->display && i < set->count; i++) {
        struct sign *sign = set->at[i];
        tv_control_set_power(&sign->tv, sign->powered, sign_alert(sign));
        if (!tv_control_update(&sign->tv, &set->context, set->display, i))
            continue;
        json_t *event = event_create("tv", now);
        json_object_set_new(event, "tv", json_string(tv_power_name(sign->tv.power)));
        sign_emit(sign, event);
    }
}
