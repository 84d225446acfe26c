#include "sandbox/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Not the lowest priority: slides must still load on a busy machine. */
#define CHILD_NICE 10

/* Looks beside this program, as in the build folder, and then where helpers are installed. */
static int find_program(const char *name)
{
    static const char *const folders[] = {".", LIBEXEC_FROM_BIN, LUMAD_LIBEXECDIR};
    char self[PATH_MAX] = "", path[PATH_MAX];
    if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
        return -1;
    int own_folder = open(dirname(self), O_PATH | O_CLOEXEC), fd = -1;
    for (size_t i = 0; i < COUNT_OF(folders) && fd < 0; i++) {
        snprintf(path, sizeof(path), "%s/%s", folders[i], name);
        fd = openat(own_folder, path, O_PATH | O_CLOEXEC);
    }
    if (own_folder >= 0)
        close(own_folder);
    return fd;
}

int sandbox_open_program(const char *name, const char *path, struct error *error)
{
    int fd = path ? open(path, O_PATH | O_CLOEXEC) : find_program(name);
    if (fd < 0)
        error_set(error, "%s%s: %s", path ? "" : LUMAD_LIBEXECDIR "/", path ? path : name,
                  strerror(errno));
    return fd;
}

void sandbox_lower_priority(pid_t pid)
{
    setpriority(PRIO_PROCESS, pid, MAX_OF(getpriority(PRIO_PROCESS, pid), CHILD_NICE));
}

/*
 * posix_spawn() copies no page tables, so the display loop takes no faults afterwards. The child
 * closes stray descriptors itself: until its exec the caller waits, and a close can hang.
 */
static int spawn(pid_t *pid, int program, char *const *argv,
                 const posix_spawn_file_actions_t *actions)
{
    /* In a group of its own, so that Ctrl-C reaches only the parent. */
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);

    char path[32];
    snprintf(path, sizeof(path), "/proc/self/fd/%d", program);
    int failure = posix_spawn(pid, path, actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

int sandbox_spawn_urgent(pid_t *pid, int program, char *const *argv, const int *fds,
                         size_t fd_count)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (size_t i = 0; i < fd_count && !failure; i++)
        if (fds[i] >= 0)
            failure = posix_spawn_file_actions_adddup2(&actions, fds[i], fds[i]);
    if (!failure)
        failure = spawn(pid, program, argv, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int sandbox_spawn_with_streams(pid_t *pid, int program, char *const *argv, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int i = 0; i < 3 && !failure; i++)
        failure = streams[i] >= 0
                      ? posix_spawn_file_actions_adddup2(&actions, streams[i], i)
                      : posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
    if (!failure)
        failure = spawn(pid, program, argv, &actions);
    posix_spawn_file_actions_destroy(&actions);
    if (!failure)
        sandbox_lower_priority(*pid);
    return failure;
}

int sandbox_spawn(pid_t *pid, int program, char *const *argv, const int *fds, size_t fd_count)
{
    int failure = sandbox_spawn_urgent(pid, program, argv, fds, fd_count);
    /* The child does this too, but only after it has linked its libraries. */
    if (!failure)
        sandbox_lower_priority(*pid);
    return failure;
}

usec_t sandbox_cpu_time(pid_t pid)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) < 0)
        return 0;
    return time.tv_sec * SECOND + time.tv_nsec / 1000;
}

/* Reading statm takes none of the child's locks, so it works while the child hangs. */
uint64_t sandbox_resident_bytes(pid_t pid)
{
    char path[32], line[256] = "", *field = line;
    snprintf(path, sizeof(path), "/proc/%d/statm", (int)pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    bool read = fgets(line, sizeof(line), file);
    fclose(file);
    enum { SIZE, RESIDENT, SHARED, FIELDS };
    uint64_t pages[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        pages[i] = strtoull(field, &field, 10);
    return read ? (pages[RESIDENT] - pages[SHARED]) * sysconf(_SC_PAGESIZE) : 0;
}
