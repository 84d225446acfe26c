/* Keys and touch at work: when the devices are ours, and what a press does. Starts zeroed. */
#pragma once

#include "input/terminal.h"

struct daemon;
struct sign;

struct presses {
    struct seat *seat; /* NULL while the devices are not ours */
    bool grabbed;
    struct terminal terminal;
    bool watching;
    bool at_home; /* `home` is the terminal that the show is on */
    int home;
    bool had_screen;
    bool pressing; /* the command being carried out comes from a press */
    usec_t pressed_at;
};

/* Takes or lets go of the devices, and ends idle pauses. Returns when to look again, or FOREVER. */
usec_t presses_update(struct daemon *daemon, usec_t now);

/* Goes with letting go of the screens. The devices are free when this returns. */
void presses_let_go(struct presses *presses);
void presses_finish(struct presses *presses);

/* Call it before the sign's player is paused or resumed by a command. */
void presses_note_pause(struct sign *sign, bool paused);
