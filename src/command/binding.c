#include "command/binding.h"

#include <stdlib.h>
#include <string.h>

#include "input/trigger.h"

bool binding_request(const struct input_binding *binding, struct request *request,
                     struct error *error)
{
    *request = (struct request){0};
    const struct command *command = command_find(binding->words[0], error);
    if (!command)
        return false;
    const char **words = calloc(binding->word_count + 2, sizeof(*words));
    if (!words) {
        error_set(error, "out of memory");
        return false;
    }
    size_t count = 0;
    words[count++] = command->name;
    if (command->takes & TAKES_CHANGE) {
        words[count++] = "--folder";
        words[count++] = binding->folder;
    }
    for (size_t i = 1; i < binding->word_count; i++)
        words[count++] = binding->words[i];
    bool ok = request_from_words(request, words, count, error);
    free(words);
    return ok;
}

struct change *binding_change(const struct input_binding *binding, const struct config *config)
{
    struct request request = {0};
    struct error error;
    struct change *change = NULL;
    if (binding->word_count && binding_request(binding, &request, &error))
        change = operands_change(&request, config, options_get(&request.options, "folder"), &error);
    request_finish(&request);
    return change;
}

/* Checks a binding's request as the dispatcher will, and that it needs nothing from a client. */
static bool check_request(const struct config *config, const struct request *request,
                          struct report *warnings, struct error *error)
{
    size_t display;
    usec_t time;
    struct operands operands;
    if (request->command->id == COMMAND_TAP)
        return error_set(error, "a press cannot set off another; give it the button's command");
    /* A date that has passed is no fault of the file, so times are judged from 1970. */
    if (!operands_display(request, config, &display, error) ||
        (request_is_deferred(request) && !operands_time(request, 0, &time, error)) ||
        !operands_read(&operands, request, config, options_get(&request->options, "folder"),
                       warnings, error))
        return false;
    if (!(request->command->permits & PERMIT_BINDING))
        report_note(warnings, "has no effect but its event, since nobody gets the answer");
    const char *path = operands.change ? operands.change->path : NULL;
    bool needs_descriptor = request->has_fd || (path && strcmp(path, "-") == 0);
    change_unref(operands.change);
    return !needs_descriptor ||
           error_set(error, "a press brings no descriptor; name a scene or a file");
}

/* The checker's `check_command`. */
static bool check_command(const struct config *config, const struct input_binding *binding,
                          struct report *warnings, struct error *error)
{
    struct request request;
    bool ok = binding_request(binding, &request, error) &&
              check_request(config, &request, warnings, error);
    request_finish(&request);
    return ok;
}

const struct input_checker binding_checker = {trigger_find, check_command};
