#include "sign/dimmer.h"

#include <stdlib.h>
#include <string.h>

void dimmer_command(struct dimmer *dimmer, int percent)
{
    dimmer->manual = percent;
    dimmer->commanded = true;
}

static struct lamp *find_lamp(struct dimmer *dimmer, const char *connector)
{
    for (size_t i = 0; i < dimmer->lamp_count; i++)
        if (strcmp(dimmer->lamps[i].connector, connector) == 0)
            return &dimmer->lamps[i];
    return NULL;
}

/* Gives the lamp's backlight the brightness. One that it lacks may have turned up since. */
static void set_lamp(const struct dimmer *dimmer, struct lamp *lamp,
                     const struct sign_context *context, const struct backlight_spec *spec)
{
    if (!lamp->backlight && spec->enabled) {
        char *found = spec->folder ? NULL : backlight_find("/sys/class", lamp->connector);
        if (spec->folder || found)
            lamp->backlight = backlight_create(context->loop, found ? found : spec->folder,
                                               context->listener->wake, context->data);
        free(found);
    }
    if (lamp->backlight)
        backlight_set(lamp->backlight, dimmer->withdrawn ? 100 : dimmer->percent);
}

static void add_lamps(struct dimmer *dimmer, const struct sign_context *context,
                      const struct dimmer_inputs *inputs)
{
    for (struct screen *screen = screen_group_first(inputs->screens); screen;
         screen = screen_next(screen)) {
        const struct output *output = screen_output(screen);
        if (!output || find_lamp(dimmer, output->connector) || dimmer->lamp_count == LAMP_LIMIT)
            continue;
        struct lamp *lamp = &dimmer->lamps[dimmer->lamp_count++];
        *lamp = (struct lamp){.backlight = NULL};
        memcpy(lamp->connector, output->connector, sizeof(lamp->connector));
        set_lamp(dimmer, lamp, context, &inputs->spec->backlight);
    }
}

/* The pixels do whatever the backlight leaves undone. */
static void dim_pixels(struct dimmer *dimmer, struct screen_group *screens)
{
    for (struct screen *screen = screen_group_first(screens); screen;
         screen = screen_next(screen)) {
        const struct lamp *lamp = find_lamp(dimmer, screen_last_output(screen)->connector);
        int level = lamp && lamp->backlight ? backlight_level(lamp->backlight) : 100;
        int white = (255 * dimmer->percent + level / 2) / level;
        screen_set_dim(screen, 255 - MIN_OF(white, 255));
    }
}

usec_t dimmer_update(struct dimmer *dimmer, const struct sign_context *context,
                     const struct dimmer_inputs *inputs, usec_t now)
{
    if (!dimmer->percent && !dimmer->commanded && !inputs->scheduled)
        return FOREVER;
    int percent = dimmer->manual ? dimmer->manual : inputs->scheduled;
    if (inputs->alert || !percent)
        percent = 100;
    bool changed =
        percent != dimmer->percent || inputs->withdrawn != dimmer->withdrawn || dimmer->commanded;
    dimmer->percent = percent;
    dimmer->withdrawn = inputs->withdrawn;
    dimmer->commanded = false;
    for (size_t i = 0; changed && i < dimmer->lamp_count; i++)
        set_lamp(dimmer, &dimmer->lamps[i], context, &inputs->spec->backlight);
    add_lamps(dimmer, context, inputs);

    usec_t deadline = FOREVER;
    for (size_t i = 0; i < dimmer->lamp_count; i++)
        if (dimmer->lamps[i].backlight)
            deadline = sooner(deadline, backlight_update(dimmer->lamps[i].backlight, now));
    dim_pixels(dimmer, inputs->screens);
    return deadline;
}

static struct dimmer_status dimmer_status(const struct dimmer *dimmer)
{
    const struct backlight *first = dimmer->lamps[0].backlight;
    return (struct dimmer_status){
        .percent = dimmer->percent ? dimmer->percent : 100,
        .manual = dimmer->manual != 0,
        .by = dimmer->lamp_count == 0            ? NULL
              : first && !backlight_fault(first) ? "backlight"
                                                 : "pixels",
    };
}

json_t *dimmer_describe(const struct dimmer *dimmer)
{
    struct dimmer_status status = dimmer_status(dimmer);
    return json_pack("{sissss?}", "brightness", status.percent, "brightness_mode",
                     status.manual ? "manual" : "auto", "brightness_by", status.by);
}

bool dimmer_has_news(struct dimmer *dimmer)
{
    struct dimmer_status is = dimmer_status(dimmer), was = dimmer->announced;
    dimmer->announced = is;
    return dimmer->percent &&
           (is.percent != was.percent || is.manual != was.manual || is.by != was.by);
}

const char *dimmer_problem(const struct dimmer *dimmer, const char **connector)
{
    for (const struct lamp *lamp = dimmer->lamps; lamp < dimmer->lamps + dimmer->lamp_count; lamp++)
        if (lamp->backlight && backlight_level(lamp->backlight) < dimmer->percent) {
            *connector = lamp->connector;
            return backlight_fault(lamp->backlight);
        }
    return NULL;
}

void dimmer_close(struct dimmer *dimmer)
{
    for (size_t i = 0; i < dimmer->lamp_count; i++)
        backlight_destroy(dimmer->lamps[i].backlight);
    memset(dimmer->lamps, 0, sizeof(dimmer->lamps));
    dimmer->lamp_count = 0;
}
