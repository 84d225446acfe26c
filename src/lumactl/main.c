#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lumactl.h"
#include "util/log.h"
#include "util/text.h"

/* For the commands that a working daemon answers at once. */
#define REPLY_TIMEOUT (15 * SECOND)
/* How often a command that may take any time checks that the daemon still answers. */
#define PING_INTERVAL (3 * SECOND)

struct invocation {
    const char *socket;
    bool json;
    const char *picture;  /* screenshot FILE */
    char *const *program; /* release -- PROGRAM... */
    struct request request;
};

/* Takes out what is meant for lumactl itself. Returns an exit status, or -1 to go on. */
static int take_own_options(struct invocation *call, char **argv, const char **words, size_t *count)
{
    bool options = true;
    for (char **word = argv + 1; *word; word++) {
        bool is_release = *count == 1 && name_equal(words[0], "release");
        bool is_screenshot = *count && name_equal(words[0], "screenshot");
        if (options && (strcmp(*word, "--help") == 0 || (*count <= 1 && strcmp(*word, "-h") == 0)))
            return print_help(*count ? words[0] : NULL);
        if (options && strcmp(*word, "--version") == 0)
            return puts("lumactl " LUMAD_VERSION) < 0;
        if (options && strcmp(*word, "--json") == 0) {
            call->json = true;
        } else if (options && strcmp(*word, "--socket") == 0 && word[1]) {
            call->socket = *++word;
        } else if (options && strncmp(*word, "--socket=", 9) == 0) {
            call->socket = *word + 9;
        } else if (is_release && strcmp(*word, "--") == 0 && word[1]) {
            call->program = word + 1;
            break;
        } else if (is_screenshot && !call->picture && strncmp(*word, "--", 2) != 0 &&
                   strcmp(words[*count - 1], "--display") != 0 &&
                   strcmp(words[*count - 1], "--preview") != 0) {
            call->picture = *word;
        } else {
            options &= strcmp(*word, "--") != 0;
            bool is_command = !*count || (*count == 1 && name_equal(words[0], "help"));
            words[*count] = is_command && name_equal(*word, "events") ? "subscribe" : *word;
            ++*count;
        }
    }
    if (*count && name_equal(words[0], "help"))
        return print_help(*count > 1 ? words[1] : NULL);
    return -1;
}

static int parse(struct invocation *call, int argc, char **argv)
{
    const char **words = calloc(argc, sizeof(*words));
    size_t count = 0;
    int status = words ? take_own_options(call, argv, words, &count) : EXIT_REFUSED;
    struct error error = {"no command given"};
    if (status < 0) {
        bool ok = count && request_from_words(&call->request, words, count, &error);
        if (ok && call->request.command->id == COMMAND_SCREENSHOT && !call->picture && !call->json)
            ok = error_set(&error, "screenshot takes the FILE to write");
        if (!ok) {
            const struct command *command = call->request.command;
            if (count && words[0][0] == '-')
                error_set(&error, "the command comes first, and then %.64s", words[0]);
            log_error("%s (see lumactl %s%s)", error.text, command ? "help " : "--help",
                      command ? command->name : "");
            status = command && command->id == COMMAND_HEALTH ? (int)PLUGIN_UNKNOWN : EXIT_USAGE;
        }
    }
    free(words);
    return status;
}

static int print_events(struct connection *connection, bool json)
{
    struct error error;
    while (fflush(stdout) == 0) {
        json_t *event = connection_read(connection, FOREVER, json ? stdout : NULL, &error);
        if (!event) {
            log_error("%s", error.text);
            break;
        }
        if (!json)
            print_event(event);
        json_decref(event);
    }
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

static bool has_input(const struct connection *connection, usec_t timeout)
{
    struct pollfd input = {.fd = connection->fd, .events = POLLIN};
    return poll(&input, 1, (int)(timeout / MSEC)) != 0;
}

static bool is_frozen(const char *path)
{
    struct connection ping;
    if (!connection_open(&ping, path, SOCK_NONBLOCK))
        return errno == EAGAIN; /* its backlog is full */
    json_t *words = json_pack("[s]", "status");
    bool frozen = connection_send(&ping, words, -1) && !has_input(&ping, REPLY_TIMEOUT);
    json_decref(words);
    connection_close(&ping);
    return frozen;
}

/* Waits for the start of a reply, for as long as the daemon answers on another connection. */
static bool await_slow_reply(const struct connection *connection, const char *path)
{
    while (!has_input(connection, PING_INTERVAL))
        if (is_frozen(path))
            return has_input(connection, 0);
    return true;
}

static int send_and_print(const struct invocation *call, struct connection *connection,
                          const char *path)
{
    const struct command *command = call->request.command;
    int status = send_request(connection, &call->request, call->program);
    if (status)
        return status;
    bool slow = command->takes & TAKES_CHANGE || command->id == COMMAND_SCREENSHOT;
    if (slow && !await_slow_reply(connection, path)) {
        log_error(DAEMON_SILENT "; if it recovers, it may still carry out the command");
        return EXIT_NO_DAEMON;
    }
    struct error cause;
    bool echo = call->json && !(call->picture && strcmp(call->picture, "-") == 0);
    json_t *reply = connection_read(connection, REPLY_TIMEOUT, echo ? stdout : NULL, &cause);
    if (!reply) {
        log_error("%s", cause.text);
        return EXIT_NO_DAEMON;
    }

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
        status = print_events(connection, call->json);
    } else if (!call->json) {
        print_reply(command->id, reply);
    }
    json_decref(reply);
    return status;
}

static int run(const struct invocation *call, const char *path)
{
    if (call->request.command->id == COMMAND_HEALTH)
        return check_health(path, &call->request, call->json);
    struct connection connection;
    int status = EXIT_NO_DAEMON;
    if (connection_open(&connection, path, 0)) {
        status = send_and_print(call, &connection, path);
        connection_close(&connection);
    } else if (errno == EACCES) {
        log_error("%s: %s; " GROUP_ADVICE, path, strerror(errno));
        status = EXIT_REFUSED;
    } else {
        log_error("no daemon answers on %s: %s", path, strerror(errno));
    }
    return status;
}

int main(int argc, char **argv)
{
    struct invocation call = {0};
    int status = parse(&call, argc, argv);
    if (status < 0) {
        char *path = call.socket ? strdup(call.socket) : connection_default_path();
        status = path ? run(&call, path) : EXIT_NO_DAEMON;
        free(path);
    }
    request_finish(&call.request);
    return status;
}
