#include "lumafx.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../paths.h"
#include "request.h"
#include "sandbox/spawn.h"

/* Longer than the loader's own limit, whose message says more. */
#define TIME_LIMIT (90 * SECOND)
#define NICE 15
#define POLL_MS 250
#define BAD_USAGE 2 /* its exit status */

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void lumafx_add(struct lumafx_run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *word;
    if (run->count < LUMAFX_WORD_LIMIT && vasprintf(&word, format, arguments) >= 0)
        run->words[++run->count] = word;
    else
        run->incomplete = true;
    va_end(arguments);
}

void lumafx_finish(struct lumafx_run *run)
{
    for (; run->count > 0; run->count--)
        free(run->words[run->count]);
}

bool lumafx_take_turn(struct http_request *request)
{
    while (!http_is_abandoned(request)) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec++;
        if (pthread_mutex_timedlock(&turn, &deadline) == 0)
            return true;
    }
    return http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the request was given up");
}

void lumafx_end_turn(void)
{
    pthread_mutex_unlock(&turn);
}

/* When memory runs out, the kernel takes it and its children before anything of the sign's. */
static void make_expendable(pid_t pid)
{
    char path[48];
    snprintf(path, sizeof(path), "/proc/%d/oom_score_adj", (int)pid);
    FILE *file = fopen(path, "we");
    if (file) {
        fputs("1000", file);
        fclose(file);
    }
    setpriority(PRIO_PROCESS, (id_t)pid, NICE);
}

/* Returns the pipe of its messages, or -1 with the error. */
static int start(struct lumafx_run *run, pid_t *pid, struct error *error)
{
    int program = sandbox_open_program("lumafx", NULL, error), messages[2] = {-1, -1};
    if (program < 0)
        return -1;
    run->words[0] = "lumafx";
    int cause = run->incomplete ? E2BIG : pipe2(messages, O_CLOEXEC) < 0 ? errno : 0;
    if (!cause) {
        cause = sandbox_spawn_with_streams(pid, program, run->words,
                                           (int[]){run->input, -1, messages[1]});
        close(messages[1]);
    }
    close(program);
    if (!cause) {
        make_expendable(*pid);
        return messages[0];
    }
    if (messages[0] >= 0)
        close(messages[0]);
    error_set(error, "%s", strerror(cause));
    return -1;
}

/* Reads until the pipe is closed, and keeps the last line. False if it has to be stopped. */
static bool read_last_line(struct http_request *request, int messages, struct error *line)
{
    usec_t deadline = clock_now() + TIME_LIMIT;
    size_t length = 0;
    *line->text = '\0';
    while (clock_now() < deadline && !http_is_abandoned(request)) {
        if (poll(&(struct pollfd){.fd = messages, .events = POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char piece[256];
        ssize_t got = read(messages, piece, sizeof(piece));
        if (got <= 0)
            return true;
        for (ssize_t i = 0; i < got; i++) {
            if (piece[i] == '\n') {
                length = 0;
            } else if (length + 1 < sizeof(line->text)) {
                line->text[length++] = piece[i];
                line->text[length] = '\0';
            }
        }
    }
    return false;
}

static bool explain(struct http_request *request, struct lumafx_run *run, int status,
                    const char *line)
{
    static const char prefix[] = "lumafx: ";
    if (!WIFEXITED(status) || strncmp(line, prefix, strlen(prefix)) != 0)
        return http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "lumafx has ended without a picture");
    line += strlen(prefix);
    if (WEXITSTATUS(status) == BAD_USAGE)
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", line);
    if (!run->subject || strncmp(line, run->subject, strlen(run->subject)) != 0)
        return http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", line);
    error_set(&run->refusal, "%s", line + strlen(run->subject));
    return http_fail(request, MHD_HTTP_UNPROCESSABLE_CONTENT, "%s", run->refusal.text);
}

bool lumafx_run(struct http_request *request, struct lumafx_run *run, char output[PATH_MAX])
{
    snprintf(output, PATH_MAX, "%s/unfinished%s", paths.cache, run->ending);
    lumafx_add(run, "--output=%s", output);
    struct error line;
    pid_t pid = 0;
    int messages = start(run, &pid, &line), status = 0;
    if (messages < 0)
        return http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE, "cannot run lumafx: %s", line.text);
    bool in_time = read_last_line(request, messages, &line);
    close(messages);
    /* Its children die with it. */
    if (!in_time)
        kill(pid, SIGKILL);
    waitpid(pid, &status, 0);
    if (in_time && status == 0)
        return true;
    unlink(output);
    return in_time ? explain(request, run, status, line.text)
                   : http_fail(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the picture took too long");
}

int lumafx_run_once(struct http_request *request, struct lumafx_run *run)
{
    char output[PATH_MAX];
    int fd = -1;
    if (!lumafx_take_turn(request))
        return -1;
    if (lumafx_run(request, run, output)) {
        if ((fd = open(output, O_RDONLY | O_CLOEXEC)) < 0)
            fail_on(request, output, errno);
        unlink(output);
    }
    lumafx_end_turn();
    return fd;
}
