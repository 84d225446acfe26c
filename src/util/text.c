#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEAREST_LIMIT 64

char name_fold(char c)
{
    if (c >= 'A' && c <= 'Z')
        return (char)(c - 'A' + 'a');
    return c == '_' ? '-' : c;
}

int name_compare(const char *a, const char *b)
{
    for (; *a && name_fold(*a) == name_fold(*b); a++, b++)
        ;
    return (unsigned char)name_fold(*a) - (unsigned char)name_fold(*b);
}

bool name_equal(const char *a, const char *b)
{
    return name_compare(a, b) == 0;
}

/* Insertions, deletions, substitutions and swaps of neighbours. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    uint8_t cost[NEAREST_LIMIT + 1][NEAREST_LIMIT + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i > 0 && j > 0) {
                least = cost[i - 1][j - 1] + (name_fold(a[i - 1]) != name_fold(b[j - 1]));
                least = MIN_OF(least, MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && name_fold(a[i - 1]) == name_fold(b[j - 2]) &&
                name_fold(a[i - 2]) == name_fold(b[j - 1]))
                least = MIN_OF(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a_length][b_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    int typed = (int)strnlen(nearest->typed, NEAREST_LIMIT + 1);
    int offered = (int)strnlen(candidate, NEAREST_LIMIT + 1);
    /* Numbers get no suggestions by spelling: -90 is not a typo for 90. */
    if (typed > NEAREST_LIMIT || offered > NEAREST_LIMIT ||
        !candidate[strspn(candidate, "0123456789")])
        return;
    int limit = (MAX_OF(typed, offered) + 1) / 3;
    bool is_part = typed >= 3 && strcasestr(candidate, nearest->typed);
    /* The distance is at least the difference in length. */
    if (!is_part && abs(typed - offered) > limit)
        return;
    int distance = edit_distance(nearest->typed, typed, candidate, offered);
    if ((is_part || distance <= limit) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool nearest_suggest(const struct nearest *nearest, struct error *error)
{
    return nearest->best && error_set(error, "%s; did you mean '%s'?", error->text, nearest->best);
}

/* Drops `.` and empty components. `..` stays, since what it means depends on symlinks. */
static void path_tidy(char *path)
{
    char *to = path;
    for (const char *from = path; *(from += strspn(from, "/"));) {
        size_t length = strcspn(from, "/");
        if (length != 1 || *from != '.') {
            *to++ = '/';
            memmove(to, from, length);
            to += length;
        }
        from += length;
    }
    if (to == path)
        to++;
    *to = '\0';
}

char *path_absolute(const char *folder, const char *path)
{
    if (*path == '/' || !folder)
        folder = "";
    char *cwd = NULL;
    if (*path != '/' && *folder != '/' && !(cwd = getcwd(NULL, 0)))
        return NULL;
    char *whole;
    if (asprintf(&whole, "%s/%s/%s", cwd ? cwd : "", folder, path) < 0)
        whole = NULL;
    else
        path_tidy(whole);
    free(cwd);
    return whole;
}

char *path_folder(const char *path)
{
    return strndup(path, (size_t)(basename(path) - path));
}

char *text_escape_glob(const char *text)
{
    char *escaped = calloc(strlen(text) + 1, 2);
    for (char *to = escaped; to && *text; *to++ = *text++)
        if (strchr("*?[\\", *text))
            *to++ = '\\';
    return escaped;
}

const char *text_skip_spaces(const char *text)
{
    for (;;) {
        text += strspn(text, SPACES);
        if (strncmp(text, "\u00a0", 2) != 0 && strncmp(text, "\u202f", 3) != 0)
            return text;
        text += text_character_size(text);
    }
}

char *text_trim(char *text)
{
    char *start = (char *)text_skip_spaces(text), *end = start;
    for (char *at = start; *at; at = (char *)text_skip_spaces(end))
        end = at + 1;
    *end = '\0';
    return start;
}

size_t text_character_size(const char *text)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x80)
        return byte[0] != 0;
    if (byte[0] < 0xc0 || byte[0] > 0xf4)
        return 0;
    size_t size = 2 + (byte[0] >= 0xe0) + (byte[0] >= 0xf0);
    uint32_t code = byte[0] & (0x7f >> size);
    for (size_t i = 1; i < size; i++) {
        if ((byte[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (byte[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest[size] || code > 0x10ffff || surrogate ? 0 : size;
}

bool text_is_utf8(const char *text)
{
    for (size_t size; (size = text_character_size(text));)
        text += size;
    return !*text;
}

char *text_valid_utf8(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    if (text_is_utf8(text))
        return strdup(text);
    char *copy = calloc(strlen(text) + 1, strlen(replacement));
    for (char *to = copy; to && *text;) {
        size_t size = text_character_size(text);
        to = size ? mempcpy(to, text, size) : stpcpy(to, replacement);
        text += size ? size : 1;
    }
    return copy;
}
