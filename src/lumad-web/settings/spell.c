/* People may type a value in many ways. The page gets it in one, and needs no parsers of its own.
 */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "../settings.h"
#include "util/json.h"
#include "util/value.h"

#define SPELLING_SIZE 64

static json_t *spell_days(uint8_t days)
{
    static const char *const names[] = {"sun", "mon", "tue", "wed", "thu", "fri", "sat"};
    char text[SPELLING_SIZE] = "", *end = text;
    for (int day = 1; day <= 7; day++)
        if (days >> day % 7 & 1)
            end = stpcpy(stpcpy(end, end == text ? "" : ","), names[day % 7]);
    return json_string(text);
}

static json_t *spell_time(int seconds)
{
    int hours = seconds / 3600, minutes = seconds / 60 % 60;
    return seconds % 60 ? json_sprintf("%02d:%02d:%02d", hours, minutes, seconds % 60)
                        : json_sprintf("%02d:%02d", hours, minutes);
}

/* An open end is empty. */
static void spell_day(char text[SPELLING_SIZE], int32_t day, bool yearly)
{
    struct tm date;
    time_t midnight = (time_t)day * DAY_SECONDS;
    text[0] = '\0';
    if (yearly)
        snprintf(text, SPELLING_SIZE, "%02d-%02d", (int)day / 100, (int)day % 100);
    else if (day != DAY_EARLIEST && day != DAY_LATEST && gmtime_r(&midnight, &date))
        strftime(text, SPELLING_SIZE, "%F", &date);
}

static json_t *spell_dates(struct date_range dates)
{
    char first[SPELLING_SIZE], last[SPELLING_SIZE];
    spell_day(first, dates.first, dates.yearly);
    spell_day(last, dates.last, dates.yearly);
    return json_sprintf("%s..%s", first, last);
}

static bool is_yes_or_no(const char *key)
{
    return name_equal(key, "enabled") || name_equal(key, "sound") || name_equal(key, "overlays") ||
           name_equal(key, "pair") || name_equal(key, "sync");
}

json_t *settings_spell(const char *key, const char *value)
{
    struct error error;
    struct date_range dates;
    usec_t hold;
    uint8_t days;
    int seconds;
    bool yes;
    if (name_equal(key, "days") && value_days(value, &days, &error))
        return spell_days(days);
    /* The daemon takes a bare hour only beside a time on the 24-hour clock. */
    if ((name_equal(key, "from") || name_equal(key, "until")) &&
        value_span_time(value, "23:00", &seconds, &error))
        return spell_time(seconds);
    if (name_equal(key, "dates") && value_dates(value, &dates, &error))
        return spell_dates(dates);
    if (name_equal(key, "hold") && value_duration(value, &hold, &error))
        return json_sprintf("%.14gs", (double)hold / SECOND);
    if (name_equal(key, "hold") && value_is(value, "forever"))
        return json_string("forever");
    if (name_equal(key, "power"))
        return json_string(value_bool(value, &yes, &error) && yes ? "on" : "off");
    if (is_yes_or_no(key) && value_bool(value, &yes, &error))
        return json_string(yes ? "yes" : "no");
    return json_text(value);
}
