/* Turns what the readers find into a date and a line of text, and weeds out what means nothing. */
#include <ctype.h>
#include <fnmatch.h>
#include <iconv.h>
#include <string.h>

#include "metadata.h"
#include "util/text.h"

#define FIRST_YEAR 1800
#define LAST_YEAR 2200
#define DAY 86400

static void offer(struct metadata *metadata, enum date_source source, struct photo_date date)
{
    /* A clock that was never set starts on the first day of 1970, in some time zone. */
    bool unset = date.precision == DATE_DAY && date.seconds > -DAY / 2 && date.seconds < DAY;
    if (unset || source <= metadata->date_source)
        return;
    metadata->photo->taken = date;
    metadata->date_source = source;
}

/* Reads a number of exactly so many digits, and a separator if one follows. -1 if there is none. */
static int take_digits(const char **at, int count)
{
    int value = 0;
    for (int i = 0; i < count; i++) {
        if (!isdigit((unsigned char)(*at)[i]))
            return -1;
        value = value * 10 + (*at)[i] - '0';
    }
    *at += count;
    *at += **at && strchr(":-/. T", **at);
    return value;
}

/* Not timegm(), since time_t may have 32 bits. The year starts in March, after the leap day. */
static int64_t days_since_1970(int year, int month, int day)
{
    enum { DAYS_BEFORE_1970 = 719468 };
    year -= month <= 2;
    return (int64_t)year * 365 + year / 4 - year / 100 + year / 400 +
           (153 * ((month + 9) % 12) + 2) / 5 + day - 1 - DAYS_BEFORE_1970;
}

void metadata_offer_date(struct metadata *metadata, enum date_source source, const void *text,
                         size_t size)
{
    char copy[64] = "";
    memcpy(copy, text, MIN_OF(size, sizeof(copy) - 1));
    const char *at = text_skip_spaces(copy);
    int year = take_digits(&at, 4), month = take_digits(&at, 2), day = take_digits(&at, 2);
    if (year < FIRST_YEAR || year > LAST_YEAR || month > 12)
        return;
    struct photo_date date = {.precision = month < 1 ? DATE_YEAR : day < 1 ? DATE_MONTH : DATE_DAY};
    month = MAX_OF(month, 1);
    int64_t days = days_since_1970(year, month, date.precision == DATE_DAY ? day : 1);
    if (days >= days_since_1970(year + month / 12, month % 12 + 1, 1))
        return;
    date.seconds = days * DAY;
    for (int unit = 3600; unit && date.precision == DATE_DAY; unit /= 60) {
        int count = take_digits(&at, 2);
        date.seconds += (int64_t)MAX_OF(count, 0) * unit;
    }
    offer(metadata, source, date);
}

void metadata_offer_time(struct metadata *metadata, enum date_source source, int64_t seconds)
{
    if (seconds > 0 && seconds < days_since_1970(LAST_YEAR, 1, 1) * DAY)
        offer(metadata, source, (struct photo_date){DATE_DAY, seconds, true});
}

/* What cameras and programs write where the user has written nothing. */
static bool is_boilerplate(const char *text)
{
    static const char *const patterns[] = {
        "digital camera", "olympus digital camera", "*minolta digital camera",
        "sanyo digital camera", "samsung digital camera", "kodak digital still camera",
        "ge digital camera", "pentax digital camera", "digital stillcamera", "sony dsc", "samsung",
        "samsung csc", "samsung camera pictures", "<samsung *>", "<kenox *>", "<digimax *>",
        "<vluu *>", "exif_jpeg*", "jpeg image", "my beautiful picture", "camera", "default",
        "untitled", "null", "screenshot", "lead technologies inc.*", "created with gimp",
        "created with the gimp", "created by *photoshop*", "file written by adobe*",
        "processed with vsco*", "oplus_*", "optimized by jpegmini*", "this video is about *",
        /* Huawei's names for its modes */
        "dav", "sdr", "mde", "cof", "rbt", "hdr", "bty", "ptr", "nor", "oznor*", "edf", "fbt",
        "rhdr", "smart", "rpt", "btr", "btf",
        /* the file's name on the card */
        "dcim[/\\]*", "dsc[_fn0-9][0-9][0-9][0-9][0-9]*", "img_[0-9][0-9][0-9][0-9]*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], text, FNM_CASEFOLD | FNM_NOESCAPE) == 0)
            return true;
    return !text[strspn(text, " .-_?*")];
}

/* Copies whole characters, with one space for each run of spaces and control characters. */
static void copy_as_line(char *line, size_t room, const char *text)
{
    size_t length = 0;
    bool gap = false;
    for (size_t size; (size = text_character_size(text)) && length + size + 2 <= room;
         text += size) {
        if ((unsigned char)*text <= ' ' || *text == 0x7f) {
            gap = length > 0;
            continue;
        }
        if (gap)
            line[length++] = ' ';
        gap = false;
        memcpy(line + length, text, size);
        length += size;
    }
    line[length] = '\0';
}

static void offer_utf8(struct metadata *metadata, enum text_source source, const char *text)
{
    char line[DESCRIPTION_LIMIT];
    copy_as_line(line, sizeof(line), text);
    if (source <= metadata->text_source || is_boilerplate(line))
        return;
    memcpy(metadata->photo->description, line, strlen(line) + 1);
    metadata->text_source = source;
}

/* Offers as much of the text as can be converted. */
static void offer_encoded(struct metadata *metadata, enum text_source source, const char *encoding,
                          const void *text, size_t size)
{
    char utf8[DESCRIPTION_LIMIT] = "", *in = (char *)text, *out = utf8;
    size_t room = sizeof(utf8) - 1;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return;
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    offer_utf8(metadata, source, utf8);
}

void metadata_offer_text(struct metadata *metadata, enum text_source source, const void *text,
                         size_t size)
{
    enum { LONGEST_CHARACTER = 4 };
    char copy[DESCRIPTION_LIMIT + LONGEST_CHARACTER] = "";
    memcpy(copy, text, MIN_OF(size, sizeof(copy) - 1));
    size_t valid = 0;
    for (size_t step; (step = text_character_size(copy + valid));)
        valid += step;
    if (!copy[valid] || valid >= DESCRIPTION_LIMIT)
        offer_utf8(metadata, source, copy);
    else
        offer_encoded(metadata, source, "WINDOWS-1252", copy, strlen(copy));
}

void metadata_offer_wide_text(struct metadata *metadata, enum text_source source, const void *text,
                              size_t size)
{
    offer_encoded(metadata, source, "UTF-16LE", text, size);
}
