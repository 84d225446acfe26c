/*
 * Lines on standard error. Control characters are escaped, so a file name cannot forge a line.
 * Under the journal each line carries its priority. Only repeats of the very same line are limited.
 * A reader that has gone or has stopped reading costs lines, never the program. Any thread may log,
 * and errno is kept.
 */
#pragma once

#include "util/base.h"

enum log_level { LEVEL_ERROR = 3, LEVEL_WARNING = 4, LEVEL_INFO = 6 };

/* The same line gets out this often in a minute. */
#define LOG_BURST 5

PRINTF_LIKE(2) void log_line(enum log_level level, const char *format, ...);

#define log_error(...) log_line(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LEVEL_INFO, __VA_ARGS__)
