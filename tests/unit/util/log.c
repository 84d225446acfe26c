/* The log looks at its stream before main(), so each case runs in a fresh copy of this program. */
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/log.h"

enum stream { READ_LATER, JOURNAL, READER_GONE, CLOSED };

static char *program;
static char output[1 << 16];

static int play(const char *scene)
{
    if (strcmp(scene, "escapes") == 0) {
        errno = EDOM;
        log_warning("%s", "a\nb\x1b[0m é \xff \xc2\x9b");
        return errno != EDOM;
    }
    if (strcmp(scene, "open") == 0)
        return open("/dev/null", O_RDONLY) <= STDERR_FILENO;
    for (int i = 0; i < (strcmp(scene, "flood") == 0 ? 20000 : 200); i++) {
        log_error("file %d", i);
        log_info("again");
    }
    return 0;
}

static void run(char *scene, enum stream stream)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    if (stream == READER_GONE)
        close(ends[0]);
    pid_t child = fork();
    if (child == 0) {
        struct stat status;
        char name[48];
        fstat(ends[1], &status);
        snprintf(name, sizeof(name), "%ju:%ju", (uintmax_t)status.st_dev,
                 (uintmax_t)status.st_ino + (stream != JOURNAL));
        setenv("JOURNAL_STREAM", name, 1);
        signal(SIGPIPE, SIG_DFL);
        dup2(ends[1], STDERR_FILENO);
        if (stream == CLOSED)
            close(STDERR_FILENO);
        execv(program, (char *[]){"p", scene, NULL});
        _exit(127);
    }
    close(ends[1]);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    if (stream == READER_GONE)
        return;
    ssize_t size = read(ends[0], output, sizeof(output) - 1);
    output[MAX_OF(size, 0)] = '\0';
    close(ends[0]);
}

static int count_of(const char *text)
{
    int count = 0;
    for (const char *at = output; (at = strstr(at, text)); at++)
        count++;
    return count;
}

static void one_line_with_a_priority_only_for_the_journal(void **state)
{
    (void)state;
    run("escapes", READ_LATER);
    assert_string_equal(output, "p: warning: a\\nb\\x1b[0m é \\xff \\xc2\\x9b\n");
    run("escapes", JOURNAL);
    assert_string_equal(output, "<4>warning: a\\nb\\x1b[0m é \\xff \\xc2\\x9b\n");
}

static void only_repeats_are_limited(void **state)
{
    (void)state;
    run("lines", READ_LATER);
    assert_int_equal(count_of("p: file "), 200);
    assert_int_equal(count_of("p: again"), LOG_BURST);
}

static void no_reader_stops_the_program(void **state)
{
    (void)state;
    run("lines", READER_GONE);
    run("open", CLOSED);
    run("flood", READ_LATER);
    assert_in_range(count_of("p: file "), 200, 19999);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return play(argv[1]);
    program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_line_with_a_priority_only_for_the_journal),
        cmocka_unit_test(only_repeats_are_limited),
        cmocka_unit_test(no_reader_stops_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
