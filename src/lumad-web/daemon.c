#include "daemon.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "paths.h"
#include "service.h"
#include "subscription.h"
#include "util/json.h"

/* How long a healthy daemon may take to answer a question. */
#define ANSWER_TIMEOUT (5 * SECOND)
#define REPLY_LIMIT ((size_t)4 << 20)
#define RELAY_PIECE_SIZE 4096

bool daemon_explain_errno(struct error *error)
{
    if (errno == ENOENT || errno == ECONNREFUSED)
        return error_set(error, "lumad is not running");
    if (errno == EAGAIN)
        return error_set(error, DAEMON_SILENT);
    return error_set(error, "cannot reach lumad on %s: %s", paths.socket, strerror(errno));
}

bool daemon_connect(struct connection *connection, struct error *error)
{
    return (subscription_is_up() || service_may_connect(error)) &&
           (connection_open(connection, paths.socket, SOCK_NONBLOCK) ||
            daemon_explain_errno(error));
}

/* A reply may take long, as with --wait. Whether the daemon lives shows on another connection. */
static bool is_alive(struct error *error);

/* Waits for more of a reply: with a `waiter`, for as long as that client does and the daemon lives.
 */
static bool receive(struct connection *connection, const struct http_request *waiter,
                    struct error *error)
{
    usec_t deadline = clock_now() + ANSWER_TIMEOUT;
    while (poll(&(struct pollfd){.fd = connection->fd, .events = POLLIN}, 1, 500) <= 0) {
        if (clock_now() <= deadline)
            continue;
        if (!waiter || http_is_abandoned(waiter))
            return error_set(error, DAEMON_SILENT);
        if (!is_alive(error))
            return false;
        deadline = clock_now() + ANSWER_TIMEOUT;
    }
    return connection_receive(connection, error);
}

/* The socket is empty, and has room for any one request. */
static bool send_words(struct connection *connection, const json_t *words, struct error *error)
{
    return connection_send(connection, words, -1) ||
           error_set(error, "cannot send to lumad: %s", strerror(errno));
}

static json_t *ask_on(struct connection *connection, const json_t *words,
                      const struct http_request *waiter, struct error *error)
{
    if (!send_words(connection, words, error))
        return NULL;
    const char *line;
    size_t length;
    while (!(line = connection_take_line(connection, &length)))
        if (!receive(connection, waiter, error) ||
            !(connection->end < REPLY_LIMIT || error_set(error, "the reply is over 4 MiB")))
            return NULL;
    json_t *reply = json_loadb(line, length, 0, NULL);
    if (!reply)
        error_set(error, "what answers on %s is not lumad", paths.socket);
    return reply;
}

static bool is_ok(const json_t *reply)
{
    return json_is_true(json_object_get(reply, "ok"));
}

static const char *refusal_of(const json_t *reply)
{
    const char *text = json_string_value(json_object_get(reply, "error"));
    return text ? text : "lumad refuses";
}

/* This round trip also keeps a command from a frozen daemon, which would carry it out much later.
 */
static bool restrict_connection(struct connection *connection, struct error *error)
{
    json_t *words = json_pack("[s]", "restrict"), *reply = ask_on(connection, words, NULL, error);
    bool ok = reply && (is_ok(reply) || error_set(error, "%s", refusal_of(reply)));
    json_decref(reply);
    json_decref(words);
    return ok;
}

static json_t *ask(enum daemon_trust trust, json_t *words, const struct http_request *waiter,
                   struct error *error)
{
    struct connection connection;
    json_t *reply = NULL;
    if (daemon_connect(&connection, error)) {
        if (trust == DAEMON_UNRESTRICTED || restrict_connection(&connection, error))
            reply = ask_on(&connection, words, waiter, error);
        connection_close(&connection);
    }
    json_decref(words);
    return reply;
}

static bool is_alive(struct error *error)
{
    json_t *reply = ask(DAEMON_UNRESTRICTED, json_pack("[s]", "restrict"), NULL, error);
    bool alive = reply;
    json_decref(reply);
    return alive;
}

json_t *daemon_ask(enum daemon_trust trust, json_t *words, struct error *error)
{
    return ask(trust, words, NULL, error);
}

