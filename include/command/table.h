/* What a client needs to know of each command in table.def: its name, options and help. */
#pragma once

#include "config/options.h"

/* For code that treats a command specially. */
enum command_id {
#define COMMAND(id, ...) COMMAND_##id,
#include "command/table.def"
#undef COMMAND
};

/* Which options a command takes. */
enum {
    TAKES_DISPLAY = 1 << 0,
    TAKES_AT = 1 << 1,     /* so it can be a cue */
    TAKES_CHANGE = 1 << 2, /* it changes the scene: the transition keys, --wait and --now */
    TAKES_LOOK = 1 << 3,
    TAKES_FILE = 1 << 4,
    TAKES_LEASE = 1 << 5,
    TAKES_ALERT = 1 << 6,
    TAKES_AFTER = 1 << 7,
    TAKES_LINK = 1 << 8,
    TAKES_PREVIEW = 1 << 9,

    /* The usual combinations. Test for the single ones above. */
    AS_CUE = TAKES_DISPLAY | TAKES_AT,
    AS_CHANGE = AS_CUE | TAKES_AFTER | TAKES_CHANGE,
    AS_CHANGE_WITH_LOOK = AS_CHANGE | TAKES_LOOK,
};

/* Who may give a command, besides an ordinary connection. */
enum {
    PERMIT_RESTRICTED = 1 << 0, /* a connection after `restrict` */
    PERMIT_BINDING = 1 << 1,    /* a key or a touch: it acts on the daemon, and needs no reply */
    PERMIT_ALL = PERMIT_RESTRICTED | PERMIT_BINDING,
};

struct command {
    const char *name;
    enum command_id id; /* its index in the table */
    unsigned takes, permits;
    size_t fewest, most; /* arguments */
    const char *arguments, *help;
};

/* The command at that index of the table, or NULL past the last. */
const struct command *command_at(size_t index);

/* Finds a command by its name or by a common other name. NULL, with the error, if there is none. */
const struct command *command_find(const char *name, struct error *error);

/* What kind of option `key` is, for options_parse(). `command` is a struct command. */
enum option_kind command_option(const char *key, const void *command);
