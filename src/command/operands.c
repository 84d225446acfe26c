#include "command/operands.h"

#include <stdlib.h>
#include <string.h>

#include "command/handlers.h"
#include "config/transition.h"
#include "config/web_ini.h"
#include "sign/sign.h"
#include "util/text.h"
#include "util/value.h"
#include "wall_time.h"

/* Stores a string that has just been allocated, and reports it if that failed. */
static bool store(char **to, char *text, struct error *error)
{
    *to = text;
    return text || error_set(error, "out of memory");
}

/* For `goto`: a slide's number or name. */
bool read_slide(struct operands *operands, const char *argument, const struct config *config,
                struct error *error)
{
    (void)config;
    int number;
    if (argument[strspn(argument, "+-0123456789")])
        return store(&operands->change->slide, strdup(argument), error);
    if (!value_int(argument, 1, INT_MAX, &number, error))
        return error_set(error, "goto: %s", error->text);
    operands->change->number = number;
    return true;
}

/* For `show` and `reveal`: a scene's name, else a path, or `-` for the descriptor that was sent. */
bool read_scene_or_path(struct operands *operands, const char *argument,
                        const struct config *config, struct error *error)
{
    struct change *change = operands->change;
    if (config_scene(config, argument))
        return store(&change->scene, strdup(argument), error);
    bool is_descriptor = strcmp(argument, "-") == 0;
    if (!store(&change->path, is_descriptor ? strdup("-") : path_absolute(change->folder, argument),
               error))
        return false;
    return strlen(change->path) < PATH_MAX || error_set(error, "the path is too long");
}

/* For `settings`: any text will do, where there is a file for it to stand for. */
bool read_web_ini(struct operands *operands, const char *argument, const struct config *config,
                  struct error *error)
{
    (void)operands;
    (void)argument;
    return config_web_ini(config) ||
           error_set(error, "lumad runs without an ini file, so it reads no " WEB_INI_NAME);
}

/* For `text`: the words. */
bool read_text(struct operands *operands, const char *argument, const struct config *config,
               struct error *error)
{
    (void)config;
    if (strlen(argument) >= TEXT_LIMIT)
        return error_set(error, "the text is longer than %d bytes", TEXT_LIMIT - 1);
    return store(&operands->change->text, strdup(argument), error);
}

/* For `play`: a playlist's name. */
bool read_playlist(struct operands *operands, const char *argument, const struct config *config,
                   struct error *error)
{
    if (config_playlist(config, argument))
        return store(&operands->change->playlist, strdup(argument), error);
    error_set(error, "there is no playlist \"%.200s\"; there is", argument);
    for (size_t i = 0; i < config->playlist_count; i++)
        error_set(error, "%s%s %s", error->text, i ? "," : "", config->playlists[i].name);
    return false;
}

/* For `cancel`: a cue's id. */
bool read_cue_id(struct operands *operands, const char *argument, const struct config *config,
                 struct error *error)
{
    (void)config;
    return value_int(argument, 1, INT_MAX, &operands->number, error);
}

/* For `tap`: two fractions of the screen, with a space between them. */
bool read_point(struct operands *operands, const char *argument, const struct config *config,
                struct error *error)
{
    (void)config;
    char x[64];
    size_t length = strcspn(argument, " ");
    snprintf(x, sizeof(x), "%.*s", (int)length, argument);
    return (value_number(x, 0, 1, &operands->point.x, error) &&
            value_number(argument + length, 0, 1, &operands->point.y, error)) ||
           error_set(error,
                     "tap: '%.200s' is not X and Y as fractions of the screen, such as 0.5 0.25 or "
                     "50%% 25%%",
                     argument);
}

/* For `power`: on, off or auto. */
bool read_power_mode(struct operands *operands, const char *argument, const struct config *config,
                     struct error *error)
{
    (void)config;
    return value_keyword(argument, power_words, &operands->number, error) ||
           error_set(error, "power: %s", error->text);
}

/* For `brightness`: a percentage, or auto, which is 0. */
bool read_brightness(struct operands *operands, const char *argument, const struct config *config,
                     struct error *error)
{
    (void)config;
    operands->number = 0;
    return value_is(argument, "auto") || value_brightness(argument, &operands->number, error) ||
           error_set(error, "brightness: %s", error->text);
}

/* Passes the request's argument, if it has one, to its command's reader. */
static bool read_argument(struct operands *operands, const struct request *request,
                          const struct config *config, struct error *error)
{
    argument_reader *read = command_handler(request->command)->read;
    if (!read || !request->options.argument_count)
        return true;
    if (request->command->most == 1)
        return read(operands, request->options.arguments[0], config, error);
    char *joined;
    bool ok =
        store(&joined, request_argument(request), error) && read(operands, joined, config, error);
    free(joined);
    return ok;
}

