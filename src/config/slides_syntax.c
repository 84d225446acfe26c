/* The text of a slides.ini: its encoding, and how names and values are spelled in it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "slides_parts.h"
#include "spec/file_ending.h"
#include "util/text_decode.h"

enum slides_ini_name slides_ini_name(const char *name)
{
    static const char *const misnamed[] = {"slides.ini.rtf", "slides.ini.ini", "slide.ini"};
    if (strcasecmp(name, SLIDES_INI) == 0 || strcasecmp(name, SLIDES_INI ".txt") == 0)
        return SLIDES_INI_YES;
    for (size_t i = 0; i < COUNT_OF(misnamed); i++)
        if (strcasecmp(name, misnamed[i]) == 0)
            return SLIDES_INI_MISNAMED;
    return SLIDES_INI_NO;
}

/* The shorter one wins, and then the one in lower case, in whatever order a folder lists them. */
bool slides_ini_name_wins(const char *name, const char *other)
{
    if (*other && strlen(name) != strlen(other))
        return strlen(name) < strlen(other);
    return strcmp(name, other) > 0;
}

char *slides_ini_decode(const void *bytes, size_t size, bool *guessed, struct error *error)
{
    *guessed = false;
    if (size > SLIDES_INI_BYTE_LIMIT) {
        error_set(error, "it is larger than %d MiB", SLIDES_INI_BYTE_LIMIT >> 20);
        return NULL;
    }
    return text_decode(bytes, size, guessed, error);
}

enum quote { QUOTE_NONE, QUOTE_SINGLE, QUOTE_DOUBLE };

