#include "screenshot.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <resolv.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/connection.h"
#include "daemon.h"
#include "paths.h"
#include "subscription.h"
#include "util/json.h"

#define SHORTEST_PAUSE SECOND
/* The pause is also this many times what the last screenshot took: most of a core stays free. */
#define PAUSE_FACTOR 4
#define LONGEST_PAUSE (10 * SECOND)
/* How long a small picture that has cost the sign a frame serves: the first, and those after it. */
#define COSTLY_LIFE (10 * SECOND)
#define COSTLY_AGAIN_LIFE (60 * SECOND)
/* How long the end of a transition is waited for. */
#define TRANSITION_TIMEOUT (3 * SECOND)
#define SCREENSHOT_TIMEOUT (60 * SECOND)
#define POLL_INTERVAL (100 * MSEC)

/* What the daemon says of the screen at one moment. */
struct screen_facts {
    uint64_t version; /* it differs whenever the picture may */
    json_int_t misses;
    unsigned events;
    bool is_showing, in_transition;
};

struct picture {
    int width; /* 0 is the full size, as a PNG */
    bool exists;
    int fd;
    char display[64];
    struct screen_facts facts;
    usec_t taken; /* when it was asked for */
    usec_t life;  /* 0 unless the sign missed a frame meanwhile */
};

/* Held while a request is served, so that those behind it find its picture. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct picture pictures[] = {
    {.width = 0}, {.width = 320}, {.width = 640}, {.width = 960}, {.width = 1280}};
static usec_t next_allowed;

static json_t *words_for(const char *command, const char *display)
{
    return *display ? json_pack("[sso]", command, "--display", json_text(display))
                    : json_pack("[s]", command);
}

static json_int_t number_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* Returns false if it has replied. */
static bool read_facts(struct http_request *request, const char *display,
                       struct screen_facts *facts)
{
    json_t *status = daemon_ask_for(request, DAEMON_RESTRICTED, words_for("status", display));
    json_t *stats =
        status ? daemon_ask_for(request, DAEMON_RESTRICTED, words_for("stats", display)) : NULL;
    const char *state = json_string_value(json_object_get(status, "state"));
    bool ok = stats && state;
    if (ok) {
        /* A daemon that has been restarted counts its frames anew, and so may reach the same
         * number. */
        uint64_t frames = hash_mix(subscription_serial(), number_of(stats, "frames"));
        *facts = (struct screen_facts){hash_bytes(frames, state, strlen(state)),
                                       number_of(stats, "missed") + number_of(stats, "dropped"),
                                       subscription_event_count(), strcmp(state, "showing") == 0,
                                       strcmp(state, "transition") == 0};
    }
    json_decref(status);
    json_decref(stats);
    return ok;
}

static bool receive(struct connection *connection, const struct http_request *request,
                    struct error *error)
{
    usec_t deadline = clock_now() + SCREENSHOT_TIMEOUT;
    while (poll(&(struct pollfd){.fd = connection->fd, .events = POLLIN}, 1, 500) <= 0)
        if (clock_now() > deadline || http_is_abandoned(request))
            return error_set(error, DAEMON_SILENT);
    return connection_receive(connection, error);
}

/*
 * Decodes the base64 of a reply into a file as it comes, since a large screen's would not fit this
 * program's memory. Returns the HTTP status.
 */
