#include "subscription.h"

#include <stdatomic.h>

#include "client/channel.h"
#include "daemon.h"
#include "events.h"
#include "paths.h"
#include "service.h"
#include "util/log.h"

/* A daemon that is frozen keeps its socket open and sends nothing, so a quiet one is asked. */
#define PING_INTERVAL (5 * SECOND)
#define PING_TIMEOUT (5 * SECOND)

static struct channel *channel;
static atomic_bool subscribed;
static usec_t next_ping;
static struct log_once logged;
static atomic_uint serial, event_count;

bool subscription_is_up(void)
{
    return subscribed;
}

unsigned subscription_event_count(void)
{
    return event_count;
}

unsigned subscription_serial(void)
{
    return serial;
}

void subscription_stop(void)
{
    channel_destroy(channel);
    channel = NULL;
    subscribed = false;
    serial++;
}

static void on_closed(void *data, struct channel *closed, const char *cause)
{
    (void)data, (void)closed;
    log_once(&logged, LEVEL_WARNING, "no daemon on %s: %s", paths.socket, cause);
    log_once_sweep(&logged);
    events_set_daemon(cause);
    subscription_stop();
}

static void on_ready(void *data, struct channel *ready)
{
    (void)data;
    channel_ask_word(ready, "subscribe");
}

static void on_reply(void *data, struct channel *asked, json_t *reply)
{
    (void)data, (void)asked, (void)reply;
    next_ping = clock_now() + PING_INTERVAL;
    if (subscribed)
        return;
    subscribed = true;
    serial++;
    log_info("connected to the daemon on %s", paths.socket);
    log_once_reset(&logged);
    events_set_daemon(NULL);
}

static void on_event(void *data, json_t *event)
{
    (void)data;
    event_count++;
    /* Input that is bound to nothing may be part of a PIN, a barcode or a card's number. */
    if (!json_object_get(event, "input") || json_is_string(json_object_get(event, "command")))
        events_publish(event);
}

void subscription_update(sd_event *loop)
{
    static const struct channel_listener listener = {
        .ready = on_ready, .reply = on_reply, .event = on_event, .closed = on_closed};
    struct error error;
    if (!channel) {
        if (!service_may_connect(&error)) {
            on_closed(NULL, NULL, error.text);
        } else if (!(channel = channel_create(loop, paths.socket, &listener, NULL, &error))) {
            daemon_explain_errno(&error);
            on_closed(NULL, NULL, error.text);
        }
    } else if (subscribed && channel_is_idle(channel) && clock_now() > next_ping) {
        json_t *words = json_pack("[s]", "restrict");
        channel_ask(channel, words, PING_TIMEOUT);
        json_decref(words);
    }
}
