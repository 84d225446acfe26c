/* `notice`: words for the built-in fallback scene, which last as long as the client's connection.
 */
#include <stdio.h>
#include <string.h>

#include "command/call.h"
#include "command/dispatcher.h"
#include "command/handlers.h"

/* Each argument is a line. */
static bool read_notice(const struct options *options, struct notice *notice, struct error *error)
{
    const char *link = options_get(options, "link");
    if (snprintf(notice->link, sizeof(notice->link), "%s", link ? link : "") >= NOTICE_LINK_LIMIT)
        return error_set(error, "--link: at most %d bytes", NOTICE_LINK_LIMIT - 1);
    size_t length = 0;
    for (size_t i = 0; i < options->argument_count; i++) {
        length += snprintf(notice->text + length, sizeof(notice->text) - length, "%s%s",
                           i ? "\n" : "", options->arguments[i]);
        if (length >= sizeof(notice->text))
            return error_set(error, "a notice has at most %zu bytes", sizeof(notice->text) - 1);
    }
    return true;
}

void run_notice(struct call *call, struct targets targets)
{
    (void)targets;
    struct dispatcher *dispatcher = call->dispatcher;
    struct notice notice = {0};
    if (dispatcher->announcer && dispatcher->announcer != call->client) {
        call_end(call, "another program has a notice up");
    } else if (!read_notice(&call->request.options, &notice, &call->error)) {
        call_fail(call);
    } else {
        dispatcher->announcer = call->client;
        context_set_notice(&dispatcher->signs->context, &notice);
        call_end(call, NULL);
    }
}
