#include "monitor.h"

#include <stdlib.h>
#include <string.h>

#include "backoff.h"
#include "client/channel.h"
#include "util/log.h"
#include "util/timer.h"

#define LONGEST_WAIT (5 * SECOND)
/* A daemon that is frozen keeps its socket open and sends nothing, so a quiet one is asked. */
#define POLL_INTERVAL (5 * SECOND)

struct monitor {
    sd_event *loop;
    const char *path;
    const struct monitor_listener *listener;
    void *data;
    struct channel *channel;
    sd_event_source *timer; /* with a channel for the next poll, else for the next try */
    struct backoff backoff;
    struct log_once logged;
    json_t *status;
    bool subscribed, stale;
};

static void set_status(struct monitor *monitor, json_t *status)
{
    if (status == monitor->status || json_equal(status, monitor->status))
        return;
    json_decref(monitor->status);
    monitor->status = json_incref(status);
    monitor->listener->changed(monitor->data);
}

static void on_closed(void *data, struct channel *channel, const char *cause)
{
    struct monitor *monitor = data;
    log_once(&monitor->logged, LEVEL_WARNING, "no daemon on %s: %s", monitor->path, cause);
    log_once_sweep(&monitor->logged);
    channel_destroy(channel);
    monitor->channel = NULL;
    monitor->subscribed = false;
    timer_set(monitor->timer, backoff_next(&monitor->backoff, LONGEST_WAIT));
    set_status(monitor, NULL);
}

void monitor_refresh(struct monitor *monitor)
{
    monitor->stale = !monitor->subscribed || !channel_is_idle(monitor->channel);
    if (!monitor->stale)
        channel_ask_word(monitor->channel, "status");
}

static void on_ready(void *data, struct channel *channel)
{
    (void)data;
    channel_ask_word(channel, "subscribe");
}

/* Removes the running times, which would be out of date as soon as the broker had stored them. */
static void remove_timers(json_t *status)
{
    static const char *const volatile_keys[] = {"ok", "remaining_ms", "uptime_ms", "local_time"};
    for (size_t i = 0; i < COUNT_OF(volatile_keys); i++) {
        size_t index;
        json_t *display;
        json_object_del(status, volatile_keys[i]);
        json_array_foreach (json_object_get(status, "displays"), index, display)
            json_object_del(display, volatile_keys[i]);
    }
}

static void on_reply(void *data, struct channel *channel, json_t *reply)
{
    struct monitor *monitor = data;
    if (!json_is_true(json_object_get(reply, "ok"))) {
        on_closed(monitor, channel, "it gives no status");
        return;
    }
    bool is_status = monitor->subscribed;
    monitor->subscribed = true;
    if (monitor->stale || !is_status)
        monitor_refresh(monitor);
    if (!is_status)
        return;
    if (!monitor->status) {
        log_info("connected to the daemon on %s", monitor->path);
        monitor->backoff.up_since = clock_now();
        log_once_reset(&monitor->logged);
    }
    timer_set(monitor->timer, POLL_INTERVAL);
    remove_timers(reply);
    set_status(monitor, reply);
}

/* Such input is not published: it may be part of a PIN, a barcode or a card's number. */
static bool is_unbound_input(const json_t *event)
{
    return json_object_get(event, "input") && !json_is_string(json_object_get(event, "command"));
}

static void on_event(void *data, json_t *event)
{
    struct monitor *monitor = data;
    if (is_unbound_input(event))
        return;
    monitor->listener->event(monitor->data, event);
    monitor_refresh(monitor);
}

static int on_timer(sd_event_source *source, uint64_t time, void *data)
{
    (void)source, (void)time;
    static const struct channel_listener listener = {
        .ready = on_ready, .reply = on_reply, .event = on_event, .closed = on_closed};
    struct monitor *monitor = data;
    if (monitor->channel) {
        monitor_refresh(monitor);
        return 0;
    }
    struct error error;
    monitor->channel = channel_create(monitor->loop, monitor->path, &listener, monitor, &error);
    if (!monitor->channel)
        on_closed(monitor, NULL, error.text);
    return 0;
}

struct monitor *monitor_create(sd_event *loop, const char *path,
                               const struct monitor_listener *listener, void *data)
{
    struct monitor *monitor = malloc(sizeof(*monitor));
    if (!monitor)
        return NULL;
    *monitor = (struct monitor){.loop = loop, .path = path, .listener = listener, .data = data};
    if (!(monitor->timer = timer_add(loop, SD_EVENT_PRIORITY_IDLE, on_timer, monitor))) {
        free(monitor);
        return NULL;
    }
    timer_set(monitor->timer, 0);
    return monitor;
}

void monitor_destroy(struct monitor *monitor)
{
    if (!monitor)
        return;
    channel_destroy(monitor->channel);
    sd_event_source_disable_unref(monitor->timer);
    json_decref(monitor->status);
    free(monitor);
}

json_t *monitor_status(const struct monitor *monitor)
{
    return monitor->status;
}
