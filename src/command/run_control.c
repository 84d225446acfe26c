/* The handlers of the commands that act on the daemon or on the connection. */
#include "command/dispatcher.h"
#include "command/handlers.h"
#include "control/reply.h"
#include "deferred.h"

/* `cues` gives this many of a cue's arguments, and this many bytes of each. */
#define LISTED_ARGUMENTS 32
#define LISTED_BYTES 255

/* Pauses or resumes the signs, and ends the call. */
static void set_paused(struct call *call, struct targets targets, bool paused)
{
    for (size_t i = 0; i < targets.count; i++) {
        struct sign *sign = targets.at[i];
        /* A press cannot turn an operator's pause into one that ends by itself. */
        sign->paused_by_press = paused && call->from_press && !call->cue &&
                                (!player_paused(sign->player) || sign->paused_by_press);
        player_pause(sign->player, paused, clock_now());
        sign->commanded.pause = true;
    }
    state_file_mark_dirty(call->dispatcher->signs->context.state_file, STATE_COMMAND);
    json_object_set_new(call->reply, "paused", json_boolean(paused));
    call_end(call, NULL);
}

/* `pause`. */
void run_pause(struct call *call, struct targets targets)
{
    set_paused(call, targets, true);
}

/* `resume`. */
void run_resume(struct call *call, struct targets targets)
{
    set_paused(call, targets, false);
}

/* `toggle-pause`. The first sign decides, so that all end up alike. */
void run_toggle_pause(struct call *call, struct targets targets)
{
    set_paused(call, targets, !player_paused(targets.at[0]->player));
}

/* `power`. It sets the mode, and the next update pass switches the screens. */
void run_power(struct call *call, struct targets targets)
{
    enum power_mode mode = call->operands.number;
    bool alert = false;
    for (size_t i = 0; i < targets.count; i++) {
        struct sign *sign = targets.at[i];
        sign->power_mode = mode;
        if (mode != POWER_AUTO)
            tv_control_repeat(&sign->tv, mode == POWER_ON);
        sign->commanded.power = true;
        alert |= sign_coming_alert(sign) != NULL;
    }
    state_file_mark_dirty(call->dispatcher->signs->context.state_file, STATE_COMMAND);
    if (alert && mode == POWER_OFF)
        call_warn(call, "an alert is up, so the screen stays on until it ends");
    call_end(call, NULL);
}

/* `brightness`. The next update pass dims the screens. */
void run_brightness(struct call *call, struct targets targets)
{
    int percent = call->operands.number;
    bool alert = false;
    for (size_t i = 0; i < targets.count; i++) {
        struct sign *sign = targets.at[i];
        dimmer_command(&sign->dimmer, percent);
        sign->commanded.brightness = true;
        alert |= sign_coming_alert(sign) != NULL;
    }
    state_file_mark_dirty(call->dispatcher->signs->context.state_file, STATE_COMMAND);
    context_wake(&call->dispatcher->signs->context);
    if (alert && percent > 0 && percent < 100)
        call_warn(call, "an alert is up, so the screen stays bright until it ends");
    call_end(call, NULL);
}

/* `release`. With --lease, the screens come back when the client hangs up. */
void run_release(struct call *call, struct targets targets)
{
    struct dispatcher *dispatcher = call->dispatcher;
    if (dispatcher->borrower && dispatcher->borrower != call->client) {
        call_end(call, "the display is lent to another program already");
        return;
    }
    for (size_t i = 0; i < targets.count; i++) {
        if (sign_coming_alert(targets.at[i])) {
            call_end(call, ALERT_REFUSAL);
            return;
        }
    }
    dispatcher->borrower = call->request.lease ? call->client : NULL;
    sign_set_lend(dispatcher->signs, true);
    call_end(call, NULL);
}

/* `acquire`. */
void run_acquire(struct call *call, struct targets targets)
{
    (void)targets;
    call->dispatcher->borrower = NULL;
    sign_set_lend(call->dispatcher->signs, false);
    call_end(call, NULL);
}

/* `reload`. dispatcher_reloaded() ends the call. */
void run_reload(struct call *call, struct targets targets)
{
    (void)targets;
    call->state = CALL_RELOADING;
    call->dispatcher->reload(call->dispatcher->data);
}

/* `subscribe`. */
void run_subscribe(struct call *call, struct targets targets)
{
    (void)targets;
    if (call->client)
        client_subscribe(call->client);
    call_end(call, NULL);
}

/* `restrict`. */
void run_restrict(struct call *call, struct targets targets)
{
    (void)targets;
    if (call->client)
        client_restrict(call->client);
    call_end(call, NULL);
}

/* Adds one cue to the array of the reply to `cues`. */
static void describe_cue(void *list, const struct cue_view *cue)
{
    const struct request *request = &cue->call->request;
    json_t *arguments = json_array();
    for (size_t i = 0; i < MIN_OF(request->options.argument_count, LISTED_ARGUMENTS); i++) {
        char start[LISTED_BYTES + 1];
        snprintf(start, sizeof(start), "%s", request->options.arguments[i]);
        json_array_append_new(arguments, json_text(start));
    }
    json_array_append_new(list, json_pack("{sisssosssI}", "id", cue->call->cue, "command",
                                          request->command->name, "arguments", arguments, "clock",
                                          cue->on_wall ? "wall" : "show", "remaining_ms",
                                          (json_int_t)(cue->remaining / MSEC)));
}

/* `cues`. */
void run_cues(struct call *call, struct targets targets)
{
    (void)targets;
    json_t *list = json_array();
    deferred_follow_wall_clock(call->dispatcher, moment_now());
    deferred_for_each(call->dispatcher, describe_cue, list);
    json_object_set_new(call->reply, "cues", list);
    /* A cue's time may have moved just now. */
    context_wake(&call->dispatcher->signs->context);
    call_end(call, NULL);
}

/* `cancel`. */
void run_cancel(struct call *call, struct targets targets)
{
    (void)targets;
    int id = call->operands.number;
    bool ok =
        deferred_cancel(call->dispatcher, id) || error_set(&call->error, "there is no cue %d", id);
    call_end(call, ok ? NULL : call->error.text);
}
