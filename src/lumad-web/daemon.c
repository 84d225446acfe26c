#include "daemon.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "paths.h"
#include "util/json.h"

/* How long a healthy daemon may take to answer a question. */
#define ANSWER_TIMEOUT (5 * SECOND)
#define REPLY_LIMIT ((size_t)4 << 20)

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
    return connection_open(connection, paths.socket, SOCK_NONBLOCK) || daemon_explain_errno(error);
}

/* A reply may take long, as with --wait. Whether the daemon lives shows on another connection. */
static bool is_alive(struct error *error);

/* With a `waiter`, it waits for as long as that client does and the daemon lives. */
static json_t *ask_on(struct connection *connection, const json_t *words,
                      const struct http_request *waiter, struct error *error)
{
    /* The socket is empty, and has room for any one request. */
    if (!connection_send(connection, words, -1)) {
        error_set(error, "cannot send to lumad: %s", strerror(errno));
        return NULL;
    }
    const char *line;
    size_t length;
    usec_t deadline = clock_now() + ANSWER_TIMEOUT;
    while (!(line = connection_take_line(connection, &length))) {
        bool ok = true;
        if (poll(&(struct pollfd){.fd = connection->fd, .events = POLLIN}, 1, 500) > 0) {
            ok = connection_receive(connection, error) &&
                 (connection->end < REPLY_LIMIT || error_set(error, "the reply is over 4 MiB"));
        } else if (clock_now() > deadline) {
            ok = waiter && !http_is_abandoned(waiter) ? is_alive(error)
                                                      : error_set(error, DAEMON_SILENT);
            deadline = clock_now() + ANSWER_TIMEOUT;
        }
        if (!ok)
            return NULL;
    }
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

json_t *daemon_relay(struct http_request *request, enum daemon_trust trust, json_t *words)
{
    struct error error;
    json_t *reply = ask(trust, words, request, &error);
    if (!reply)
        daemon_report_absence(request, &error);
    return reply;
}

json_t *daemon_ask_for(struct http_request *request, enum daemon_trust trust, json_t *words)
{
    json_t *reply = daemon_relay(request, trust, words);
    if (!reply || is_ok(reply))
        return reply;
    http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", refusal_of(reply));
    json_decref(reply);
    return NULL;
}
