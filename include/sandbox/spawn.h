/* The parent's side: finds a helper program, starts it and measures what it uses. */
#pragma once

#include <sys/types.h>

#include "util/base.h"

/*
 * Opens `path` or, if that is NULL, the helper `name` that belongs to this program. Children are
 * started from the descriptor, so a package upgrade does not change their version. -1 on failure.
 */
int sandbox_open_program(const char *name, const char *path, struct error *error);

/*
 * Starts the program at low priority, in a process group of its own and with default signals. It
 * inherits each of `fds` that is not -1, under the same number. Returns 0 or an errno value.
 */
int sandbox_spawn(pid_t *pid, int program, char *const *argv, const int *fds, size_t fd_count);

/* The same at the caller's own priority, for a child that has to keep time. */
int sandbox_spawn_urgent(pid_t *pid, int program, char *const *argv, const int *fds,
                         size_t fd_count);

/* As sandbox_spawn(), with these as standard input, output and error. For -1 it gets /dev/null. */
int sandbox_spawn_with_streams(pid_t *pid, int program, char *const *argv, const int streams[3]);

/* Raises the nice value of a process, or of the caller for 0. */
void sandbox_lower_priority(pid_t pid);

/* The processor time that a child has used. */
usec_t sandbox_cpu_time(pid_t pid);

/* The RAM that a child holds, without the libraries that all children share. */
uint64_t sandbox_resident_bytes(pid_t pid);
