#include "command/table.h"

#include <string.h>

#include "config/transition.h"
#include "util/text.h"

#define MANY SIZE_MAX

static const struct command commands[] = {
#define COMMAND(id, name, takes, permits, fewest, most, arguments, help, ...) \
    {name, COMMAND_##id, takes, permits, fewest, most, arguments, help},
#include "command/table.def"
#undef COMMAND
};

/* The options that are no ini keys, each with the flag of the commands that take it. */
static const struct {
    const char *key;
    unsigned needs;
    enum option_kind kind;
} own_options[] = {
    {"display", TAKES_DISPLAY, OPTION_VALUE}, {"at", TAKES_AT, OPTION_VALUE},
    {"after", TAKES_AFTER, OPTION_VALUE},     {"transition", TAKES_CHANGE, OPTION_VALUE},
    {"folder", TAKES_CHANGE, OPTION_VALUE},   {"wait", TAKES_CHANGE, OPTION_FLAG},
    {"verify", TAKES_CHANGE, OPTION_FLAG},    {"now", TAKES_CHANGE, OPTION_FLAG},
    {"fd", TAKES_FILE, OPTION_FLAG},          {"lease", TAKES_LEASE, OPTION_FLAG},
    {"alert", TAKES_ALERT, OPTION_FLAG},      {"live", TAKES_FILE, OPTION_FLAG},
    {"link", TAKES_LINK, OPTION_VALUE},       {"preview", TAKES_PREVIEW, OPTION_VALUE},
};

#define POWER "`power on` and `power off` switch the screen"
#define BRIGHTNESS "`brightness 30%` dims the screen"
#define MESSAGE "`text WORDS` and `show PATH` put up a message"
#define SERVICE "the service is started and stopped with systemctl"

/* Other words that people try. One with a `name` is taken for that command. */
static const struct {
    const char *typed, *name, *advice;
} guesses[] = {
    {"previous", "prev", NULL},
    {"back", "prev", NULL},
    {"skip", "next", NULL},
    {"unpause", "resume", NULL},
    {"continue", "resume", NULL},
    {"on", NULL, POWER},
    {"off", NULL, POWER},
    {"blank", NULL, POWER},
    {"wake", NULL, POWER},
    {"dim", NULL, BRIGHTNESS},
    {"backlight", NULL, BRIGHTNESS},
    {"stop", NULL,
     "`pause` stops the show, `clear` ends a message and `power off` darkens the screen"},
    {"hide", NULL, "`clear` ends a message"},
    {"alert", NULL, "`text WORDS --alert` and `show PATH --alert` put up an alert"},
    {"message", NULL, MESSAGE},
    {"say", NULL, MESSAGE},
    {"playlist", NULL, "`play PLAYLIST` switches to one, and `list` has its slides"},
    {"start", NULL, SERVICE},
    {"restart", NULL, SERVICE},
    {"quit", NULL, SERVICE},
};

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}

/* Says that there is no such command, with the advice, the nearest name or all the names. */
static void refuse_unknown(const char *name, const char *advice, struct error *error)
{
    error_set(error, "unknown command \"%.64s\"", name);
    if (advice) {
        error_set(error, "%s; %s", error->text, advice);
        return;
    }
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        nearest_offer(&nearest, commands[i].name);
    nearest_suggest(&nearest, error);
    for (size_t i = 0; !nearest.best && i < COUNT_OF(commands); i++)
        error_set(error, "%s%s %s", error->text, i ? "," : "; the commands are", commands[i].name);
}

const struct command *command_find(const char *name, struct error *error)
{
    const char *meant = name, *advice = NULL;
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        if (name_equal(guesses[i].typed, name)) {
            meant = guesses[i].name ? guesses[i].name : name;
            advice = guesses[i].advice;
        }
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (name_equal(commands[i].name, meant))
            return &commands[i];
    refuse_unknown(name, advice, error);
    return NULL;
}

enum option_kind command_option(const char *key, const void *command)
{
    unsigned takes = ((const struct command *)command)->takes;
    for (size_t i = 0; i < COUNT_OF(own_options); i++)
        if (strcmp(own_options[i].key, key) == 0)
            return takes & own_options[i].needs ? own_options[i].kind : OPTION_UNKNOWN;
    enum option_kind kind = takes & TAKES_CHANGE ? transition_option(key) : OPTION_UNKNOWN;
    return kind == OPTION_UNKNOWN && takes & TAKES_LOOK ? look_option(key) : kind;
}
