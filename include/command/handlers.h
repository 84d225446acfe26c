/* The daemon's half of each entry in table.def. */
#pragma once

#include "command/operands.h"

struct call;
struct targets;

/*
 * Carries out a call whose display and operands have been checked. It either ends the call, or
 * moves it to a state in which it waits.
 */
typedef void command_runner(struct call *call, struct targets targets);

struct handler {
    command_runner *run;
    argument_reader *read;   /* NULL if there is no argument, or `run` reads it */
    enum change_kind change; /* for a command with TAKES_CHANGE */
};

/* The handler in a command's entry. */
const struct handler *command_handler(const struct command *command);

/* run_change.c: every command that changes the scene. */
command_runner run_change;

/* run_control.c: those that act on the daemon or on the connection. */
command_runner run_pause, run_resume, run_toggle_pause, run_power, run_brightness, run_release,
    run_acquire, run_reload, run_subscribe, run_restrict, run_cues, run_cancel;

/* touch.c */
command_runner run_tap;

/* run_status.c: those that describe the signs. */
command_runner run_status, run_health, run_stats;

/* run_notice.c */
command_runner run_notice;

/* overlay.c */
command_runner run_overlay;
argument_reader read_overlay;

/* run_settings.c */
command_runner run_settings;

/* run_streamed.c: those whose replies are too long to send in one go. */
command_runner run_list, run_screenshot;
