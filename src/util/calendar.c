/* The parsers of util/value.h for times, dates and days. */
#include "util/value.h"

#include <string.h>

static bool scan_digits(const char **at, size_t fewest, size_t most, int *out)
{
    const char *digit = text_skip_spaces(*at);
    size_t count = strspn(digit, "0123456789");
    if (count < fewest || count > most)
        return false;
    for (*out = 0; count > 0; count--)
        *out = *out * 10 + (*digit++ - '0');
    *at = text_skip_spaces(digit);
    return true;
}

bool value_time(const char *text, int *seconds_into_day, struct error *error)
{
    static const char *const halves[] = {"am", "pm", "a.m.", "p.m.", NULL};
    const char *at = text;
    int hour = 0, minute = 0, second = 0;
    bool good = scan_digits(&at, 1, 2, &hour);
    bool has_minutes = good && scan_literal(&at, ":");
    if (has_minutes)
        good = scan_digits(&at, 2, 2, &minute) &&
               (!scan_literal(&at, ":") || scan_digits(&at, 2, 2, &second));
    int half = scan_word(&at, halves);
    if (half >= 0) {
        good = good && hour >= 1 && hour <= 12;
        hour = hour % 12 + half % 2 * 12;
    }
    int total = hour * 3600 + minute * 60 + second;
    if (!good || *at || (!has_minutes && half < 0) || minute > 59 || second > 59 ||
        total > DAY_SECONDS)
        return error_set(error, "'%.200s' is not a time such as 6:00, 18:30:15 or 6pm", text);
    *seconds_into_day = total;
    return true;
}

static int month_length(int year, int month)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 && leap);
}

static bool scan_date_mark(const char **at)
{
    return scan_literal(at, "-") || scan_literal(at, "/") || scan_literal(at, ".");
}

/* Counted by hand, since timegm() ends in 2038 on 32-bit ARM. */
static bool scan_date(const char **at, int32_t *days)
{
    const char *cursor = *at;
    int year, month, day;
    if (!scan_digits(&cursor, 4, 4, &year) || !scan_date_mark(&cursor) ||
        !scan_digits(&cursor, 1, 2, &month) || !scan_date_mark(&cursor) ||
        !scan_digits(&cursor, 1, 2, &day))
        return false;
    if (year < 1970 || month < 1 || month > 12 || day < 1 || day > month_length(year, month))
        return false;
    int leap_days = (year - 1969) / 4 - (year - 1901) / 100 + (year - 1601) / 400;
    *days = (year - 1970) * 365 + leap_days + day - 1;
    while (--month > 0)
        *days += month_length(year, month);
    *at = cursor;
    return true;
}

static bool refuse_date(const char *text, const char *at, const char *wanted, struct error *error)
{
    int number;
    if (scan_digits(&at, 1, 2, &number) && scan_date_mark(&at))
        return error_set(error, "'%.200s' is ambiguous; put the year first, as in 2027-03-28",
                         text);
    return error_set(error, "'%.200s' is not %s", text, wanted);
}

bool value_date(const char *text, int32_t *days_since_1970, struct error *error)
{
    const char *at = text;
    int32_t days;
    if (!scan_date(&at, &days) || *at)
        return refuse_date(text, text, "a date such as 2027-03-28", error);
    *days_since_1970 = days;
    return true;
}

bool value_dates(const char *text, int32_t *first, int32_t *last, struct error *error)
{
    const char *at = text;
    int32_t from = DAY_EARLIEST, to = DAY_LATEST;
    bool good = scan_date(&at, &from);
    if (scan_literal(&at, ".."))
        good |= scan_date(&at, &to);
    else
        to = from;
    if (!good || *at)
        return refuse_date(text, at, "a date or a range such as 2027-01-01..2027-03-31", error);
    if (to < from)
        return error_set(error, "'%.200s' ends before it starts", text);
    *first = from;
    *last = to;
    return true;
}

static int scan_day(const char **at)
{
    static const char *const names[7][5] = {
        {"sun", "sunday"},
        {"mon", "monday"},
        {"tue", "tues", "tuesday"},
        {"wed", "wednesday"},
        {"thu", "thur", "thurs", "thursday"},
        {"fri", "friday"},
        {"sat", "saturday"},
    };
    for (int day = 0; day < 7; day++)
        if (scan_word(at, names[day]) >= 0)
            return day;
    return -1;
}

/* One day, a range or a word for several; 0 for none of these. */
static unsigned scan_days(const char **at)
{
    static const char *const groups[] = {"daily", "all", "weekdays", "weekend", "weekends", NULL};
    static const uint8_t members[] = {0x7f, 0x7f, 0x3e, 0x41, 0x41};
    int group = scan_word(at, groups);
    if (group >= 0)
        return members[group];
    int day = scan_day(at), last = day;
    if (scan_literal(at, "-") || scan_literal(at, "..") || scan_literal(at, "–"))
        last = scan_day(at);
    if (day < 0 || last < 0)
        return 0;
    unsigned days = 1U << last;
    for (; day != last; day = (day + 1) % 7)
        days |= 1U << day;
    return days;
}

bool value_days(const char *text, uint8_t *out, struct error *error)
{
    const char *at = text;
    unsigned days = 0;
    do {
        unsigned more = scan_days(&at);
        if (!more)
            return error_set(error, "'%.200s' is not days such as mon-fri or sat, sun", text);
        days |= more;
        scan_literal(&at, ",");
    } while (*at);
    *out = (uint8_t)days;
    return true;
}
