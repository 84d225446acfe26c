/* The handlers of `list` and `screenshot`, whose replies are streamed. */
#include "command/call.h"
#include "command/handlers.h"
#include "streamed_reply.h"
#include "util/timer.h"
#include "util/value.h"

/* Claims a turn to stream. Without one the call is destroyed, and the server repeats it later. */
static bool take_turn(struct call *call)
{
    if (call->client && client_take_turn(call->client))
        return true;
    call_destroy(call);
    return false;
}

/* `list`. */
void run_list(struct call *call, struct targets targets)
{
    struct stream stream;
    if (!take_turn(call))
        return;
    if (!streamed_reply_list(&stream, targets.at[0]->player, clock_wall())) {
        call_end(call, "out of memory");
        return;
    }
    client_stream(call->client, stream);
    call_destroy(call);
}

/* The screenshot of a call in CALL_ENCODING is ready, or has failed. */
static void on_screenshot(void *data, const char *base64, size_t length, const char *error)
{
    struct call *call = data;
    struct stream stream;
    bool jpeg = options_get(&call->request.options, "preview");
    if (!base64 || !streamed_reply_picture(&stream, call->screenshot, base64, length, jpeg,
                                           call->shows_notice)) {
        call_end(call, base64 ? "out of memory" : error);
        return;
    }
    call->screenshot = NULL;
    client_stream(call->client, stream);
    call_destroy(call);
}

/* The screens may be others by now, so the command starts anew. */
static int on_retry(sd_event_source *timer, uint64_t time, void *data)
{
    (void)timer, (void)time;
    struct call *call = data;
    struct targets targets = call_targets(call, &call->error);
    if (targets.count)
        run_screenshot(call, targets);
    else
        call_fail(call);
    return 0;
}

/* Has the command run again in a later turn of the loop. False without memory. */
static bool retry_later(struct call *call, sd_event *loop)
{
    if (!call->retry)
        call->retry = timer_add(loop, SD_EVENT_PRIORITY_NORMAL, on_retry, call);
    if (call->retry)
        timer_set(call->retry, MSEC);
    return call->retry;
}

/* `screenshot`. */
void run_screenshot(struct call *call, struct targets targets)
{
    const struct sign *sign = targets.at[0];
    const char *side = options_get(&call->request.options, "preview");
    int preview = 0;
    if (side && !value_int(side, 16, 4096, &preview, &call->error)) {
        error_set(&call->error, "--preview: %s", call->error.text);
        call_fail(call);
        return;
    }
    const struct screen *screen = screen_group_first_drawn(sign->screens);
    if (!screen || sign->context->lent || !sign->powered) {
        call_end(call, "lumad has no picture on the screen; `status` says why");
        return;
    }
    if (call->state != CALL_ENCODING && !take_turn(call))
        return;
    call->state = CALL_ENCODING;
    if (preview && !screen_prepare_preview(screen) && retry_later(call, sign->context->loop))
        return;
    call->shows_notice = player_may_show_notice(sign->player);
    call->screenshot =
        screen_screenshot(screen, sign->context->blender, preview, on_screenshot, call);
    if (!call->screenshot)
        call_end(call, "out of memory");
}
