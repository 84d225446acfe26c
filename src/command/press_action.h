/* What keys and fingers share: whether a press is dropped, its event, and running its command. */
#pragma once

#include "command/presses.h"

/*
 * Whether a press is dropped now, as it is during an alert or a transition. One that has nothing to
 * run never is. Accepts NULL.
 */
bool press_is_dropped(const struct presses *presses, const struct input_binding *binding);

/* The same, for an alert alone. */
bool press_meets_alert(const struct presses *presses, const struct input_binding *binding);

/* The members of an `input` event. `binding` is NULL where nothing is bound. */
json_t *press_describe(int trigger, const struct input_binding *binding, bool dropped);

/* Sends the `input` event with these members, which it steals. */
void press_announce(const struct presses *presses, json_t *members, usec_t time);

/*
 * Runs the command, if there is one that the table permits. A `reload` may free the binding. A
 * pause `from_press` ends by itself.
 */
void press_run(const struct presses *presses, const struct input_binding *binding, bool from_press);

/* Notes that someone is at the screen, so that `idle` counts from now. */
void press_note_activity(struct presses *presses, usec_t now);

/* The [input] and [button] sections in force. */
static inline const struct input_config *presses_config(const struct presses *presses)
{
    return &sign_set_config(presses->dispatcher->signs)->input;
}
