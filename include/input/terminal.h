/* The virtual terminals, as far as the keyboard is concerned. */
#pragma once

#include <systemd/sd-event.h>

#include "input/seat.h"

struct terminal {
    int front; /* its number; 0 on a kernel that has none */
    sd_event_source *watch;
    void (*switched)(void *data);
    void *data;
};

/* Follows which one is in front. That takes no permission. */
void terminal_init(struct terminal *terminal, sd_event *loop, void (*switched)(void *data),
                   void *data);
void terminal_finish(struct terminal *terminal);

/*
 * Stands in for the console, which a grabbed keyboard no longer reaches: Ctrl-C raises SIGINT and
 * Ctrl-Alt-Fn switches. Only for a program that a person started from a terminal, never for a
 * service. True if the press was used up.
 */
bool terminal_obey(const struct press *press);
