#include "preview.h"

#include <stdlib.h>
#include <string.h>

#include "client/channel.h"
#include "thumbnail.h"
#include "util/log.h"
#include "util/timer.h"

/* For the status to catch up with the event that asked for a picture. */
#define SETTLE_TIME (200 * MSEC)

struct preview {
    sd_event *loop;
    const struct settings *settings;
    struct broker *broker;
    const struct monitor *monitor;

    sd_event_source *timer;
    struct channel *channel; /* while a screenshot is under way */
    usec_t stale_since;      /* 0 while the broker has the right picture, or is about to */
    usec_t earliest;         /* for the next screenshot */
    uint64_t published;      /* the hash of the picture that the broker has */
    struct log_once logged;
};

static bool state_is(const struct preview *preview, const char *word)
{
    const json_t *status = monitor_status(preview->monitor);
    const char *state = json_string_value(json_object_get(status, "state"));
    return state && strcmp(state, word) == 0;
}

/*
 * Sets the timer for the next screenshot. It waits up to one more interval for a transition to end.
 */
static void schedule(struct preview *preview)
{
    if (!preview->stale_since || preview->channel)
        return;
    usec_t due = MAX_OF(preview->earliest, preview->stale_since + SETTLE_TIME);
    if (state_is(preview, "transition"))
        due += preview->settings->screenshot_interval;
    usec_t wait = due - clock_now();
    timer_set(preview->timer, MAX_OF(wait, 0));
}

static void publish(struct preview *preview, struct thumbnail *thumbnail)
{
    uint64_t hash = hash_bytes(0, thumbnail->jpeg, thumbnail->size);
    if (hash != preview->published)
        broker_publish_bytes(preview->broker, topic_of_sign(preview->settings, "screenshot"),
                             thumbnail->jpeg, thumbnail->size, true);
    preview->published = hash;
    log_once_reset(&preview->logged);
    free(thumbnail->jpeg);
}

/* With a `cause`, the screenshot has failed, and is tried again after the interval. */
static void end_screenshot(void *data, struct channel *channel, const char *cause)
{
    struct preview *preview = data;
    if (cause) {
        log_once(&preview->logged, LEVEL_WARNING, "no picture of the screen: %s", cause);
        log_once_sweep(&preview->logged);
        preview->stale_since = clock_now();
    }
    channel_destroy(channel);
    preview->channel = NULL;
    schedule(preview);
}

static void on_reply(void *data, struct channel *channel, json_t *reply)
{
    const char *png = json_string_value(json_object_get(reply, "png"));
    const char *refusal = json_string_value(json_object_get(reply, "error"));
    struct thumbnail thumbnail;
    struct error error;
    /* A notice may hold a code that is meant only for those who stand at the screen. */
    bool secret = json_is_true(json_object_get(reply, "notice"));
    if (secret)
        thumbnail_black(&thumbnail);
    bool made = secret || (png && thumbnail_from_png(&thumbnail, png, &error));
    if (!png)
        error_set(&error, "%s", refusal ? refusal : "the reply holds none");
    if (made)
        publish(data, &thumbnail);
    end_screenshot(data, channel, made ? NULL : error.text);
}

static int on_timer(sd_event_source *source, uint64_t time, void *data)
{
    (void)source, (void)time;
    static const struct channel_listener listener = {.reply = on_reply, .closed = end_screenshot};
    struct preview *preview = data;
    preview->stale_since = 0;
    /* When the broker or the daemon comes back, it asks for a picture again. */
    if (!broker_is_connected(preview->broker) || !monitor_status(preview->monitor))
        return 0;
    if (state_is(preview, "off") || state_is(preview, "released") ||
        state_is(preview, "no-display") || state_is(preview, "starting")) {
        struct thumbnail black;
        thumbnail_black(&black);
        publish(preview, &black);
        return 0;
    }
    struct error error;
    preview->earliest = clock_now() + preview->settings->screenshot_interval;
    preview->channel = channel_for_screenshot(preview->loop, preview->settings->socket, &listener,
                                              preview, &error);
    if (!preview->channel)
        end_screenshot(preview, NULL, error.text);
    return 0;
}

void preview_refresh(struct preview *preview)
{
    if (!preview->settings->screenshot)
        return;
    if (!preview->stale_since)
        preview->stale_since = clock_now();
    schedule(preview);
}

void preview_publish_again(struct preview *preview)
{
    if (!preview->settings->screenshot)
        broker_publish(preview->broker, topic_of_sign(preview->settings, "screenshot"), "", true);
    preview->published = 0;
    preview_refresh(preview);
}

struct preview *preview_create(sd_event *loop, const struct settings *settings,
                               struct broker *broker, const struct monitor *monitor)
{
    struct preview *preview = malloc(sizeof(*preview));
    if (!preview)
        return NULL;
    *preview =
        (struct preview){.loop = loop, .settings = settings, .broker = broker, .monitor = monitor};
    if (!(preview->timer = timer_add(loop, SD_EVENT_PRIORITY_IDLE, on_timer, preview))) {
        free(preview);
        return NULL;
    }
    return preview;
}

void preview_destroy(struct preview *preview)
{
    if (!preview)
        return;
    channel_destroy(preview->channel);
    sd_event_source_disable_unref(preview->timer);
    free(preview);
}