/* Copies the transition keys, the look keys and --transition into the change. */
static bool read_options(struct change *change, const struct options *options, struct error *error)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        const char *key = options->settings[i].key, *value = options->settings[i].value;
        if (transition_option(key) != OPTION_UNKNOWN) {
            if (!change_add_key(change, key, value))
                return error_set(error, "out of memory");
        } else if (look_option(key) != OPTION_UNKNOWN) {
            if (!look_set(&change->look, key, value, error))
                return false;
        }
    }
    const char *transition = options_get(options, "transition");
    return !transition || store(&change->transition, strdup(transition), error);
}

/* Refuses empty text without --background: a script's unset variable must not blank the screen. */
static bool check_text(const struct change *change, const struct options *options,
                       struct error *error)
{
    return !change->text || *text_skip_spaces(change->text) || options_get(options, "background") ||
           error_set(error, "the text is empty; give --background for a plain screen");
}

/* Where --transition is a list or `random`, replaces it with one of them, chosen by chance. */
static bool pick_transition(struct change *change, const struct config *config, struct error *error)
{
    struct look look = {0};
    bool ok = config_set_transitions(config, &look, change->transition, change->folder, error) ||
              error_set(error, "--transition: %s", error->text);
    if (ok && look.transitions.count) {
        free(change->transition);
        size_t pick = hash_mix(change->serial, 0) % look.transitions.count;
        ok = store(&change->transition, strdup(look.transitions.at[pick]), error);
    }
    look_finish(&look);
    return ok;
}

/* Checks the transition with the change's keys on top, and reports keys that have no effect. */
static bool check_transition(struct change *change, const struct config *config,
                             struct report *report, struct error *error)
{
    if (change->transition && !pick_transition(change, config, error))
        return false;
    /* Which keys have no effect is known only where the transition is named. */
    struct report unnamed = {0};
    struct report *diagnostics = change->transition ? report : &unnamed;
    struct transition transition;
    bool ok = config_transition(
                  config, change->transition ? change->transition : DEFAULT_TRANSITION,
                  change->keys, change->key_count, change->folder, &transition, diagnostics) ||
              error_set(error, "%s", report_first_error(diagnostics));
    report_finish(&unnamed);
    return ok;
}

/* Copies the request's words into the change, for the state file. */
static bool copy_words(struct change *change, const struct request *request, struct error *error)
{
    change->words = calloc(request->word_count + 1, sizeof(char *));
    bool ok = change->words || error_set(error, "out of memory");
    for (size_t i = 0; change->words && ok && i < request->word_count; i++)
        ok = store(&change->words[i], strdup(request->words[i]), error);
    return ok;
}

bool operands_read(struct operands *operands, const struct request *request,
                   const struct config *config, const char *folder, struct report *report,
                   struct error *error)
{
    *operands = (struct operands){0};
    if (!(request->command->takes & TAKES_CHANGE))
        return read_argument(operands, request, config, error);
    struct change *change = change_create(command_handler(request->command)->change);
    if (!change)
        return error_set(error, "out of memory");
    operands->change = change;
    change->alert = request->alert;
    change->now = request->now || request->alert;
    if ((!change->alert || look_set(&change->look, "hold", "forever", error)) &&
        (!folder || store(&change->folder, strdup(folder), error)) &&
        read_argument(operands, request, config, error) &&
        check_text(change, &request->options, error) && copy_words(change, request, error) &&
        read_options(change, &request->options, error) &&
        check_transition(change, config, report, error))
        return true;
    change_unref(change);
    operands->change = NULL;
    return false;
}

struct change *operands_change(const struct request *request, const struct config *config,
                               const char *folder, struct error *error)
{
    struct operands operands;
    struct report dropped = {0};
    operands_read(&operands, request, config, folder, &dropped, error);
    report_finish(&dropped);
    return operands.change;
}

bool operands_display(const struct request *request, const struct config *config, size_t *index,
                      struct error *error)
{
    const char *name = options_get(&request->options, "display");
    for (*index = 0; name && *index < config->display_count; ++*index)
        if (name_equal(config->displays[*index].name, name))
            return true;
    return !name || error_set(error, "there is no [display %.200s]", name);
}

bool operands_time(const struct request *request, usec_t wall, usec_t *time, struct error *error)
{
    const char *after = options_get(&request->options, "after");
    if (after)
        return value_duration(after, time, error) || error_set(error, "--after: %s", error->text);
    return wall_time_parse(options_get(&request->options, "at"), wall, time, error) ||
           error_set(error, "--at: %s", error->text);
}