static unsigned save_reply(struct connection *connection, const struct http_request *request,
                           const char *head, int fd, struct error *error)
{
    while (connection->end < strlen(head))
        if (!receive(connection, request, error))
            return MHD_HTTP_SERVICE_UNAVAILABLE;
    if (memcmp(connection->bytes, head, strlen(head)) != 0) {
        json_t *reply = connection_read(connection, SECOND, NULL, error);
        const char *refusal = json_string_value(json_object_get(reply, "error"));
        error_set(error, "%s", refusal ? refusal : "lumad sends no picture");
        json_decref(reply);
        return MHD_HTTP_CONFLICT;
    }
    connection->start = strlen(head);
    for (;;) {
        char text[4096 + 1];
        unsigned char bytes[sizeof(text)];
        const char *from = connection->bytes + connection->start;
        size_t length = MIN_OF(connection->end - connection->start, sizeof(text) - 1);
        const char *quote = memchr(from, '"', length);
        length = quote ? (size_t)(quote - from) : length / 4 * 4;
        *(char *)mempcpy(text, from, length) = 0;
        connection->searched = connection->start += length;
        int size = b64_pton(text, bytes, sizeof(bytes));
        if (size < 0 || write(fd, bytes, size) != size) {
            error_set(error, "the screenshot cannot be stored in %s", paths.cache);
            return MHD_HTTP_INSUFFICIENT_STORAGE;
        }
        if (quote)
            return MHD_HTTP_OK;
        if (!length && !receive(connection, request, error))
            return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
}

static unsigned fetch(const struct http_request *request, int width, const char *display, int fd,
                      struct error *error)
{
    struct connection connection;
    if (!daemon_connect(&connection, error))
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    json_t *words = words_for("screenshot", display);
    if (width)
        json_array_append_new(words, json_sprintf("--preview=%d", width));
    connection_send(&connection, words, -1);
    json_decref(words);
    unsigned status =
        save_reply(&connection, request,
                   width ? "{\"ok\":true,\"jpeg\":\"" : "{\"ok\":true,\"png\":\"", fd, error);
    connection_close(&connection);
    return status;
}

/* Replaces the picture. Returns false if it has replied. */
static bool take(struct http_request *request, struct picture *picture, const char *display,
                 const struct screen_facts *before)
{
    int fd = picture->width ? memfd_create("screenshot", MFD_CLOEXEC)
                            : open(paths.cache, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        return http_fail(request, MHD_HTTP_INSUFFICIENT_STORAGE, "%s: %s", paths.cache,
                         strerror(errno));
    struct error error;
    usec_t start = clock_now();
    unsigned status = fetch(request, picture->width, display, fd, &error);
    usec_t end = clock_now();
    if (status != MHD_HTTP_OK) {
        close(fd);
        if (status != MHD_HTTP_SERVICE_UNAVAILABLE)
            return http_fail(request, status, "%s", error.text);
        daemon_report_absence(request, &error);
        return false;
    }
    if (picture->exists)
        close(picture->fd);
    struct screen_facts after;
    bool costly = read_facts(request, display, &after) && after.misses > before->misses;
    usec_t life = picture->life ? COSTLY_AGAIN_LIFE : COSTLY_LIFE;
    *picture = (struct picture){picture->width, true, fd, "", *before, start, costly ? life : 0};
    snprintf(picture->display, sizeof(picture->display), "%s", display);
    next_allowed = end + CLAMP_TO(PAUSE_FACTOR * (end - start), SHORTEST_PAUSE, LONGEST_PAUSE);
    return true;
}

static bool is_good_enough(const struct picture *picture, const struct screen_facts *now)
{
    return now->version == picture->facts.version ||
           (picture->width && now->is_showing && now->events == picture->facts.events &&
            clock_now() < picture->taken + picture->life);
}

/* Brings the picture up to the time `asked`. Returns false if it has replied. */
static bool refresh(struct http_request *request, struct picture *picture, const char *display,
                    usec_t asked)
{
    bool usable = picture->exists && strcmp(picture->display, display) == 0;
    if (usable && picture->taken >= asked)
        return true;
    for (usec_t since = MAX_OF(clock_now(), next_allowed); !http_is_abandoned(request);) {
        struct screen_facts facts;
        if (!read_facts(request, display, &facts))
            return false;
        if (usable && is_good_enough(picture, &facts))
            return true;
        usec_t now = clock_now();
        if (now >= next_allowed && (!facts.in_transition || now > since + TRANSITION_TIMEOUT))
            return take(request, picture, display, &facts);
        usleep(CLAMP_TO(next_allowed - now, POLL_INTERVAL, 5 * POLL_INTERVAL));
    }
    return http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the connection is closing");
}

void screenshot_get(struct http_request *request)
{
    int width = 0;
    if (!http_query_int(request, "width", 1, 16384, &width))
        return;
    struct picture *picture = &pictures[width > 0];
    while (width && picture + 1 < pictures + COUNT_OF(pictures) && picture[1].width <= width)
        picture++;
    const char *display = http_query(request, "display");

    usec_t asked = clock_now();
    pthread_mutex_lock(&lock);
    if (refresh(request, picture, display ? display : "", asked)) {
        char tag[24];
        snprintf(tag, sizeof(tag), "\"%016" PRIx64 "\"",
                 hash_mix(picture->facts.version, picture->taken));
        if (!http_reply_unchanged(request, tag)) {
            http_reply_file(request, width ? "image/jpeg" : "image/png",
                            fcntl(picture->fd, F_DUPFD_CLOEXEC, 0));
            http_add_tag(request, tag);
        }
    }
    pthread_mutex_unlock(&lock);
}
