/* [schedule NAME], and the calendar keys that it shares with scenes. */
#include <stdlib.h>
#include <string.h>

#include "parts.h"
#include "synonyms.h"

static bool limit(const struct assignment *to)
{
    ((struct calendar *)to->field)->limited = true;
    return true;
}

/* Where a value looks meant for another of the calendar keys, says which. Returns false. */
static bool refuse(const struct assignment *to, struct error *error)
{
    const char *text = to->text, *key = to->key->name;
    struct error ignored;
    struct date_range dates;
    uint8_t days;
    if (value_days(text, &days, &ignored))
        return error_set(error, "'%.200s' names days of the week, which go in `days`", text);
    /* `9-17` reads as a yearly date, but more likely means hours. */
    if (value_dates(text, &dates, &ignored) && (!dates.yearly || !strchr(text, '-'))) {
        bool single = dates.first == dates.last && !dates.yearly;
        return error_set(error, "'%.200s' is a date, which goes in `dates`: dates = %s%.200s%s",
                         text, single && name_equal(key, "until") ? ".." : "", text,
                         single && name_equal(key, "from") ? ".." : "");
    }
    if (name_equal(key, "days") || name_equal(key, "dates"))
        return strchr(text, ':') &&
               error_set(error, "%s; times of day go in `from` and `until`", error->text);
    if (strpbrk(text, "-/") || strchr(text, '.') != strrchr(text, '.'))
        error_set(error,
                  "%s; `from` and `until` take one time of day each, and dates go in `dates`",
                  error->text);
    return false;
}

static bool parse_days(const struct assignment *to, struct error *error)
{
    struct calendar *calendar = to->field;
    return value_days(to->text, &calendar->days, error) ? limit(to) : refuse(to, error);
}

static bool parse_span_end(const struct assignment *to, const char *other_key, int *seconds,
                           struct error *error)
{
    const char *other = to->section ? section_value(to->section, other_key) : NULL;
    return value_span_time(to->text, other, seconds, error) || refuse(to, error);
}

static bool parse_from(const struct assignment *to, struct error *error)
{
    int from;
    if (!parse_span_end(to, "until", &from, error))
        return false;
    if (from == DAY_SECONDS)
        return error_set(error, "24:00 is the end of a day; it starts at 0:00");
    ((struct calendar *)to->field)->from = from;
    return limit(to);
}

static bool parse_until(const struct assignment *to, struct error *error)
{
    return parse_span_end(to, "from", &((struct calendar *)to->field)->until, error) && limit(to);
}

static bool parse_dates(const struct assignment *to, struct error *error)
{
    struct calendar *calendar = to->field;
    return value_dates(to->text, &calendar->dates, error) ? limit(to) : refuse(to, error);
}

static const struct key_type key_days = {.parse = parse_days}, key_from = {.parse = parse_from},
                             key_until = {.parse = parse_until}, key_dates = {.parse = parse_dates};

static const struct key calendar_keys[] = {
    {"days", &key_days, 0, "daily", .help = "days of the week"},
    {"from", &key_from, 0, "0:00", .help = "the time at which it starts"},
    {"until", &key_until, 0, "24:00", .help = "the time at which it has ended"},
    {"dates", &key_dates, 0, NULL, .help = "the first and last day"},
};

const struct key_table calendar_table = {calendar_keys, COUNT_OF(calendar_keys)};

void calendar_init(struct calendar *calendar)
{
    *calendar = CALENDAR_ALWAYS;
}

bool entry_holds_date(const struct entry *entry)
{
    struct date_range dates;
    int time;
    struct error error;
    /* A bare number, as in `size = 20`, is not taken for an hour. */
    return entry->value &&
           (value_dates(entry->value, &dates, &error) ||
            (strpbrk(entry->value, ":mM") && value_time(entry->value, &time, &error)));
}

struct action {
    const struct playlist *playlist;
    bool power;
    int brightness;
};

static bool parse_power(const struct assignment *to, struct error *error)
{
    if (value_is(to->text, "standby")) {
        *(bool *)to->field = false;
        return true;
    }
    return value_bool(to->text, to->field, error) ||
           error_set(error, "'%.200s' is neither on nor off; a schedule can only switch the screen",
                     to->text);
}

static bool parse_brightness(const struct assignment *to, struct error *error)
{
    return value_brightness(to->text, to->field, error);
}

static const struct key_type key_power = {.parse = parse_power};
static const struct key_type key_brightness = {"N%", .parse = parse_brightness};

static const struct key action_keys[] = {
    {"playlist", &key_playlist, offsetof(struct action, playlist), NULL, .help = "what plays"},
    {"power", &key_power, offsetof(struct action, power), "on", .help = "off: the screen is off"},
    {"brightness", &key_brightness, offsetof(struct action, brightness), NULL,
     .help = "dims the screen"},
};

const struct key_table action_table = {action_keys, COUNT_OF(action_keys)};

static bool schedule_read(struct build *build, const struct section *section,
                          struct schedule *schedule)
{
    struct action action = {0};
    struct table_binding bindings[] = {
        {&action_table, .target = &action},
        {&calendar_table, .target = &schedule->calendar},
    };
    table_set_defaults(&action_table, &action);
    calendar_init(&schedule->calendar);

    struct report *report = &build->config->report;
    if (!build_apply(build, section, bindings, COUNT_OF(bindings))) {
        report_warning(report, &section->origin, NULL, "[schedule %s] is left out: it has errors",
                       section->name);
        return false;
    }
    if (action.power && !action.playlist && !action.brightness) {
        report_error(report, &section->origin, NULL,
                     "[schedule %s] is left out: it needs a playlist, a brightness, or power = off",
                     section->name);
        return false;
    }
    if (!action.power && action.playlist)
        report_warning(report, &binding_given(&bindings[0], "playlist")->origin, "playlist",
                       "has no effect with power = off");
    const struct entry *power = binding_given(&bindings[0], "power");
    if (power && action.power && !action.playlist)
        report_warning(report, &power->origin, "power", "`on` has no effect without a playlist");
    schedule->playlist = action.power ? action.playlist : NULL;
    schedule->off = !action.power;
    schedule->brightness = action.brightness;
    return true;
}

bool schedules_build(struct build *build)
{
    struct config *config = build->config;
    const struct ini *ini = config->ini;
    config->schedules = calloc(ini_count(ini, SECTION_SCHEDULE) + 1, sizeof(*config->schedules));
    if (!config->schedules)
        return false;
    for (size_t i = 0; i < ini->count; i++) {
        const struct section *section = &ini->sections[i];
        struct schedule schedule = {0};
        if (section->kind != SECTION_SCHEDULE || !schedule_read(build, section, &schedule))
            continue;
        /* A schedule must not replace the playlist that the command line asks for. */
        if (build->source->path_count)
            schedule.playlist = NULL;
        if (build->source->demo || !(schedule.playlist || schedule.off || schedule.brightness))
            continue;
        if (!(schedule.name = strdup(section->name)))
            return false;
        config->schedules[config->schedule_count++] = schedule;
    }
    return true;
}
