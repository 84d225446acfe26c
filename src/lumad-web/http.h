/*
 * What a handler of HTTP requests sees. The table of handlers is in routes.c.
 *
 * Each connection has a thread of its own, so a handler may block: on the disk, a child process or
 * the daemon. It stalls no other connection. Whatever handlers share therefore needs a mutex, and
 * work that takes much memory or CPU should run one at a time, under one.
 */
#pragma once

#include <jansson.h>
#include <microhttpd.h>

#include "util/base.h"

/* The stack of a connection's thread. */
#define HTTP_STACK_SIZE ((size_t)512 << 10)

/* The largest body that is held in memory. */
#define HTTP_BODY_LIMIT ((size_t)64 << 10)

struct http_request {
    /*
     * What the `*` of the route's path stands for, else "". It is percent-decoded and holds no NUL,
     * but is otherwise unchecked: it may have `..`, a slash in front, or bytes that are not UTF-8.
     */
    const char *path;
    json_t *json;     /* with BODY_JSON: always an object, which is empty if there was no body */
    const char *text; /* with BODY_TEXT: the body, with a NUL added */
    size_t text_size;
    int64_t length; /* Content-Length, or -1 if the body comes in chunks */
    void *state;    /* for a body_sink and its handler; it starts as NULL */
};

/* Takes a body of any length piece by piece. The sink enforces its own limit on the size. */
struct body_sink {
    /* Before the body. To refuse it, reply: then neither `write` nor the handler is called. */
    void (*begin)(struct http_request *request);
    /* The next piece. To give up, reply: the rest is then dropped, and the handler is not called.
     */
    void (*write)(struct http_request *request, const void *bytes, size_t size);
    /* Always the last call after `begin`, also when the connection broke half-way. */
    void (*finish)(struct http_request *request);
};

enum route_body { BODY_NONE, BODY_JSON, BODY_TEXT };

struct route {
    const char *method; /* "GET" also serves HEAD, and must change nothing */
    const char *path;   /* exact, or a prefix followed by `*`; the first route that fits wins */
    /* Called once the whole body has come. It has to reply. */
    void (*handle)(struct http_request *request);
    const struct body_sink *sink; /* in place of `body` */
    enum route_body body;
    bool is_public; /* it needs no login or token */
};

/* A decoded parameter of the query, "" if it has no value, or NULL. It holds no NUL. */
const char *http_query(const struct http_request *request, const char *name);

/* Reads a whole number from the query, if it is there. Replies 400 and returns false if it is bad.
 */
bool http_query_int(struct http_request *request, const char *name, int min, int max, int *value);

/* A header of the request, or NULL. */
const char *http_header(const struct http_request *request, const char *name);

/* Whether the client has hung up or the server is stopping, so that slow work can be left out. */
bool http_is_abandoned(const struct http_request *request);

/*
 * Replies. A later one replaces an earlier one. Each gets the security headers, and
 * `Cache-Control: no-store` unless the handler sets that header.
 */

/* 200, with `"ok":true` added to the object. It takes the reference; NULL means no other members.
 */
void http_reply_ok(struct http_request *request, json_t *members);

/* `{"ok":false,"error":...}`. Returns false, so that a check can end with `return http_fail(...)`.
 */
PRINTF_LIKE(3)
bool http_fail(struct http_request *request, unsigned status, const char *format, ...);

/* Any JSON. It takes the reference, and NULL gives 500. */
void http_reply_json(struct http_request *request, unsigned status, json_t *value);

/* It copies the bytes. */
void http_reply_bytes(struct http_request *request, unsigned status, const char *type,
                      const void *bytes, size_t size);

/* 200, with the whole of a regular file. It takes the descriptor. */
void http_reply_file(struct http_request *request, const char *type, int fd);

/* Any response of libmicrohttpd's, such as one from a callback. It takes it, and NULL gives 500. */
void http_reply(struct http_request *request, unsigned status, const char *type,
                struct MHD_Response *response);

/* Adds a header to the reply that has been made. */
void http_add_header(struct http_request *request, const char *name, const char *value);

/* Lets a browser keep the reply, and ask each time whether this ETag, with its quotes, still holds.
 */
void http_add_tag(struct http_request *request, const char *tag);

/* Replies 304 and returns true if the browser has the reply with this ETag. */
bool http_reply_unchanged(struct http_request *request, const char *tag);
