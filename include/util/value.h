/*
 * Values as people type them in an ini file, an option or a request. The parsers ignore the locale,
 * letter case and white space around the value. On failure they leave `out` alone, and the error
 * quotes the value and says what is allowed; the caller adds the key.
 */
#pragma once

#include "util/base.h"
#include "util/text.h"

#define DAY_SECONDS 86400
/* Days beyond every date that can be written, yet safe to add to. */
#define DAY_EARLIEST (-3000000)
#define DAY_LATEST 3000000
#define DURATION_LIMIT (SECOND * DAY_SECONDS * 1000)

/* `8s`, `500ms`, `1,5 s`, `1m30s`, `2 hours`; a bare number is seconds. */
bool value_duration(const char *text, usec_t *out, struct error *error);

/* `yes`, `no` and their usual synonyms. */
bool value_bool(const char *text, bool *out, struct error *error);

/* A whole number from `min` to `max`. */
bool value_int(const char *text, int min, int max, int *out, struct error *error);
/* `0.5`, `0,5` or `1/2`. */
bool value_number(const char *text, double min, double max, double *out, struct error *error);
/* `30%` or `30`, as a whole percentage from 1 to 100. */
bool value_brightness(const char *text, int *percent, struct error *error);
/* `#f80`, `#ff8800`, `rgb(255, 136, 0)` or a CSS name, as 0xrrggbb. */
bool value_color(const char *text, uint32_t *out, struct error *error);
/* `1920x1080`, with each side from 1 to `max`. */
bool value_size(const char *text, int max, int *width, int *height, struct error *error);
/* The index in `words`, which ends with NULL. Common synonyms count: `random` for `shuffle`. */
bool value_keyword(const char *text, const char *const *words, int *out, struct error *error);
/* Whether the text is just `word`, which is in lower case. */
bool value_is(const char *text, const char *word);

/*
 * `18:30`, `18.30`, `6:30pm`, `noon` or `18`, from 0 to DAY_SECONDS, which is `24:00`. A bare hour
 * from 1 to 12 may be am or pm, and is refused.
 */
bool value_time(const char *text, int *seconds_into_day, struct error *error);
/* One end of a span. A bare `6` counts where the `other` end, or NULL, is on the 24-hour clock. */
bool value_span_time(const char *text, const char *other, int *seconds_into_day,
                     struct error *error);

/* `2027-03-28`, `28 March 2027` or `Mar 28, 2027`. */
bool value_date(const char *text, int32_t *days_since_1970, struct error *error);

/* Both ends are included. */
struct date_range {
    /* The ends are YEARLY_DAY()s, and with `last` before `first` it runs across New Year. */
    bool yearly;
    int32_t first, last; /* else days since 1970-01-01, or DAY_EARLIEST and DAY_LATEST */
};
#define YEARLY_DAY(month, day) ((month)*100 + (day))

/* One date or `FIRST..LAST`, of which either may be left out; without years, `12-01..01-31`. */
bool value_dates(const char *text, struct date_range *out, struct error *error);
/* `mon-fri`, `sat, sun`, `weekdays`. Bit 0 is Sunday, as in tm_wday. */
bool value_days(const char *text, uint8_t *out, struct error *error);

/*
 * Reads a number, for parsers of compound values. Like the next two, it skips white space on both
 * sides and moves `at` only when it succeeds.
 */
bool value_take_number(const char **at, bool decimal_comma, double *out);

/* Reads exactly this text. */
bool value_take_literal(const char **at, const char *literal);
/* A whole run of letters that is one of `words`, which ends with NULL: its index, or -1. */
int value_take_word(const char **at, const char *const *words);
