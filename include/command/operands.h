/*
 * Checks a request's argument and options against a config, and converts them. Requests from the
 * socket, cues, input bindings and the state file all come through here.
 */
#pragma once

#include "command/request.h"
#include "config/config.h"
#include "show/change.h"

/* What a request asks for. */
struct operands {
    struct change *change; /* for a command with TAKES_CHANGE, else NULL */
    int number;            /* a cue's id, a brightness, or an enum power_mode */
    struct point point;    /* of `tap` */
};

/* Checks a command's argument, and stores it in the operands or in their change. */
typedef bool argument_reader(struct operands *operands, const char *argument,
                             const struct config *config, struct error *error);

/* The readers that table.def names. */
argument_reader read_slide, read_scene_or_path, read_text, read_playlist, read_cue_id, read_point,
    read_brightness, read_power_mode, read_web_ini;

/*
 * Reads a request's operands, and adds any warnings to `report`. Relative paths start at `folder`.
 * It touches no file. The caller owns the change, which is NULL after a failure.
 */
bool operands_read(struct operands *operands, const struct request *request,
                   const struct config *config, const char *folder, struct report *report,
                   struct error *error);

/* As operands_read(), but gives only the change, or NULL, and drops the warnings. */
struct change *operands_change(const struct request *request, const struct config *config,
                               const char *folder, struct error *error);

/* Finds the display that --display names, or the first without that option, as an index. */
bool operands_display(const struct request *request, const struct config *config, size_t *index,
                      struct error *error);

/* Reads the duration of --after, or the wall time after `wall` that --at names. It has one of them.
 */
bool operands_time(const struct request *request, usec_t wall, usec_t *time, struct error *error);
