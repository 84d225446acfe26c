#include "show_events.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "control/reply.h"

json_t *show_event_json(const struct player *player, enum show_event kind, usec_t time,
                        const struct step *step, const char *error)
{
    static const char *const names[] = {
        [SHOW_TRANSITION_START] = "transition-start",
        [SHOW_HALFWAY] = "halfway",
        [SHOW_TRANSITION_END] = "transition-end",
        [SHOW_INTERRUPTED] = "transition-end",
        [SHOW_SKIPPED] = "skipped",
        [SHOW_CLIP_BROKE] = "skipped",
        [SHOW_PLAYLIST] = "playlist",
        [SHOW_PAUSED] = "paused",
        [SHOW_RESUMED] = "resumed",
    };
    json_t *event = event_create(names[kind], time);
    if (step)
        json_object_set_new(event, "scene", json_text(step->name));
    if (step && !error && step->slide.partner[0])
        json_object_set_new(event, "partner", json_text(step->slide.partner));
    if (error)
        json_object_set_new(event, "error", json_text(error));
    if (step && kind == SHOW_TRANSITION_START)
        json_object_update_new(event, json_pack("{sosI}", "transition",
                                                json_text(step->transition.name), "duration_ms",
                                                (json_int_t)(step->transition.duration / MSEC)));
    if (kind == SHOW_INTERRUPTED)
        json_object_set_new(event, "interrupted", json_true());
    if (kind == SHOW_PLAYLIST)
        json_object_set_new(event, "playlist", json_text(player_playlist(player)->name));
    return event;
}

void show_event_notify_systemd(const struct step *step)
{
    /* systemd reads the message line by line, so the name goes in as a JSON string. */
    json_t *name = json_text(step->name);
    char *line = json_line(name);
    if (line)
        sd_notifyf(0, "STATUS=Showing %s", line);
    free(line);
    json_decref(name);
}
