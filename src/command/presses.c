#include "command/presses.h"

#include "input/trigger.h"
#include "press_action.h"
#include "touch.h"
#include "util/log.h"

/* The seat has reported a key or a finger. */
static void on_press(void *data, const struct press *press)
{
    struct presses *presses = data;
    usec_t now = clock_now();
    press_note_activity(presses, now);
    if (!press->code) {
        touch_follow(presses, press, now);
        return;
    }
    const struct input_binding *binding = input_binding(presses_config(presses), press->code);
    /* The unbound keys of a shared keyboard are not announced: they may be a password. */
    if (presses->grabbed ? terminal_handle_key(press) : !binding)
        return;
    bool dropped = press_is_dropped(presses, binding);
    press_announce(presses, press_describe(press->code, binding, dropped), now);
    if (!dropped)
        press_run(presses, binding, true);
}

/* Runs `on-idle` once `idle` has passed. Returns when that will be. */
static usec_t run_on_idle(struct presses *presses, usec_t now)
{
    const struct input_config *input = presses_config(presses);
    if (!presses->awaits_idle || input->idle == FOREVER)
        return FOREVER;
    if (now < presses->pressed_at + input->idle)
        return presses->pressed_at + input->idle;
    const struct input_binding *binding = input_binding(input, TRIGGER_IDLE);
    /* It waits for the end of an alert, which its `clear` must not bring about. */
    if (press_meets_alert(presses, binding))
        return FOREVER;
    presses->awaits_idle = false;
    state_file_mark_dirty(presses->dispatcher->signs->context.state_file, STATE_COMMAND);
    if (binding)
        press_announce(presses, press_describe(TRIGGER_IDLE, binding, false), now);
    press_run(presses, binding, false);
    return FOREVER;
}

/* Resumes the signs that a press has paused, once `idle` has passed. Returns when that will be. */
static usec_t end_idle_pauses(const struct presses *presses, usec_t now)
{
    const struct sign_set *signs = presses->dispatcher->signs;
    usec_t idle = sign_set_config(signs)->input.idle, deadline = FOREVER;
    for (size_t i = 0; i < signs->count && idle != FOREVER; i++) {
        struct sign *sign = signs->at[i];
        if (sign->paused_by_press && now < presses->pressed_at + idle) {
            deadline = presses->pressed_at + idle;
        } else if (sign->paused_by_press) {
            sign->paused_by_press = false;
            player_pause(sign->player, false, now);
            context_wake(&signs->context);
        }
    }
    return deadline;
}

/*
 * Whether the show's virtual terminal is in front. That is the one which was in front when the
 * first picture came up: until then the screen may be a desktop's, whose user needs the keyboard. A
 * sign that is switched off takes the devices too, so that a key can wake it.
 */
static bool is_in_front(struct presses *presses)
{
    const struct sign_set *signs = presses->dispatcher->signs;
    const struct sign_context *context = &signs->context;
    if (!presses->watches_terminal)
        terminal_init(&presses->terminal, context->loop, context->listener->wake, context->data);
    presses->watches_terminal = true;
    bool shown = false, off = false;
    for (size_t i = 0; i < signs->count; i++) {
        off |= !signs->at[i]->powered;
        shown |= screen_group_has_shown(signs->at[i]->screens);
    }
    if ((!presses->knows_own_terminal && (shown || off)) || (shown && !presses->had_screen)) {
        presses->knows_own_terminal = true;
        presses->own_terminal = presses->terminal.front;
    }
    presses->had_screen |= shown;
    return presses->knows_own_terminal && presses->own_terminal == presses->terminal.front;
}

usec_t presses_update(struct presses *presses, usec_t now)
{
    const struct sign_context *context = &presses->dispatcher->signs->context;
    const struct input_config *input = &context_config(context)->input;
    bool wanted = input->seat && !context->lent && is_in_front(presses);
    bool grab = input->grab && presses->had_screen;
    if (presses->seat && !(wanted && seat_matches(presses->seat, input->seat, grab))) {
        seat_destroy(presses->seat);
        presses->seat = NULL;
    }
    if (wanted && !presses->seat) {
        presses->grabbed = grab;
        presses->seat = seat_create(context->loop, input->seat, grab, on_press, presses);
        if (!presses->seat)
            log_warning("cannot take the input devices: out of memory or descriptors");
    }
    usec_t next = touch_update(presses, now);
    next = sooner(next, end_idle_pauses(presses, now));
    return sooner(next, run_on_idle(presses, now));
}

void presses_release(struct presses *presses)
{
    seat_destroy(presses->seat);
    presses->seat = NULL;
    presses->knows_own_terminal = false;
}

void presses_finish(struct presses *presses)
{
    presses_release(presses);
    terminal_finish(&presses->terminal);
}
