#include "command.h"

#include <string.h>

#include "command/request.h"
#include "daemon.h"
#include "util/json.h"
#include "util/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Whether plain words go on after a line break. A JSON array may be spread over lines. */
static bool has_second_line(const char *text)
{
    text += strspn(text, BYTE_ORDER_MARK SPACES);
    const char *end = text + strcspn(text, "\r\n");
    return *text != '[' && end[strspn(end, SPACES)];
}

static bool read_command(const struct http_request *request, struct request *command,
                         struct error *error)
{
    if (has_second_line(request->text))
        return error_set(error,
                         "send one command at a time; words with a line break go in a JSON array");
    if (!request_from_line(command, request->text, request->text_size, error))
        return false;
    return command->command->id != COMMAND_SUBSCRIBE ||
           error_set(error, "the events are at /api/events");
}

void command_post(struct http_request *request)
{
    struct request command = {0};
    struct error error;
    if (read_command(request, &command, &error)) {
        /* The words go on as JSON, so that whatever is in them stays one request. */
        json_t *words = json_array();
        for (size_t i = 0; i < command.word_count; i++)
            json_array_append_new(words, json_text(command.words[i]));
        daemon_relay(request, words);
    } else {
        http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", error.text);
    }
    request_finish(&command);
}
