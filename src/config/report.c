#include "config/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "config/document.h"
#include "util/log.h"
#include "util/text.h"

static void report_add(struct report *report, bool warning, const struct origin *origin,
                       const char *key, const char *format, va_list args)
{
    if (!report)
        return;
    report->errors += !warning;
    /* The last place is kept for an error, so that warnings cannot hide the first one. */
    if (report->count >= DIAGNOSTIC_LIMIT - (size_t)warning)
        return;

    char place[1024] = "", subject[80] = "", message[1280];
    if (origin->file)
        snprintf(place, sizeof(place), origin->line ? "%.1000s:%d: " : "%.1000s: ", origin->file,
                 origin->line);
    if (key)
        snprintf(subject, sizeof(subject), "%s%.64s: ", origin->file ? "" : "--", key);
    vsnprintf(message, sizeof(message), format, args);
    char whole[sizeof(place) + sizeof(subject) + sizeof(message)];
    snprintf(whole, sizeof(whole), "%s%s%s", place, subject, message);

    struct diagnostic *diagnostics =
        array_extend(report->diagnostics, report->count, sizeof(*diagnostics));
    if (!diagnostics)
        return;
    report->diagnostics = diagnostics;
    struct diagnostic diagnostic = {warning, text_valid_utf8(whole), origin->order};
    if (!diagnostic.text)
        return;
    size_t at = report->count++;
    for (; at > 0 && diagnostics[at - 1].order > diagnostic.order; at--)
        diagnostics[at] = diagnostics[at - 1];
    diagnostics[at] = diagnostic;
}

void report_error(struct report *report, const struct origin *origin, const char *key,
                  const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report_add(report, false, origin, key, format, args);
    va_end(args);
}

void report_warning(struct report *report, const struct origin *origin, const char *key,
                    const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report_add(report, true, origin, key, format, args);
    va_end(args);
}

void report_note(struct report *report, const char *text)
{
    report_warning(report, &(struct origin){0}, NULL, "%s", text);
}

const char *report_first_error(const struct report *report)
{
    for (size_t i = 0; i < report->count; i++)
        if (!report->diagnostics[i].warning)
            return report->diagnostics[i].text;
    return report->errors ? "out of memory" : NULL;
}

void report_log(const struct report *report)
{
    size_t logged = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct diagnostic *diagnostic = &report->diagnostics[i];
        log_line(diagnostic->warning ? LEVEL_WARNING : LEVEL_ERROR, "%s", diagnostic->text);
        logged += !diagnostic->warning;
    }
    if (logged < report->errors)
        log_error("and %zu more errors", report->errors - logged);
}

void report_finish(struct report *report)
{
    for (size_t i = 0; i < report->count; i++)
        free(report->diagnostics[i].text);
    free(report->diagnostics);
    *report = (struct report){0};
}

bool report_has_error_at(const struct report *report, unsigned order)
{
    for (size_t i = 0; i < report->count; i++)
        if (!report->diagnostics[i].warning && report->diagnostics[i].order == order)
            return true;
    return false;
}