void daemon_report_absence(struct http_request *request, const struct error *error)
{
    http_reply_json(
        request, MHD_HTTP_SERVICE_UNAVAILABLE,
        json_pack("{sbsosb}", "ok", false, "error", json_text(error->text), "daemon", false));
}

json_t *daemon_ask_for(struct http_request *request, enum daemon_trust trust, json_t *words)
{
    struct error error;
    json_t *reply = ask(trust, words, request, &error);
    if (is_ok(reply))
        return reply;
    if (reply)
        http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", refusal_of(reply));
    else
        daemon_report_absence(request, &error);
    json_decref(reply);
    return NULL;
}

/* The next string of the array in a reply to `list`; NULL at its end. */
static json_t *next_listed(struct connection *connection)
{
    struct error error;
    do {
        const char *from = connection->bytes + connection->start;
        size_t length = connection->end - connection->start;
        json_error_t parsed;
        if (length && *from == ']')
            return NULL;
        /* A bracket or a comma comes first. */
        json_t *path = length ? json_loadb(from + 1, length - 1,
                                           JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &parsed)
                              : NULL;
        if (path) {
            connection->searched = connection->start += 1 + (size_t)parsed.position;
            return path;
        }
        if (length && from[length - 1] == '\n')
            return NULL;
    } while (receive(connection, NULL, &error));
    return NULL;
}

void daemon_list(void (*visit)(void *data, const char *path), void *data)
{
    static const char head[] = "{\"ok\":true,\"slides\":";
    struct connection connection;
    struct error error;
    if (!daemon_connect(&connection, &error))
        return;
    json_t *words = json_pack("[s]", "list");
    bool ok = send_words(&connection, words, &error);
    json_decref(words);
    while (ok && connection.end < strlen(head))
        ok = receive(&connection, NULL, &error);
    if (ok && memcmp(connection.bytes, head, strlen(head)) == 0) {
        connection.searched = connection.start = strlen(head);
        for (json_t *path; (path = next_listed(&connection)); json_decref(path))
            if (json_is_string(path))
                visit(data, json_string_value(path));
    }
    connection_close(&connection);
}

/* A reply on its way to the client. */
struct relay {
    struct connection connection;
    bool ended; /* its newline has been passed on */
};

static ssize_t read_relay(void *data, uint64_t offset, char *buffer, size_t room)
{
    (void)offset;
    struct relay *relay = data;
    struct connection *connection = &relay->connection;
    struct error error;
    if (relay->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    while (connection->start == connection->end)
        if (!receive(connection, NULL, &error))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t length = MIN_OF(room, connection->end - connection->start);
    memcpy(buffer, connection->bytes + connection->start, length);
    connection->searched = connection->start += length;
    relay->ended = buffer[length - 1] == '\n';
    return (ssize_t)length;
}

static void destroy_relay(void *data)
{
    struct relay *relay = data;
    connection_close(&relay->connection);
    free(relay);
}

/* Returns once the reply has begun to come. */
static struct relay *start_relay(struct http_request *request, const json_t *words,
                                 struct error *error)
{
    struct relay *relay = calloc(1, sizeof(*relay));
    if (!relay) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (!daemon_connect(&relay->connection, error)) {
        free(relay);
        return NULL;
    }
    struct connection *connection = &relay->connection;
    if (restrict_connection(connection, error) && send_words(connection, words, error) &&
        receive(connection, request, error))
        return relay;
    destroy_relay(relay);
    return NULL;
}

void daemon_relay(struct http_request *request, json_t *words)
{
    struct error error;
    struct relay *relay = start_relay(request, words, &error);
    json_decref(words);
    if (!relay) {
        daemon_report_absence(request, &error);
        return;
    }
    const struct connection *connection = &relay->connection;
    size_t length = connection->end - connection->start;
    bool whole = length && connection->bytes[connection->end - 1] == '\n';
    struct MHD_Response *response = MHD_create_response_from_callback(
        whole ? length : MHD_SIZE_UNKNOWN, RELAY_PIECE_SIZE, read_relay, relay, destroy_relay);
    if (!response)
        destroy_relay(relay);
    http_reply(request, MHD_HTTP_OK, "application/json", response);
}
