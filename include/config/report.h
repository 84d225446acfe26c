/* The errors and warnings about an ini file or options. */
#pragma once

#include "util/base.h"

struct diagnostic {
    bool warning;   /* else an error */
    char *text;     /* "file:line: key: what is wrong, and what is allowed" */
    unsigned order; /* diagnostics are kept in the order of their lines */
};

#define DIAGNOSTIC_LIMIT 1000

/* Starts zeroed. Diagnostics past DIAGNOSTIC_LIMIT are not kept. */
struct report {
    struct diagnostic *diagnostics;
    size_t count;
    size_t errors;
};

/* Adds a warning that names no place. */
void report_note(struct report *report, const char *text);

/* The first error's text, or NULL. */
const char *report_first_error(const struct report *report);

/* Logs every error and warning. */
void report_log(const struct report *report);
void report_finish(struct report *report);

/* Whether it has an error for the line with that `order`. */
bool report_has_error_at(const struct report *report, unsigned order);
