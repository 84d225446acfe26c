/* One request and its reply, as the server's own parts see it. Most handlers need only http.h. */
#pragma once

#include "credentials.h"
#include "http.h"
#include "peers.h"

struct exchange {
    struct http_request request; /* first, so that exchange_of() is a cast */
    struct MHD_Connection *connection;
    struct peer *peer;
    const struct route *route;
    bool secure;           /* it came by TLS */
    struct session_id who; /* "" unless it is signed in */
    bool started, sinking; /* the head has been looked at; the sink has been begun */
    char *body;
    int64_t received;
    struct MHD_Response *response; /* NULL until there is a reply */
    unsigned status;               /* 0 until then */
    char target[];                 /* the URL as it came */
};

static inline struct exchange *exchange_of(const struct http_request *request)
{
    return (struct exchange *)request;
}

/* libmicrohttpd's callbacks: for the request's first line, for each further step, and at its end.
 */
void *exchange_create(void *data, const char *target, struct MHD_Connection *connection);
enum MHD_Result exchange_step(void *data, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_size, void **context);
void exchange_destroy(void *data, struct MHD_Connection *connection, void **context,
                      enum MHD_RequestTerminationCode cause);
