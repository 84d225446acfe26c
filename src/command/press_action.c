#include "press_action.h"

#include "command/binding.h"
#include "control/reply.h"
#include "input/trigger.h"
#include "util/text.h"

/* Whether the binding has a command to run. Finish the request either way. */
static bool read_action(const struct input_binding *binding, struct request *request)
{
    struct error error;
    *request = (struct request){0};
    return binding && binding->word_count && binding_request(binding, request, &error) &&
           request->command->permits & PERMIT_BINDING;
}

/* A change that waits for its slide counts as a transition, or hammering would fill the queue. */
static bool is_busy(const struct sign *sign, const struct request *request)
{
    bool would_queue = player_queue_length(sign->player) && request->command->takes & TAKES_CHANGE;
    return !request->now && (player_moving(sign->player) || would_queue);
}

static bool is_blocked(const struct presses *presses, const struct input_binding *binding,
                       bool by_transitions)
{
    const struct sign_set *signs = presses->dispatcher->signs;
    struct request request;
    bool blocked = false, acts = read_action(binding, &request);
    for (size_t i = 0; acts && !request.alert && i < signs->count; i++) {
        const struct sign *sign = signs->at[i];
        const char *name = options_get(&request.options, "display");
        if (!name || name_equal(sign_name(sign), name))
            blocked |= sign_coming_alert(sign) || (by_transitions && is_busy(sign, &request));
    }
    request_finish(&request);
    return blocked;
}

bool press_is_dropped(const struct presses *presses, const struct input_binding *binding)
{
    return is_blocked(presses, binding, true);
}

bool press_meets_alert(const struct presses *presses, const struct input_binding *binding)
{
    return is_blocked(presses, binding, false);
}

json_t *press_describe(int trigger, const struct input_binding *binding, bool dropped)
{
    return json_pack("{sssosb}", "input", trigger_name(trigger), "command",
                     json_text(binding ? binding->command : NULL), "dropped", dropped);
}

void press_announce(const struct presses *presses, json_t *members, usec_t time)
{
    json_t *event = event_create("input", time);
    json_object_update_new(event, members);
    context_emit(&presses->dispatcher->signs->context, event);
}

void press_run(const struct presses *presses, const struct input_binding *binding, bool from_press)
{
    struct request request;
    if (read_action(binding, &request))
        dispatcher_run(presses->dispatcher, (const char *const *)request.words, request.word_count,
                       from_press);
    request_finish(&request);
}

void press_note_activity(struct presses *presses, usec_t now)
{
    const struct sign_context *context = &presses->dispatcher->signs->context;
    presses->pressed_at = now;
    if (presses->awaits_idle || !input_binding(presses_config(presses), TRIGGER_IDLE))
        return;
    presses->awaits_idle = true;
    state_file_mark_dirty(context->state_file, STATE_COMMAND);
    context_wake(context);
}
