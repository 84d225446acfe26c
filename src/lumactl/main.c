#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config/transition.h"
#include "control/connection.h"
#include "control/listener.h"
#include "lumactl.h"
#include "util/log.h"
#include "util/text.h"

/* For the commands that a working daemon answers at once. */
#define ANSWER_SECONDS 15

struct invocation {
    const char *socket;
    bool json;
    const char *picture;  /* screenshot FILE */
    char *const *program; /* release -- PROGRAM... */
    struct request request;
};

static int print_help(void)
{
    puts("Usage: lumactl [--socket PATH] [--json] COMMAND [ARGUMENT]... [OPTION]...\n"
         "Tells a running lumad what to do.\n\n"
         "  --socket PATH           the daemon's socket; also $LUMAD_SOCKET\n"
         "  --json                  print the reply as it came\n"
         "  --help, --version\n\nCommands:");
    command_print_all(stdout);
    puts("  events                  print events as they happen\n"
         "  screenshot FILE         write the PNG to FILE; - is standard output\n"
         "  show -                  show the picture on standard input\n"
         "  release -- PROGRAM...   lend the screens for as long as PROGRAM runs\n\n"
         "Options of the commands that change the scene:\n"
         "  --transition NAME       a transition or a mask file\n"
         "  --wait                  return when the last frame is on the screen\n"
         "  --now                   cut a running transition short rather than queue behind it\n"
         "  --after DURATION        later, by the show's clock\n"
         "  --at TIME               later, by the wall clock\n"
         "  --display NAME          on one display of several");
    look_print_options(stdout);
    transition_print_options(stdout);
    puts("\nExit status: 0 done, 1 refused or failed, 2 bad usage, 3 no daemon answers.");
    return 0;
}

/* Takes out what is meant for lumactl itself. Returns an exit status, or -1 to go on. */
static int sort_words(struct invocation *call, char **argv, const char **words, size_t *count)
{
    bool options = true;
    for (char **word = argv + 1; *word; word++) {
        bool releases = *count == 1 && name_equal(words[0], "release");
        bool shoots = *count && name_equal(words[0], "screenshot");
        if (options && (strcmp(*word, "--help") == 0 || (!*count && strcmp(*word, "-h") == 0)))
            return print_help();
        if (options && strcmp(*word, "--version") == 0)
            return puts("lumactl " LUMAD_VERSION) < 0;
        if (options && strcmp(*word, "--json") == 0) {
            call->json = true;
        } else if (options && strcmp(*word, "--socket") == 0 && word[1]) {
            call->socket = *++word;
        } else if (options && strncmp(*word, "--socket=", 9) == 0) {
            call->socket = *word + 9;
        } else if (releases && strcmp(*word, "--") == 0 && word[1]) {
            call->program = word + 1;
            break;
        } else if (shoots && !call->picture && strncmp(*word, "--", 2) != 0 &&
                   strcmp(words[*count - 1], "--display") != 0) {
            call->picture = *word;
        } else {
            options &= strcmp(*word, "--") != 0;
            words[*count] = !*count && name_equal(*word, "events") ? "subscribe" : *word;
            ++*count;
        }
    }
    return -1;
}

static int parse(struct invocation *call, int argc, char **argv)
{
    const char **words = calloc(argc, sizeof(*words));
    size_t count = 0;
    int status = words ? sort_words(call, argv, words, &count) : EXIT_REFUSED;
    struct error error = {"no command given"};
    if (status < 0) {
        bool ok = count && request_from_words(&call->request, words, count, &error);
        if (ok && call->request.command->id == COMMAND_SCREENSHOT && !call->picture && !call->json)
            ok = error_set(&error, "screenshot takes the FILE to write");
        if (!ok) {
            log_error("%s (see lumactl --help)", error.text);
            status = EXIT_USAGE;
        }
    }
    free(words);
    return status;
}

/* The next line as JSON, which is also printed if `echo` is set; NULL at the end. */
static json_t *read_json(FILE *input, bool echo)
{
    char *line = NULL;
    size_t capacity = 0;
    errno = 0;
    json_t *value = getline(&line, &capacity, input) > 0 ? json_loads(line, 0, NULL) : NULL;
    if (value && echo)
        fputs(line, stdout);
    else if (!value)
        log_error(errno == EAGAIN ? "the daemon does not answer"
                                  : "the daemon closed the connection");
    free(line);
    return value;
}

static int print_events(FILE *input, bool json)
{
    for (json_t *event; fflush(stdout) == 0 && (event = read_json(input, json)); json_decref(event))
        if (!json)
            print_event(event);
    return EXIT_NO_DAEMON;
}

/* The connection stays open meanwhile: the daemon takes the screens back when it closes. */
static int run_program(char *const *program)
{
    pid_t child;
    int status, cause = posix_spawnp(&child, program[0], NULL, NULL, program, environ);
    if (cause || waitpid(child, &status, 0) < 0) {
        log_error("%s: %s", program[0], strerror(cause ? cause : errno));
        return EXIT_REFUSED;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void limit_wait(FILE *input, time_t seconds)
{
    struct timeval limit = {.tv_sec = seconds};
    setsockopt(fileno(input), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
}

static int converse(const struct invocation *call, FILE *input)
{
    const struct command *command = call->request.command;
    int status = send_request(fileno(input), &call->request, call->program);
    if (status)
        return status;
    if (!(command->takes & TAKES_CHANGE) && command->id != COMMAND_SCREENSHOT)
        limit_wait(input, ANSWER_SECONDS);
    json_t *reply = read_json(input, call->json && !(call->picture && !strcmp(call->picture, "-")));
    if (!reply)
        return EXIT_NO_DAEMON;
    limit_wait(input, 0);

    if (!json_is_true(json_object_get(reply, "ok"))) {
        const char *error = json_string_value(json_object_get(reply, "error"));
        log_error("%s", error ? error : "the reply is not lumad's");
        status = EXIT_REFUSED;
    } else if (call->picture) {
        status = save_screenshot(reply, call->picture) ? 0 : EXIT_REFUSED;
    } else if (call->program) {
        fflush(stdout);
        status = run_program(call->program);
    } else if (command->id == COMMAND_SUBSCRIBE) {
        status = print_events(input, call->json);
    } else if (!call->json) {
        print_reply(command->id, reply);
    }
    json_decref(reply);
    return status;
}

static int run(const struct invocation *call)
{
    char *path = call->socket ? strdup(call->socket) : connection_default_path();
    int fd = path ? socket_connect(path, 0) : -1;
    FILE *input = fd >= 0 ? fdopen(fd, "r") : NULL;
    int status = EXIT_NO_DAEMON;
    if (input) {
        status = converse(call, input);
        fclose(input);
    } else if (errno == EACCES) {
        log_error("%s: %s; the members of the socket's group may use it", path, strerror(errno));
        status = EXIT_REFUSED;
    } else {
        log_error("no daemon answers on %s: %s", path, strerror(errno));
    }
    free(path);
    return status;
}

int main(int argc, char **argv)
{
    struct invocation call = {0};
    int status = parse(&call, argc, argv);
    if (status < 0)
        status = run(&call);
    request_finish(&call.request);
    return status;
}
