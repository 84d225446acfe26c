#include "command/dispatcher.h"

#include <string.h>

#include "command/handlers.h"
#include "deferred.h"
#include "restrict.h"
#include "run_change.h"
#include "verify.h"

/* Finds the folder in which the caller's relative paths start, for a command that may have some. */
static void take_folder(struct call *call)
{
    const char *folder =
        call->restricted ? RESTRICTED_FOLDER : options_get(&call->request.options, "folder");
    if (call->request.command->takes & TAKES_CHANGE)
        call->folder = folder ? strdup(folder) : call->client ? client_folder(call->client) : NULL;
}

/* With --fd, takes the descriptor that the client has sent. */
static bool take_descriptor(struct call *call)
{
    if (!call->request.has_fd)
        return true;
    int fd = call->client ? client_take_fd(call->client) : -1;
    if (fd < 0)
        return error_set(&call->error, "--fd: no descriptor came with the request");
    call->attachment = attachment_from_fd(fd);
    if (call->attachment)
        call->attachment->live = call->request.live;
    return call->attachment || error_set(&call->error, "out of memory");
}

/* A live stream can be read only once, and only now. */
static bool check_live(struct call *call)
{
    if (!call->request.live)
        return true;
    if (!call->request.has_fd)
        return error_set(&call->error, "--live: a live stream comes in a pipe, with --fd");
    if (request_is_deferred(&call->request))
        return error_set(&call->error, "a live stream cannot wait for --after or --at");
    return call_targets(call, &call->error).count < 2 ||
           error_set(&call->error,
                     "a live stream can go to only one display; name it with --display");
}

/*
 * Reads the call's operands under the config in force, and checks them against what its caller may
 * do. Warnings go into the reply. A cue comes here twice: when it is given, and when it is due.
 */
static bool read_operands(struct call *call)
{
    const struct sign_context *context = &call->dispatcher->signs->context;
    struct report report = {0};
    bool ok = operands_read(&call->operands, &call->request, context_config(context), call->folder,
                            &report, &call->error);
    json_object_del(call->reply, "warnings");
    for (size_t i = 0; i < report.count; i++)
        call_warn(call, report.diagnostics[i].text);
    report_finish(&report);

    struct change *change = call->operands.change;
    if (!change)
        return ok;
    if (call->restricted &&
        !restrict_permits_change(&call->request, change, context->generation, &call->error))
        return false;
    if (change->path && strcmp(change->path, "-") == 0 && !call->attachment)
        return error_set(&call->error, "`-` needs a descriptor to go with it, as lumactl sends");
    /* lumactl sends any file of that name, but a scene's name wins. */
    if (change->path)
        change->attachment = attachment_ref(call->attachment);
    return true;
}

/* Runs the call's handler now, whatever its --after or --at says. The call may be gone afterwards.
 */
static void run_now(struct call *call)
{
    const struct command *command = call->request.command;
    call->state = CALL_CHECKING;
    struct targets targets = call_targets(call, &call->error);
    if (!targets.count || !read_operands(call)) {
        call_fail(call);
        return;
    }
    /* A command that no key may be bound to only asks, and needs no update pass. */
    if (command->permits & PERMIT_BINDING)
        context_wake(&call->dispatcher->signs->context);
    command_handler(command)->run(call, targets);
}

/* Checks a call that has --after or --at, and keeps it as a cue. */
static void run_later(struct call *call)
{
    struct cue_slot slot;
    if (!deferred_find_slot(call, &slot) || !read_operands(call)) {
        call_fail(call);
        return;
    }
    /* The change serves only for checking: the config may be another when the cue is due. */
    struct change *change = call->operands.change;
    call->operands.change = NULL;
    if (!deferred_add(call, slot, change))
        call_fail(call);
    else if (!call->request.wait && !(change && verify_start(call, change)))
        call_answer(call, NULL);
    change_unref(change);
}

/* Starts a call whose request has been parsed. */
static void start(struct call *call)
{
    const struct config *config = sign_set_config(call->dispatcher->signs);
    if ((call->restricted && !restrict_permits_request(&call->request, config, &call->error)) ||
        !take_descriptor(call) || !check_live(call)) {
        call_fail(call);
        return;
    }
    take_folder(call);
    if (request_is_deferred(&call->request))
        run_later(call);
    else
        run_now(call);
}

/* A client has sent a line. */
static void on_request(void *data, struct client *client, const char *line, size_t length)
{
    struct call *call = call_create(data, client);
    if (!call)
        return;
    if (request_from_line(&call->request, line, length, &call->error))
        start(call);
    else
        call_fail(call);
}

/* A client has hung up. Its call goes on, unless all that it makes is a reply. */
static void on_gone(void *data, struct client *client)
{
    struct dispatcher *dispatcher = data;
    if (dispatcher->borrower == client) {
        dispatcher->borrower = NULL;
        sign_set_lend(dispatcher->signs, false);
    }
    if (dispatcher->announcer == client) {
        dispatcher->announcer = NULL;
        context_set_notice(&dispatcher->signs->context, &(struct notice){0});
    }
    struct call *call = dispatcher->calls;
    while (call && call->client != client)
        call = call->next;
    if (!call)
        return;
    call->client = NULL;
    if (call->state == CALL_ENCODING)
        call_destroy(call);
}

const struct server_listener dispatcher_listener = {on_request, on_gone};

void dispatcher_run(struct dispatcher *dispatcher, const char *const *words, size_t count,
                    bool from_press)
{
    struct call *call = call_create(dispatcher, NULL);
    if (!call)
        return;
    call->from_press = from_press;
    if (request_from_words(&call->request, words, count, &call->error))
        start(call);
    else
        call_fail(call);
}

usec_t dispatcher_update(struct dispatcher *dispatcher, struct moment at)
{
    usec_t deadline = FOREVER;
    for (struct call *call = dispatcher->calls, *next; call; call = next) {
        next = call->next;
        deadline = sooner(deadline, change_call_update(call, at.now));
    }
    deadline = sooner(deadline, deferred_run_due(dispatcher, at, run_now));
    for (struct call *call = dispatcher->calls, *next; call; call = next) {
        next = call->next;
        verify_update(call);
    }
    return deadline;
}

void dispatcher_change_done(struct dispatcher *dispatcher, const struct change *change,
                            const char *error)
{
    struct call *call = dispatcher->calls;
    while (call && !(call->state == CALL_PLAYING && call->operands.change == change))
        call = call->next;
    if (call)
        change_call_sign_done(call, error);
}

void dispatcher_remove_sign(struct sign *sign)
{
    deferred_cancel_all(&sign->cues);
}

void dispatcher_reloaded(struct dispatcher *dispatcher, const char *error)
{
    for (struct call *call = dispatcher->calls, *next; call; call = next) {
        next = call->next;
        if (call->state == CALL_RELOADING)
            call_end(call, error);
    }
}

void dispatcher_finish(struct dispatcher *dispatcher)
{
    deferred_cancel_all(&dispatcher->wall_cues);
    deferred_cancel_all(&dispatcher->shared_cues);
    for (struct call *call = dispatcher->calls, *next; call; call = next) {
        next = call->next;
        call_destroy(call);
    }
}
