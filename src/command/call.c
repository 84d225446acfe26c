#include "command/call.h"

#include <stdlib.h>

#include "alert.h"
#include "command/dispatcher.h"
#include "control/reply.h"
#include "util/log.h"

struct call *call_create(struct dispatcher *dispatcher, struct client *client)
{
    struct call *call = malloc(sizeof(*call));
    if (!call) {
        client_reply(client, reply_error("out of memory"));
        return NULL;
    }
    *call = (struct call){
        .dispatcher = dispatcher,
        .next = dispatcher->calls,
        .state = CALL_CHECKING,
        .client = client,
        .reply = reply_ok(),
        .restricted = client && client_is_restricted(client),
    };
    dispatcher->calls = call;
    return call;
}

void call_drop_trials(struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(call->trials); i++) {
        source_unref(call->trials[i].source);
        free(call->trials[i].name);
        call->trials[i] = (struct call_trial){0};
    }
}

void call_destroy(struct call *call)
{
    struct call **link = &call->dispatcher->calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    attachment_unref(call->attachment);
    screenshot_destroy(call->screenshot);
    sd_event_source_disable_unref(call->retry);
    call_drop_trials(call);
    change_unref(call->operands.change);
    request_finish(&call->request);
    json_decref(call->reply);
    free(call->folder);
    free(call);
}

void call_warn(struct call *call, const char *text)
{
    if (!json_object_get(call->reply, "warnings"))
        json_object_set_new(call->reply, "warnings", json_array());
    json_array_append_new(json_object_get(call->reply, "warnings"), json_text(text));
}

struct targets call_targets(const struct call *call, struct error *error)
{
    const struct sign_set *signs = call->dispatcher->signs;
    size_t index;
    if (!options_get(&call->request.options, "display"))
        return (struct targets){signs->at, signs->count};
    bool found = operands_display(&call->request, sign_set_config(signs), &index, error);
    return found && index < signs->count ? (struct targets){&signs->at[index], 1}
                                         : (struct targets){0};
}

/* Adds `seen` and a warning to the reply for each sign on which the message will not be seen. */
static void warn_if_unseen(struct call *call, struct change *message)
{
    struct error text;
    struct targets targets = call_targets(call, &text);
    for (size_t i = 0; i < targets.count; i++) {
        const char *cause = alert_why_unseen(targets.at[i], message);
        const char *name = sign_name(targets.at[i]);
        if (!cause)
            continue;
        error_set(&text, "%s%sthe message cannot be seen: %s", name, *name ? ": " : "", cause);
        call_warn(call, text.text);
        json_object_set_new(call->reply, "seen", json_false());
    }
}

void call_answer(struct call *call, const char *error)
{
    struct change *change = call->operands.change;
    if (!error && call->client && change && change_has_scene(change))
        warn_if_unseen(call, change);
    if (error && !call->client && call->request.command)
        log_warning("%s: %s", call->request.command->name, error);
    client_reply(call->client, error ? reply_error(error) : json_incref(call->reply));
    call->client = NULL;
    call_drop_trials(call);
}

void call_end(struct call *call, const char *error)
{
    call_answer(call, error);
    call_destroy(call);
}

void call_fail(struct call *call)
{
    call_end(call, call->error.text);
}
