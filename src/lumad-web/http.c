#include "http.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exchange.h"
#include "util/json.h"
#include "util/value.h"

const char *http_query(const struct http_request *request, const char *name)
{
    const char *value = NULL;
    if (!MHD_lookup_connection_value_n(exchange_of(request)->connection, MHD_GET_ARGUMENT_KIND,
                                       name, strlen(name), &value, NULL))
        return NULL;
    return value ? value : "";
}

bool http_query_int(struct http_request *request, const char *name, int min, int max, int *value)
{
    const char *text = http_query(request, name);
    struct error error;
    return !text || value_int(text, min, max, value, &error) ||
           http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: %s", name, error.text);
}

const char *http_header(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(exchange_of(request)->connection, MHD_HEADER_KIND, name);
}

bool http_is_abandoned(const struct http_request *request)
{
    return peer_is_gone(exchange_of(request)->peer);
}

void http_reply(struct http_request *request, unsigned status, const char *type,
                struct MHD_Response *response)
{
    static const char failure[] = "{\"ok\":false,\"error\":\"lumad-web is out of memory\"}\n";
    struct exchange *exchange = exchange_of(request);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    exchange->status = response ? status : MHD_HTTP_INTERNAL_SERVER_ERROR;
    exchange->response = response ? response
                                  : MHD_create_response_from_buffer(
                                        strlen(failure), (void *)failure, MHD_RESPMEM_PERSISTENT);
    http_add_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, response ? type : "application/json");
}

void http_add_header(struct http_request *request, const char *name, const char *value)
{
    if (exchange_of(request)->response && value)
        MHD_add_response_header(exchange_of(request)->response, name, value);
}

void http_reply_bytes(struct http_request *request, unsigned status, const char *type,
                      const void *bytes, size_t size)
{
    http_reply(request, status, type,
               MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY));
}

void http_reply_file(struct http_request *request, const char *type, int fd)
{
    struct stat file;
    struct MHD_Response *response =
        fstat(fd, &file) == 0 ? MHD_create_response_from_fd64(file.st_size, fd) : NULL;
    if (!response)
        close(fd);
    http_reply(request, MHD_HTTP_OK, type, response);
}

void http_reply_json(struct http_request *request, unsigned status, json_t *value)
{
    char *line = json_line(value);
    json_decref(value);
    struct MHD_Response *response =
        line ? MHD_create_response_from_buffer(strlen(line), line, MHD_RESPMEM_MUST_FREE) : NULL;
    if (!response)
        free(line);
    http_reply(request, status, "application/json", response);
}

void http_reply_ok(struct http_request *request, json_t *members)
{
    json_t *reply = json_pack("{sb}", "ok", true);
    json_object_update_new(reply, members);
    http_reply_json(request, MHD_HTTP_OK, reply);
}

bool http_fail(struct http_request *request, unsigned status, const char *format, ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof(error.text), format, arguments);
    va_end(arguments);
    http_reply_json(request, status,
                    json_pack("{sbso}", "ok", false, "error", json_text(error.text)));
    return false;
}

bool http_reply_unchanged(struct http_request *request, const char *tag)
{
    const char *known = http_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH);
    if (!known || !strstr(known, tag))
        return false;
    http_reply_bytes(request, MHD_HTTP_NOT_MODIFIED, NULL, "", 0);
    http_add_tag(request, tag);
    return true;
}

void http_add_tag(struct http_request *request, const char *tag)
{
    http_add_header(request, MHD_HTTP_HEADER_ETAG, tag);
    http_add_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "private, no-cache");
}
