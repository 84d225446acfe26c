#include "streamed_reply.h"

#include <stdlib.h>
#include <string.h>

#include "control/reply.h"

/* A name's JSON takes at most six bytes for each of its own. */
_Static_assert(STREAM_ROOM > 6 * PATH_MAX + 64, "a part has room for any one name");

struct streamed_reply {
    const char *head, *tail; /* the JSON before and after the body; each NULL once sent */
    const char *body;
    size_t sent, length;           /* of the body */
    struct screenshot *screenshot; /* what owns the body, or NULL */
    char names[]; /* a copy, since the listing may be replaced while a slow client reads */
};

/* Allocates a reply with `room` bytes for names, which are its body. NULL when out of memory. */
static struct streamed_reply *create(const char *head, size_t room, const char *tail)
{
    struct streamed_reply *reply = malloc(sizeof(*reply) + room);
    if (reply)
        *reply = (struct streamed_reply){.head = head, .tail = tail, .body = reply->names};
    return reply;
}

/* A stream's `release`. */
static void destroy(void *state)
{
    struct streamed_reply *reply = state;
    screenshot_destroy(reply->screenshot);
    free(reply);
}

/* Writes the head or the tail, or nothing after that. False while it is the body's turn. */
static bool fill_head_or_tail(struct streamed_reply *reply, char *buffer, size_t *length)
{
    const char **part = reply->head ? &reply->head : &reply->tail;
    if (!reply->head && reply->sent < reply->length)
        return false;
    *length = *part ? (size_t)(stpcpy(buffer, *part) - buffer) : 0;
    *part = NULL;
    return true;
}

/* A stream's `fill`, for a body that is sent as it is. */
static size_t fill_bytes(void *state, char *buffer, size_t room)
{
    struct streamed_reply *reply = state;
    size_t length = MIN_OF(room, reply->length - reply->sent);
    if (fill_head_or_tail(reply, buffer, &length))
        return length;
    memcpy(buffer, reply->body + reply->sent, length);
    reply->sent += length;
    return length;
}

/* A stream's `fill`, for a body of names that each end with a NUL. They become JSON strings. */
static size_t fill_names(void *state, char *buffer, size_t room)
{
    struct streamed_reply *reply = state;
    size_t length = 0;
    if (fill_head_or_tail(reply, buffer, &length))
        return length;
    while (reply->sent < reply->length) {
        const char *name = reply->body + reply->sent;
        size_t size = strnlen(name, PATH_MAX);
        if (length + 6 * size + 8 > room)
            break;
        if (reply->sent)
            buffer[length++] = ',';
        json_t *text = json_text(name);
        length +=
            json_dumpb(text ? text : json_null(), buffer + length, room - length, JSON_ENCODE_ANY);
        json_decref(text);
        reply->sent += size + 1;
    }
    return length;
}

bool streamed_reply_list(struct stream *stream, const struct player *player, usec_t wall)
{
    struct streamed_reply *reply =
        create("{\"ok\":true,\"slides\":[", player_slide_names(player, wall, NULL), "]}");
    if (!reply)
        return false;
    reply->length = player_slide_names(player, wall, reply->names);
    *stream = (struct stream){fill_names, destroy, reply};
    return true;
}

bool streamed_reply_picture(struct stream *stream, struct screenshot *owner, const char *base64,
                            size_t length, bool jpeg, bool shows_notice)
{
    struct streamed_reply *reply =
        create(jpeg ? "{\"ok\":true,\"jpeg\":\"" : "{\"ok\":true,\"png\":\"", 0,
               shows_notice ? "\",\"notice\":true}" : "\"}");
    if (!reply)
        return false;
    reply->body = base64;
    reply->length = length;
    reply->screenshot = owner;
    *stream = (struct stream){fill_bytes, destroy, reply};
    return true;
}
