/* The life of a request: its checks, its route, its body, its handler and its reply. */
#include "exchange.h"

#include <stdlib.h>
#include <string.h>

#include "guard.h"
#include "login.h"
#include "routes.h"

/* How long a body or a reply may stand still. */
#define STALL_SECONDS 30U
/* For the body and the reply of a request that is not signed in. */
#define STRANGER_TIMEOUT (60 * SECOND)
/* A browser reads no reply until it has sent its body, so this much of a refused one is dropped. */
#define DRAIN_LIMIT ((int64_t)64 << 20)

#define PAGE_POLICY                                                                 \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " \
    "manifest-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "     \
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
/* Whatever is not the page may be a user's file, which must never run in the page's origin. */
#define DATA_POLICY "default-src 'none'; frame-ancestors 'none'; sandbox"

void *exchange_create(void *data, const char *target, struct MHD_Connection *connection)
{
    (void)data;
    struct peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    size_t size = strlen(target) + 1;
    struct exchange *exchange = peer ? calloc(1, sizeof(*exchange) + size) : NULL;
    if (!exchange)
        return NULL;
    exchange->connection = connection;
    exchange->peer = peer;
    exchange->secure = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    memcpy(exchange->target, target, size);
    return exchange;
}

static void finish_sink(struct exchange *exchange)
{
    if (exchange->sinking)
        exchange->route->sink->finish(&exchange->request);
    exchange->sinking = false;
}

void exchange_destroy(void *data, struct MHD_Connection *connection, void **context,
                      enum MHD_RequestTerminationCode cause)
{
    (void)data, (void)connection, (void)cause;
    struct exchange *exchange = *context;
    if (!exchange)
        return;
    finish_sink(exchange);
    peer_set_timeout(exchange->peer, PEER_REQUEST_TIMEOUT);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    json_decref(exchange->request.json);
    free(exchange->body);
    free(exchange);
    *context = NULL;
}

static bool refuse_size(struct http_request *request)
{
    return http_fail(request, MHD_HTTP_CONTENT_TOO_LARGE, "the request is longer than %zu KiB",
                     HTTP_BODY_LIMIT >> 10);
}

/* Looks at the head. Returns false if it has replied. */
static bool admit(struct exchange *exchange, const char *method, const char *url)
{
    struct http_request *request = &exchange->request;
    const char *length = http_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (http_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        request->length = -1;
    else if (length)
        request->length = strtoll(length, NULL, 10);

    if (strstr(exchange->target, "%00"))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "the address holds a NUL");
    struct methods allowed;
    exchange->route = routes_find(method, url, &request->path, &allowed);
    if (!guard_check(exchange))
        return false;
    login_identify(exchange);
    if (!*exchange->who.text && !(exchange->route && exchange->route->is_public))
        return login_demand(request);
    peer_set_timeout(exchange->peer, *exchange->who.text ? FOREVER : STRANGER_TIMEOUT);

    if (!exchange->route && *allowed.text) {
        http_fail(request, MHD_HTTP_METHOD_NOT_ALLOWED, "%s takes %s, and not %s", url,
                  allowed.text, method);
        http_add_header(request, MHD_HTTP_HEADER_ALLOW, allowed.text);
        return false;
    }
    if (!exchange->route)
        return http_fail(request, MHD_HTTP_NOT_FOUND, "there is no %s", url);
    if (!exchange->route->sink)
        return request->length <= (int64_t)HTTP_BODY_LIMIT || refuse_size(request);
    exchange->sinking = true;
    exchange->route->sink->begin(request);
    return !exchange->status;
}

/* Whether the body of a refused request is read to its end before the reply is sent. */
static bool is_worth_draining(const struct exchange *exchange)
{
    int64_t limit = *exchange->who.text ? DRAIN_LIMIT : 4 * (int64_t)HTTP_BODY_LIMIT;
    return exchange->request.length <= limit && exchange->received <= limit;
}

static void take_piece(struct exchange *exchange, const char *piece, size_t size)
{
    struct http_request *request = &exchange->request;
    if (exchange->sinking) {
        exchange->route->sink->write(request, piece, size);
    } else if (request->text_size + size > HTTP_BODY_LIMIT) {
        refuse_size(request);
    } else {
        char *body = realloc(exchange->body, request->text_size + size + 1);
        if (!body) {
            http_reply_json(request, 0, NULL);
            return;
        }
        *(char *)mempcpy(body + request->text_size, piece, size) = 0;
        exchange->body = body;
        request->text_size += size;
    }
}

static void call_handler(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    request->text = exchange->body ? exchange->body : "";
    if (exchange->route->body == BODY_JSON) {
        request->json = request->text_size ? json_loadb(request->text, request->text_size, 0, NULL)
                                           : json_object();
        if (!json_is_object(request->json)) {
            http_fail(request, MHD_HTTP_BAD_REQUEST, "the body has to be a JSON object, in UTF-8");
            return;
        }
    }
    /* An upload may have outlasted its session. */
    if (exchange->sinking && !credentials_is_valid(exchange->who))
        login_demand(request);
    else
        exchange->route->handle(request);
}

static enum MHD_Result send_reply(struct exchange *exchange)
{
    static const char *const headers[][2] = {
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
        {"Referrer-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cross-Origin-Opener-Policy", "same-origin"},
    };
    finish_sink(exchange);
    struct MHD_Response *response = exchange->response;
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, "Content-Security-Policy",
                            routes_is_page(exchange->route) ? PAGE_POLICY : DATA_POLICY);
    if (!MHD_get_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL))
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return MHD_queue_response(exchange->connection, exchange->status, response);
}

static enum MHD_Result step(struct exchange *exchange, const char *method, const char *url,
                            const char *piece, size_t size)
{
    if (!exchange->started) {
        exchange->started = true;
        /* A client that sends Expect waits for this reply, and then keeps its body. */
        if (!admit(exchange, method, url) &&
            (!is_worth_draining(exchange) || http_header(&exchange->request, "Expect")))
            return send_reply(exchange);
        return MHD_YES;
    }
    if (!size) {
        if (!exchange->status)
            call_handler(exchange);
        return send_reply(exchange);
    }
    exchange->received += (int64_t)size;
    if (!exchange->status)
        take_piece(exchange, piece, size);
    if (!exchange->status)
        return MHD_YES;
    /* libmicrohttpd takes no reply in the middle of a body. Only a stranger's is cut off. */
    finish_sink(exchange);
    return *exchange->who.text || is_worth_draining(exchange) ? MHD_YES : MHD_NO;
}

enum MHD_Result exchange_step(void *data, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_size, void **context)
{
    (void)data, (void)version;
    if (!*context)
        return MHD_NO;
    /* The time that a handler takes is not the client's fault. Leaving 0 starts the timer anew. */
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    enum MHD_Result result = step(*context, method, url, piece, *piece_size);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, STALL_SECONDS);
    *piece_size = 0;
    return result;
}
