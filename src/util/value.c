#include "util/value.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static bool take_decimal(const char **at, bool decimal_comma, double *out)
{
    const char *start = text_skip_spaces(*at);
    const char *end = start + (*start == '-' || *start == '+');
    end += strspn(end, DIGITS);
    if ((*end == '.' || (*end == ',' && decimal_comma)) && strspn(end + 1, DIGITS))
        end += 1 + strspn(end + 1, DIGITS);
    if (name_fold(*end) == 'e') {
        const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
        if (strspn(exponent, DIGITS))
            end = exponent + strspn(exponent, DIGITS);
    }

    char copy[64] = "";
    if (end == start || end - start >= (ptrdiff_t)sizeof(copy))
        return false;
    memcpy(copy, start, end - start);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *rest;
    double number = strtod_l(copy, &rest, plain);
    freelocale(plain);
    if (*rest || !isfinite(number))
        return false;
    *out = number + 0.0; /* not -0, which would differ from 0 where specs are compared as bytes */
    *at = text_skip_spaces(end);
    return true;
}

bool value_take_number(const char **at, bool decimal_comma, double *out)
{
    const char *cursor = *at;
    double above, below = 1;
    if (!take_decimal(&cursor, decimal_comma, &above))
        return false;
    if (value_take_literal(&cursor, "/") && !take_decimal(&cursor, decimal_comma, &below))
        return false;
    if (below <= 0 || !isfinite(above / below))
        return false;
    *out = above / below;
    *at = cursor;
    return true;
}

bool value_take_literal(const char **at, const char *literal)
{
    const char *cursor = text_skip_spaces(*at);
    for (; *literal; literal++, cursor++)
        if (name_fold(*cursor) != *literal)
            return false;
    *at = text_skip_spaces(cursor);
    return true;
}

int value_take_word(const char **at, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        const char *cursor = *at;
        if (!value_take_literal(&cursor, words[i]))
            continue;
        char next = name_fold(text_skip_spaces(*at)[strlen(words[i])]);
        if (next < 'a' || next > 'z') {
            *at = cursor;
            return i;
        }
    }
    return -1;
}

bool value_is(const char *text, const char *word)
{
    return value_take_literal(&text, word) && !*text;
}

static usec_t take_unit(const char **at)
{
    static const struct {
        usec_t length;
        const char *words[6];
    } units[] = {
        {MSEC, {"ms", "msec", "millisecond", "milliseconds"}},
        {SECOND, {"s", "sec", "secs", "second", "seconds"}},
        {SECOND * 60, {"m", "min", "mins", "minute", "minutes"}},
        {SECOND * 3600, {"h", "hr", "hrs", "hour", "hours"}},
        {SECOND * DAY_SECONDS, {"d", "day", "days"}},
        {SECOND * DAY_SECONDS * 7, {"w", "week", "weeks"}},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (value_take_word(at, units[i].words) >= 0)
            return units[i].length;
    return 0;
}

bool value_duration(const char *text, usec_t *out, struct error *error)
{
    if (strchr(text, ':'))
        return error_set(error, "'%.200s' is not a duration: write its units, as in 1m30s or 1h30m",
                         text);
    const char *at = text;
    double total = 0;
    usec_t previous = FOREVER;
    do {
        const char *start = at;
        double number;
        usec_t unit = 0;
        if (take_decimal(&at, true, &number) && number >= 0) {
            unit = take_unit(&at);
            if (!unit && start == text)
                unit = SECOND;
        }
        if (!unit || unit >= previous)
            return error_set(error, "'%.200s' is not a duration such as 8s, 500ms or 1m30s", text);
        const char *comma = memchr(start, ',', at - start);
        if (unit == MSEC && comma && strspn(comma + 1, DIGITS) == 3)
            return error_set(error, "'%.200s' is ambiguous; leave out the comma", text);
        total += number * (double)unit;
        previous = unit;
    } while (*at);
    if (total > (double)DURATION_LIMIT)
        return error_set(error, "'%.200s' is longer than the limit of 1000 days", text);
    *out = llround(total);
    return true;
}

bool value_bool(const char *text, bool *out, struct error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off",      "on",
                                        "0",  "1",   "n",     "y",    "disabled", "enabled"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (value_is(text, words[i])) {
            *out = i % 2;
            return true;
        }
    }
    return error_set(error, "'%.200s' is neither yes nor no", text);
}

/* Takes no separator: `1.000` is a thousand to some people and one to others. */
static bool take_int(const char **at, int min, int max, int *out)
{
    const char *start = text_skip_spaces(*at);
    char *end;
    long long number = strtoll(start, &end, 10);
    if (end == start || number < min || number > max)
        return false;
    *out = (int)number;
    *at = text_skip_spaces(end);
    return true;
}

bool value_int(const char *text, int min, int max, int *out, struct error *error)
{
    const char *at = text;
    int number;
    if (!take_int(&at, min, max, &number) || *at)
        return error_set(error, "'%.200s' is not a whole number from %d to %d", text, min, max);
    *out = number;
    return true;
}

bool value_number(const char *text, double min, double max, double *out, struct error *error)
{
    const char *at = text;
    double number;
    bool good = value_take_number(&at, true, &number);
    if (good && max == 1 && value_take_literal(&at, "%"))
        number /= 100;
    if (!good || *at || number < min || number > max)
        return error_set(error, "'%.200s' is not a number from %g to %g", text, min, max);
    *out = number;
    return true;
}

bool value_brightness(const char *text, int *percent, struct error *error)
{
    const char *at = text;
    double number = -1;
    bool is_number = !strpbrk(text, "+-") && value_take_number(&at, true, &number);
    bool has_sign = value_take_literal(&at, "%");
    if (value_is(text, "off") || (is_number && !*at && number == 0))
        return error_set(
            error, "'%.200s' would be black: the least is 1%%, and `power` switches the screen off",
            text);
    /* A bare 1 may well mean all of it. */
    if (!is_number || *at || number < 1 || number > 100 || (number == 1 && !has_sign))
        return error_set(error, "'%.200s' is not a percentage from 1%% to 100%%", text);
    *percent = (int)lround(number);
    return true;
}

bool value_size(const char *text, int max, int *width, int *height, struct error *error)
{
    const char *at = text;
    int across, down;
    if (!take_int(&at, 1, max, &across) ||
        !(value_take_literal(&at, "x") || value_take_literal(&at, "×") ||
          value_take_literal(&at, "*")) ||
        !take_int(&at, 1, max, &down) || *at)
        return error_set(error, "'%.200s' is not WIDTHxHEIGHT with sides from 1 to %d", text, max);
    *width = across;
    *height = down;
    return true;
}
