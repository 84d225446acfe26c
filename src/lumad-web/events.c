#include "events.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "exchange.h"
#include "util/json.h"

/* A stream that falls further behind than this is closed. */
#define RING_SIZE ((size_t)256 << 10)
#define PIECE_SIZE 4096
#define KEEP_ALIVE_INTERVAL (15 * SECOND)
#define KEEP_ALIVE ":\n\n"
#define SIGNED_OUT "data: {\"event\":\"signed-out\"}\n\n"

struct event_stream {
    const struct peer *peer;
    struct session_id who;
    uint64_t position; /* how much of all that was published it has been sent */
    char *greeting;    /* its first message */
    bool ended;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t published = PTHREAD_COND_INITIALIZER;
static char ring[RING_SIZE];
static uint64_t total;
static size_t stream_count;
static json_t *daemon_event;

/* An event as a message of the stream. Free it. */
static char *message_of(const json_t *event)
{
    char *line = json_line(event), *message;
    if (!line || asprintf(&message, "data: %s\n", line) < 0)
        message = NULL;
    free(line);
    return message;
}

/* With the lock. */
static void append(const json_t *event)
{
    char *message = stream_count ? message_of(event) : NULL;
    for (const char *at = message; at && *at; at++)
        ring[total++ % RING_SIZE] = *at;
    free(message);
    pthread_cond_broadcast(&published);
}

void events_publish(const json_t *event)
{
    pthread_mutex_lock(&lock);
    append(event);
    pthread_mutex_unlock(&lock);
}

void events_set_daemon(const char *error)
{
    json_t *event = json_pack("{sssb}", "event", "daemon", "connected", !error);
    if (error)
        json_object_set_new(event, "error", json_sprintf("%.200s", error));
    pthread_mutex_lock(&lock);
    if (!json_equal(event, daemon_event))
        append(event);
    json_decref(daemon_event);
    daemon_event = event;
    pthread_mutex_unlock(&lock);
}

/* Waits up to a second for events, and copies them. Returns -1 if the stream has missed some. */
static ssize_t take_events(struct event_stream *stream, char *buffer, size_t room)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    pthread_mutex_lock(&lock);
    if (stream->position == total)
        pthread_cond_clockwait(&published, &lock, CLOCK_MONOTONIC, &deadline);
    ssize_t length = total - stream->position > RING_SIZE ? -1 : 0;
    while (length >= 0 && (size_t)length < room && stream->position < total)
        buffer[length++] = ring[stream->position++ % RING_SIZE];
    pthread_mutex_unlock(&lock);
    return length;
}

static ssize_t put(char *buffer, size_t room, const char *text)
{
    size_t length = strlen(text);
    return length <= room ? (char *)mempcpy(buffer, text, length) - buffer
                          : MHD_CONTENT_READER_END_WITH_ERROR;
}

/* Runs in the connection's thread, and blocks until there is something to send. */
static ssize_t read_stream(void *data, uint64_t offset, char *buffer, size_t room)
{
    struct event_stream *stream = data;
    if (offset == 0)
        return put(buffer, room, stream->greeting);
    usec_t quiet_until = clock_now() + KEEP_ALIVE_INTERVAL;
    while (!stream->ended && !peer_is_gone(stream->peer)) {
        ssize_t length = take_events(stream, buffer, room);
        stream->ended = !credentials_is_valid(stream->who);
        if (stream->ended)
            return put(buffer, room, SIGNED_OUT);
        if (length)
            return length > 0 ? length : MHD_CONTENT_READER_END_OF_STREAM;
        if (clock_now() > quiet_until)
            return put(buffer, room, KEEP_ALIVE);
    }
    return MHD_CONTENT_READER_END_OF_STREAM;
}

static void destroy_stream(void *data)
{
    struct event_stream *stream = data;
    pthread_mutex_lock(&lock);
    stream_count--;
    pthread_mutex_unlock(&lock);
    free(stream->greeting);
    free(stream);
}

void events_get(struct http_request *request)
{
    const struct exchange *exchange = exchange_of(request);
    struct event_stream *stream = malloc(sizeof(*stream));
    if (!stream) {
        http_reply_json(request, 0, NULL);
        return;
    }
    pthread_mutex_lock(&lock);
    bool full = ++stream_count > STREAM_LIMIT;
    *stream = (struct event_stream){.peer = exchange->peer,
                                    .who = exchange->who,
                                    .position = total,
                                    .greeting = daemon_event ? message_of(daemon_event)
                                                             : strdup(KEEP_ALIVE)};
    pthread_mutex_unlock(&lock);

    struct MHD_Response *response =
        full || !stream->greeting
            ? NULL
            : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_SIZE, read_stream, stream,
                                                destroy_stream);
    if (!response)
        destroy_stream(stream);
    if (full)
        http_fail(request, MHD_HTTP_TOO_MANY_REQUESTS, "%d clients follow the events already",
                  STREAM_LIMIT);
    else
        http_reply(request, MHD_HTTP_OK, "text/event-stream", response);
    /* Keeps nginx from holding the events back. */
    http_add_header(request, "X-Accel-Buffering", "no");
}