/* The kind of quotation mark at `text`, straight or curly, and its length. */
static enum quote quote_at(const char *text, size_t *length)
{
    static const char *const marks[] = {"'",  "\u2018", "\u2019", "\u201a",
                                        "\"", "\u201c", "\u201d", "\u201e"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (*text == *marks[i] && strncmp(text, marks[i], *length = strlen(marks[i])) == 0)
            return i < COUNT_OF(marks) / 2 ? QUOTE_SINGLE : QUOTE_DOUBLE;
    return QUOTE_NONE;
}

/* Whether nothing but a comment is left of the line. */
static bool at_line_end(const char *text)
{
    return strchr(";#", *text_skip_spaces(text));
}

/* Whether nothing but the closing bracket and a comment is left of the line. */
static bool at_header_end(const char *text)
{
    text = text_skip_spaces(text);
    return *text == ']' && at_line_end(text + 1);
}

/*
 * If `text` starts with a quote that is closed where `is_end` holds, cuts both off and returns what
 * is between them. Else NULL.
 */
static char *cut_quotes(char *text, bool escapes, bool (*is_end)(const char *text))
{
    size_t opening, closing;
    enum quote kind = quote_at(text, &opening);
    for (char *at = kind ? text + opening : ""; *at; at++) {
        if (escapes && at[0] == '\\' && at[1]) {
            at++;
        } else if (quote_at(at, &closing) == kind && is_end(at + closing)) {
            *at = '\0';
            return text + opening;
        }
    }
    return NULL;
}

/* Resolves \", \\ and \xNN in place. Any other backslash stays. */
static void unescape(char *text)
{
    char *to = text;
    while (*text) {
        char digits[3] = "";
        if (text[0] == '\\' && text[1] == 'x' && text[2])
            memcpy(digits, text + 2, 2);
        long byte = strspn(digits, "0123456789abcdefABCDEF") == 2 ? strtol(digits, NULL, 16) : 0;
        if (byte) {
            *to++ = (char)byte;
            text += 4;
            continue;
        }
        text += text[0] == '\\' && text[1] && strchr("\\\"'", text[1]);
        *to++ = *text++;
    }
    *to = '\0';
}

/* The bracket that ends a header. Brackets in the name pair up; failing that, it is the last. */
static char *closing_bracket(char *name)
{
    int depth = 0;
    for (char *at = name; *at; at++) {
        if (*at == ']' && depth <= 0 && at_line_end(at + 1))
            return at;
        depth += (*at == '[') - (*at == ']');
    }
    return strrchr(name, ']');
}

/* An unquoted path, as Windows or a shell would write it, in its plain form. */
static char *plain_path(char *name)
{
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    while (strncmp(name, "./", 2) == 0 || strncmp(name, "**/", 3) == 0)
        name = strchr(name, '/') + 1;
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/';)
        name[--length] = '\0';
    return name;
}

bool slides_is_header(const char *line)
{
    size_t length = strcspn(line, "=:]\r\n");
    if (*line == '[' || line[length] == ']')
        return true;
    if (line[length] == '=' || line[length] == ':')
        return false;
    /* A file's name alone, unless it is a key's value, as in `transition mask.png`. */
    char *copy = strndup(line, strcspn(line, ";\r\n"));
    if (!copy)
        return false;
    char *name = text_trim(copy);
    bool is_name = file_ending(name, strlen(name)) != ENDING_UNKNOWN;
    name[strcspn(name, SPACES)] = '\0';
    is_name = is_name && !slides_key_meant(name);
    free(copy);
    return is_name;
}

bool slides_split_header(char *line, struct slides_section *section, struct error *error)
{
    bool good = *line == '[';
    char *name = (char *)text_skip_spaces(line + good);
    char *quoted = cut_quotes(name, true, at_header_end);
    if (quoted) {
        unescape(name = quoted);
    } else {
        char *end = closing_bracket(name);
        good = good && end && at_line_end(end + 1);
        *(end ? end : name + strcspn(name, ";")) = '\0';
        name = plain_path(text_trim(name));
        section->is_glob = strpbrk(name, "*?[");
    }
    section->name = name;
    if (!good)
        return error_set(error, "a section header is [NAME], alone on its line");
    if (!*name)
        return error_set(error, "the section has no name; [*] is for all files");
    if (*name == '/' || strncmp(name, "../", 3) == 0 || (*name && strncmp(name + 1, ":/", 2) == 0))
        return error_set(error, "a section names a file in this folder or below, as in [menu.png]");
    return true;
}

bool slides_split_entry(char *line, struct entry *entry, struct error *error)
{
    char *separator = strpbrk(line, "=:");
    char *value = separator ? (char *)text_skip_spaces(separator + 1) : "";
    char *quoted = *value & 0x80 ? cut_quotes(value, false, at_line_end) : NULL;
    if (quoted)
        *value = '\0';
    if (!ini_split_entry(line, entry, error))
        return false;
    if (quoted)
        entry->value = quoted;
    return true;
}

/* Whether a name reads back the same without quotes. */
static bool is_plain_name(const char *name)
{
    size_t length;
    if (!*name || strpbrk(name, "[]*?\\\";#") || quote_at(name, &length) ||
        text_skip_spaces(name) != name)
        return false;
    for (const char *at = name; *at; at += length)
        if (!(length = text_character_size(at)) || (unsigned char)*at < ' ' ||
            !*text_skip_spaces(at))
            return false;
    return true;
}

char *slides_ini_spell_name(const char *name)
{
    if (is_plain_name(name))
        return strdup(name);
    char *spelled = malloc(4 * strlen(name) + 3), *to = spelled;
    if (!spelled)
        return NULL;
    *to++ = '"';
    for (size_t length; *name; name += length) {
        size_t unused;
        length = text_character_size(name);
        /* A curly quote could close the name too. */
        if (!length || (unsigned char)*name < ' ' ||
            (*name != '"' && quote_at(name, &unused) == QUOTE_DOUBLE)) {
            to += sprintf(to, "\\x%02x", (unsigned char)*name);
            length = 1;
            continue;
        }
        if (*name == '"' || *name == '\\')
            *to++ = '\\';
        to = mempcpy(to, name, length);
    }
    memcpy(to, "\"", 2);
    return spelled;
}

static bool reads_back_as(const char *spelled, const char *value)
{
    char *line;
    if (asprintf(&line, "key = %s", spelled) < 0)
        return false;
    struct entry entry = {0};
    struct error error;
    bool same =
        slides_split_entry(text_trim(line), &entry, &error) && strcmp(entry.value, value) == 0;
    free(line);
    return same;
}

char *slides_ini_spell_value(const char *value)
{
    static const char *const quotes[][2] = {
        {"", ""}, {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    if (strpbrk(value, "\r\n") || !text_is_utf8(value))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        char *spelled;
        if (asprintf(&spelled, "%s%s%s", quotes[i][0], value, quotes[i][1]) < 0)
            return NULL;
        if (reads_back_as(spelled, value))
            return spelled;
        free(spelled);
    }
    return NULL;
}
