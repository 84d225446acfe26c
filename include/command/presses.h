/* Keys and touch: takes the input devices while the show is in front, and runs their bindings. */
#pragma once

#include "command/dispatcher.h"
#include "input/terminal.h"

/* A tap on a button of the slide that is coming in. */
struct deferred_tap {
    uint64_t step_id;            /* 0 for none */
    const struct button *button; /* of the config that was loaded at this time: */
    usec_t config_loaded_at;
    struct point at;
};

/* What is remembered of fingers. Places are fractions of the screen that the viewer sees. */
struct touch {
    bool rests;          /* a finger is down, and has not moved away */
    bool lights_button;  /* it has lit the button that it rests on */
    bool was_long_press; /* so lifting it does nothing more */
    struct point down;
    usec_t down_at;
    struct point last_tap;
    usec_t double_tap_until;
    uint64_t tapped_step_id; /* the slide that was up at the last tap */
    const void *tapped;      /* the binding that took it; only to compare */
    struct deferred_tap deferred;
};

/* Its owner sets `dispatcher`, and zeroes the rest. */
struct presses {
    struct dispatcher *dispatcher;
    struct seat *seat; /* NULL while the devices are not ours */
    bool grabbed;      /* no other program gets the seat's events */
    struct terminal terminal;
    bool watches_terminal;
    bool knows_own_terminal;
    int own_terminal; /* the virtual terminal that the show is on */
    bool had_screen;  /* a picture has been up */
    usec_t pressed_at;
    bool awaits_idle; /* `on-idle` has not run since the last press */
    struct touch touch;
};

/*
 * Takes or releases the devices, and does what is due: a long press, a tap that has waited for its
 * page, and what follows `idle`. Returns when to look again, or FOREVER.
 */
usec_t presses_update(struct presses *presses, usec_t now);

/* Releases the devices as the screens change hands. They are free when this returns. */
void presses_release(struct presses *presses);

/* Releases the devices, and stops watching the terminal. */
void presses_finish(struct presses *presses);
