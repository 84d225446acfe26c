/* Makes a slide's caption from its file. */
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "image/photo.h"
#include "util/text.h"

#define SEPARATOR " · "
#define LONGEST_DESCRIPTION 240 /* characters; a corner has room for a few lines */

/* The locale's own way to write a date, but always with the century. */
static void choose_format(char *format, size_t size, locale_t locale, enum date_precision precision)
{
    const char *own = nl_langinfo_l(D_FMT, locale);
    /* Without a locale it would be 05/12/19, which half the world reads as December. */
    if (strcmp(own, "%m/%d/%y") == 0)
        own = "%-d %B %Y";
    snprintf(format, size, "%s",
             precision == DATE_DAY     ? own
             : precision == DATE_MONTH ? "%OB %Y"
                                       : "%Y");
    char *year = strstr(format, "%y");
    if (year)
        year[1] = 'Y';
}

static void write_date(char *text, size_t size, struct photo_date date)
{
    time_t seconds = (time_t)date.seconds;
    struct tm day;
    if (date.precision == DATE_NONE || seconds != date.seconds ||
        !(date.is_utc ? localtime_r(&seconds, &day) : gmtime_r(&seconds, &day)))
        return;
    /* A locale that is named but not installed must not cost the date. */
    locale_t locale = newlocale(LC_TIME_MASK, "", (locale_t)0);
    if (!locale && !(locale = newlocale(LC_TIME_MASK, "C", (locale_t)0)))
        return;
    char format[128];
    choose_format(format, sizeof(format), locale, date.precision);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (!strftime_l(text, size, format, &day, locale) || !text_is_utf8(text))
        strftime(text, size, date.precision == DATE_DAY ? "%Y-%m-%d" : "%Y-%m", &day);
#pragma GCC diagnostic pop
    freelocale(locale);
}

static void write_description(char *text, size_t size, const char *description)
{
    const char *end = description;
    for (int i = 0; i < LONGEST_DESCRIPTION; i++)
        end += text_character_size(end);
    const char *space = *end ? memrchr(description, ' ', end - description) : NULL;
    if (space && space - description > LONGEST_DESCRIPTION / 2)
        end = space;
    snprintf(text, size, "%.*s%s", (int)(end - description), description, *end ? "…" : "");
}

static void write_folder(char *text, size_t size, const char *path)
{
    const char *end = strrchr(path, '/'), *start = end ? memrchr(path, '/', end - path) : NULL;
    if (start)
        snprintf(text, size, "%.*s", (int)(end - start - 1), start + 1);
}

static void write_name(char *text, size_t size, const char *path)
{
    const char *name = basename(path), *ending = strrchr(name, '.');
    snprintf(text, size, "%.*s", (int)(ending ? (size_t)(ending - name) : strlen(name)), name);
}

void photo_caption(struct slide_spec *spec, int fd)
{
    if (spec->caption[0] || !spec->caption_from.parts[0] || fd < 0)
        return;
    struct photo photo;
    photo_read(fd, &photo);
    for (const uint8_t *part = spec->caption_from.parts; *part != CAPTION_END; part++) {
        char text[DESCRIPTION_LIMIT] = "";
        if (*part == CAPTION_DATE)
            write_date(text, sizeof(text), photo.taken);
        else if (*part == CAPTION_DESCRIPTION)
            write_description(text, sizeof(text), photo.description);
        else if (*part == CAPTION_FOLDER)
            write_folder(text, sizeof(text), spec->image);
        else
            write_name(text, sizeof(text), spec->image);
        size_t length = strlen(spec->caption);
        if (text[0])
            snprintf(spec->caption + length, sizeof(spec->caption) - length, "%s%s",
                     length ? SEPARATOR : "", text);
    }
}
