#include "metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "daemon.h"
#include "login.h"
#include "member.h"
#include "paths.h"

/* A number, or a yes or no, that each display has in `status` or `stats`. */
static const struct display_metric {
    const char *name, *field;
    double scale;
    const char *help;
} display_metrics[] = {
    {"slides", "count", 1, "Slides in the playlist."},
    {"paused", "paused", 1, "Whether the show's clock is stopped."},
    {"alert", "alert", 1, "Whether an alert is in force."},
    {"frames_total", "frames", 1, "Frames presented."},
    {"missed_frames_total", "missed", 1,
     "Refreshes that should have had a new frame, and had none."},
    {"dropped_frames_total", "dropped", 1, "Frames of videos that were never shown."},
    {"transitions_total", "transitions", 1, "Changes of slide."},
    {"skipped_slides_total", "skipped", 1, "Slides that could not be shown."},
    {"draw_seconds_max", "blend_ms_max", 0.001, "The longest time taken to draw a frame."},
};

static void describe(FILE *out, const char *name, const char *help)
{
    fprintf(out, "# HELP lumad_%s %s\n# TYPE lumad_%s %s\n", name, help, name,
            strstr(name, "_total") ? "counter" : "gauge");
}

static void put_single(FILE *out, const char *name, double value, const char *help)
{
    describe(out, name, help);
    fprintf(out, "lumad_%s %.15g\n", name, value);
}

/* `labels` has names and values in turn, and ends with NULL. An empty value is left out. */
static void put_sample(FILE *out, const char *name, const char *const *labels, double value)
{
    fprintf(out, "lumad_%s", name);
    bool any = false;
    for (; *labels; labels += 2) {
        if (!*labels[1])
            continue;
        fprintf(out, "%c%s=\"", any ? ',' : '{', labels[0]);
        for (const char *at = labels[1]; *at; at++)
            fprintf(out, strchr("\\\"\n", *at) ? "\\%c" : "%c", *at == '\n' ? 'n' : *at);
        fputc('"', out);
        any = true;
    }
    fprintf(out, "%s %.15g\n", any ? "}" : "", value);
}

/* A new array with each display's status, and its stats added to that. */
static json_t *read_displays(json_t *status)
{
    json_t *named = json_object_get(status, "displays"), *display;
    json_t *displays = json_array_size(named) ? json_incref(named) : json_pack("[O]", status);
    size_t index;
    json_array_foreach (displays, index, display) {
        const char *name = member_text(display, "name");
        struct error error;
        json_t *words =
            *name ? json_pack("[sss]", "stats", "--display", name) : json_pack("[s]", "stats");
        json_t *stats = daemon_ask(DAEMON_UNRESTRICTED, words, &error);
        json_object_update_missing(display, stats);
        json_decref(stats);
    }
    return displays;
}

static void put_displays(FILE *out, const json_t *displays)
{
    static const char *const states[] = {"starting", "showing",  "transition", "covered",
                                         "off",      "released", "no-display"};
    size_t index;
    json_t *display;
    describe(out, "state", "1 for the state that the display is in.");
    json_array_foreach (displays, index, display)
        for (size_t i = 0; i < COUNT_OF(states); i++)
            put_sample(
                out, "state",
                (const char *[]){"display", member_text(display, "name"), "state", states[i], NULL},
                strcmp(member_text(display, "state"), states[i]) == 0);

    for (size_t i = 0; i < COUNT_OF(display_metrics); i++) {
        const struct display_metric *metric = &display_metrics[i];
        describe(out, metric->name, metric->help);
        json_array_foreach (displays, index, display) {
            const json_t *value = json_object_get(display, metric->field);
            if (value)
                put_sample(out, metric->name,
                           (const char *[]){"display", member_text(display, "name"), NULL},
                           json_is_true(value) ? 1 : json_number_value(value) * metric->scale);
        }
    }
}

static void put_daemon(FILE *out, json_t *status)
{
    describe(out, "info", "The daemon's version.");
    put_sample(out, "info", (const char *[]){"version", member_text(status, "version"), NULL}, 1);
    put_single(out, "uptime_seconds",
               json_number_value(json_object_get(status, "uptime_ms")) / 1000,
               "The time since the daemon started.");
    put_single(out, "problems", (double)json_array_size(json_object_get(status, "problems")),
               "Problems that lumactl health lists.");
    json_t *displays = read_displays(status);
    put_displays(out, displays);
    json_decref(displays);
}

static int health_code(const json_t *status)
{
    const char *health = member_text(status, "health");
    if (strcmp(health, "ok") == 0)
        return 0;
    return strcmp(health, "warning") == 0 ? 1 : 2;
}

void metrics_get(struct http_request *request)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        http_reply_json(request, 0, NULL);
        return;
    }
    struct error error;
    json_t *status = daemon_ask(DAEMON_UNRESTRICTED, json_pack("[s]", "status"), &error);
    bool up = json_is_true(json_object_get(status, "ok"));
    put_single(out, "up", up, "Whether the daemon answers.");
    put_single(out, "health", health_code(status),
               "0 is ok, 1 a warning, 2 failing or not answering.");
    if (up)
        put_daemon(out, status);
    json_decref(status);

    struct statvfs disk;
    if (statvfs(paths.slides, &disk) == 0)
        put_single(out, "slides_free_bytes", (double)disk.f_bavail * (double)disk.f_frsize,
                   "Room for more slides.");
    put_single(out, "web_connections", (double)peers_count(), "Open HTTP connections.");
    put_single(out, "web_login_failures_total", login_failures(), "Wrong passwords and codes.");
    if (fclose(out) == 0)
        http_reply_bytes(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text,
                         length);
    else
        http_reply_json(request, 0, NULL);
    free(text);
}
