#include "edit/ini_edit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/key_names.h"
#include "ini_lines.h"
#include "util/text.h"

#define TOO_LARGE "an ini file is limited to 1 MiB"

static const char *const quotes[] = {"", "\"", "'"};

static bool check_is_text(const struct ini_text *text, struct error *error)
{
    return (strlen(text->bytes) == text->length && (unsigned char)*text->bytes < 0xfe) ||
           error_set(error, "it is UTF-16 or not text at all; save it as UTF-8");
}

bool ini_text_init(struct ini_text *text, const char *bytes, size_t length, struct error *error)
{
    *text = (struct ini_text){.length = length};
    if (length > INI_BYTE_LIMIT)
        return error_set(error, TOO_LARGE);
    if (!(text->bytes = calloc(length + 1, 1)))
        return error_set(error, "out of memory");
    memcpy(text->bytes, bytes, length);
    return check_is_text(text, error);
}

static bool read_all(struct ini_text *text, int fd, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
        return error_set(error, "it is not a regular file");
    if (status.st_size > INI_BYTE_LIMIT)
        return error_set(error, TOO_LARGE);
    size_t size = (size_t)status.st_size;
    if (!(text->bytes = calloc(size + 1, 1)))
        return error_set(error, "out of memory");
    ssize_t got;
    while ((got = read(fd, text->bytes + text->length, size - text->length)) > 0)
        text->length += (size_t)got;
    return got == 0 ? check_is_text(text, error) : error_set(error, "%s", strerror(errno));
}

bool ini_text_read(struct ini_text *text, int fd, struct error *error)
{
    *text = (struct ini_text){0};
    if (fd < 0)
        return errno == ENOENT ? ini_text_init(text, "", 0, error)
                               : error_set(error, "%s", strerror(errno));
    bool good = read_all(text, fd, error);
    close(fd);
    return good;
}

void ini_text_finish(struct ini_text *text)
{
    free(text->bytes);
    *text = (struct ini_text){0};
}

/* Replaces the bytes [from, to) with `with` and then `ending`. Neither may lie in the text. */
static bool replace(struct ini_text *text, size_t from, size_t to, const char *with,
                    const char *ending, struct error *error)
{
    size_t size = strlen(with) + strlen(ending), length = text->length - (to - from) + size;
    if (length > INI_BYTE_LIMIT)
        return error_set(error, TOO_LARGE);
    char *bytes = realloc(text->bytes, MAX_OF(length, text->length) + 1);
    if (!bytes)
        return error_set(error, "out of memory");
    memmove(bytes + from + size, bytes + to, text->length - to + 1);
    char *rest = mempcpy(bytes + from, with, strlen(with));
    while (*ending)
        *rest++ = *ending++;
    text->bytes = bytes;
    text->length = length;
    return true;
}

/* Gives the last line an ending if it has none, so that lines can follow it. */
static bool end_last_line(struct ini_text *text, struct error *error)
{
    size_t length = text->length;
    return ini_line_at(text, 0).start == length || strchr("\r\n", text->bytes[length - 1]) ||
           replace(text, length, length, "", ini_newline(text), error);
}

size_t ini_edit_count(const struct ini_text *text)
{
    size_t count = 0;
    for (struct ini_line line = {0}; line.next < text->length;) {
        line = ini_line_at(text, line.next);
        count += line.kind == LINE_HEADER;
    }
    return count;
}

static bool is_header_of(const char *line, size_t length, enum section_kind kind, const char *name)
{
    struct parsed_line parsed;
    bool same = parsed_line_init(&parsed, line, length) && parsed.section &&
                parsed.section->kind == kind && name_equal(parsed.section->name, name);
    parsed_line_finish(&parsed);
    return same;
}

size_t ini_edit_find(const struct ini_text *text, enum section_kind kind, const char *name,
                     size_t from)
{
    for (size_t at = 0, section = 0; at < text->length;) {
        struct ini_line line = ini_line_at(text, at);
        at = line.next;
        if (line.kind == LINE_HEADER && section++ >= from &&
            is_header_of(text->bytes + line.start, line.end - line.start, kind, name))
            return section - 1;
    }
    return INI_NO_SECTION;
}

/* Whether the line that ends just before the offset has something on it. */
static bool follows_text(const struct ini_text *text, size_t offset)
{
    struct ini_line line = {.kind = LINE_BLANK};
    while (line.next < offset)
        line = ini_line_at(text, line.next);
    return line.kind != LINE_BLANK;
}

bool ini_edit_insert(struct ini_text *text, size_t before, const char *lines, struct error *error)
{
    if (!end_last_line(text, error))
        return false;
    const char *newline = ini_newline(text);
    size_t at = ini_span_of(text, before).start;
    bool ended = !*lines || strchr("\r\n", lines[strlen(lines) - 1]);
    /* Blank lines set it off from its neighbours. */
    return (at == text->length || replace(text, at, at, "", newline, error)) &&
           replace(text, at, at, lines, ended ? "" : newline, error) &&
           (!follows_text(text, at) || replace(text, at, at, "", newline, error));
}

static bool check_is_one_line(const char *words, struct error *error)
{
    for (const char *at = words; *at; at++)
        if ((unsigned char)*at < ' ' && *at != '\t')
            return error_set(error, "a line break or control character cannot be saved here");
    return true;
}

size_t ini_edit_add(struct ini_text *text, enum section_kind kind, const char *name,
                    struct error *error)
{
    if (!check_is_one_line(name, error))
        return INI_NO_SECTION;
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        char *header;
        if (asprintf(&header, "[%s%s%s%s%s]", section_word(kind), *name ? " " : "", quotes[i], name,
                     quotes[i]) < 0)
            break;
        bool fits = is_header_of(header, strlen(header), kind, name);
        bool added = fits && ini_edit_insert(text, INI_NO_SECTION, header, error);
        free(header);
        if (fits)
            return added ? ini_edit_count(text) - 1 : INI_NO_SECTION;
    }
    error_set(error, "'%.200s' cannot be the name of a %s", name, section_word(kind));
    return INI_NO_SECTION;
}

/* Removes a header or an entry, and leaves its comment. `*next` gets where the next line starts. */
static bool remove_line(struct ini_text *text, struct ini_line line, size_t *next,
                        struct error *error)
{
    size_t comment = ini_line_comment(text, line);
    size_t from = comment < line.end ? line.content : line.start;
    size_t to = comment < line.end ? comment : line.next;
    *next = line.next - (to - from);
    return replace(text, from, to, "", "", error);
}

static bool find_span(struct ini_text *text, size_t section, struct ini_span *span,
                      struct error *error)
{
    if (!end_last_line(text, error))
        return false;
    *span = ini_span_of(text, section);
    return span->header < text->length || error_set(error, "there is no such section");
}

bool ini_edit_set_header(struct ini_text *text, size_t section, const char *header,
                         struct error *error)
{
    struct ini_span span;
    size_t next;
    const char *newline = ini_newline(text);
    return find_span(text, section, &span, error) &&
           remove_line(text, ini_line_at(text, span.header), &next, error) &&
           replace(text, next, next, header, newline, error);
}

/* `head`, the value in the quotes that it needs, and `tail`; NULL if it would not read back. */
static char *format_entry(const char *head, const char *key, const char *value, const char *tail)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        char *line;
        if (asprintf(&line, "%s%s%s%s%s", head, quotes[i], value, quotes[i], tail) < 0)
            return NULL;
        struct parsed_line parsed;
        bool same = parsed_line_init(&parsed, line, strlen(line)) && parsed.value &&
                    strcmp(parsed.key, key) == 0 && strcmp(parsed.value, value) == 0;
        parsed_line_finish(&parsed);
        if (same)
            return line;
        free(line);
    }
    return NULL;
}

/* The line with another value, and as it was otherwise. NULL if that cannot be. Free it. */
static char *with_value(const char *line, size_t length, const struct parsed_line *parsed,
                        const char *value)
{
    if (!parsed->value || parsed->value_start == parsed->value_end)
        return NULL;
    char *head = strndup(line, parsed->value_start);
    char *tail = strndup(line + parsed->value_end, length - parsed->value_end);
    char *changed = head && tail ? format_entry(head, parsed->key, value, tail) : NULL;
    free(head);
    free(tail);
    return changed;
}

/* Inserts an entry at `*at`, and moves that past it. */
static bool insert_entry(struct ini_text *text, size_t *at, const char *key, const char *value,
                         struct error *error)
{
    char head[128];
    snprintf(head, sizeof(head), "%s = ", key);
    if (!check_is_one_line(key, error) || !check_is_one_line(value, error))
        return false;
    char *line = format_entry(head, key, value, "");
    if (!line)
        return error_set(error, "%.64s: '%.200s' cannot be saved; use fewer quotation marks", key,
                         value);
    size_t length = text->length;
    bool good = replace(text, *at, *at, line, ini_newline(text), error);
    free(line);
    *at += text->length - length;
    return good;
}

/*
 * Removes the key's entries from a section. If `*value` is set, the first that can take it gets it
 * instead, and `*value` becomes NULL. `*place` gets the offset at which new entries belong.
 */
static bool clear_key(struct ini_text *text, size_t section, const char *key, const char **value,
                      size_t *place, struct error *error)
{
    struct ini_span span;
    bool good = find_span(text, section, &span, error);
    size_t rest = good ? text->length - span.entries_end : 0;
    *place = 0;
    for (size_t at = good ? span.header : 0; good && at < text->length - rest;) {
        struct ini_line line = ini_line_at(text, at);
        const char *bytes = text->bytes + line.start;
        struct parsed_line parsed;
        at = line.next;
        good = parsed_line_init(&parsed, bytes, line.end - line.start) ||
               error_set(error, "out of memory");
        if (good && parsed.key &&
            (name_equal(parsed.key, key) || synonym_stands_for(parsed.key, key))) {
            char *changed =
                *value ? with_value(bytes, line.end - line.start, &parsed, *value) : NULL;
            if (changed) {
                good = replace(text, line.start, line.end, changed, "", error);
                at = line.start + strlen(changed) + (line.next - line.end);
                *value = NULL;
            } else {
                good = remove_line(text, line, &at, error);
            }
            free(changed);
            *place = at;
        }
        parsed_line_finish(&parsed);
    }
    if (!*place)
        *place = text->length - rest;
    return good;
}

bool ini_edit_set(struct ini_text *text, size_t section, const char *key, const char *value,
                  struct error *error)
{
    size_t at;
    return (!value || check_is_one_line(value, error)) &&
           clear_key(text, section, key, &value, &at, error) &&
           (!value || insert_entry(text, &at, key, value, error));
}

bool ini_edit_set_lines(struct ini_text *text, size_t section, const char *key, const char *value,
                        struct error *error)
{
    if (!value || !strchr(value, '\n'))
        return ini_edit_set(text, section, key, value, error);
    char *copy = strdup(value), *rest = copy;
    if (!copy)
        return error_set(error, "out of memory");
    size_t at;
    bool good = clear_key(text, section, key, &(const char *){NULL}, &at, error);
    for (char *line; good && (line = strsep(&rest, "\n"));) {
        if (*line && line[strlen(line) - 1] == '\r')
            line[strlen(line) - 1] = '\0';
        good = insert_entry(text, &at, key, line, error);
    }
    free(copy);
    return good;
}

bool ini_edit_set_spelled(struct ini_text *text, size_t section, const char *key,
                          const char *spelled, struct error *error)
{
    char head[128];
    snprintf(head, sizeof(head), "%s = ", key);
    size_t at;
    return check_is_one_line(head, error) && check_is_one_line(spelled, error) &&
           clear_key(text, section, key, &(const char *){NULL}, &at, error) &&
           replace(text, at, at, spelled, ini_newline(text), error) &&
           replace(text, at, at, head, "", error);
}

/* After a section has gone from `at`: takes away the blank lines that set it off. */
static bool close_gap(struct ini_text *text, size_t at, struct error *error)
{
    size_t from = ini_line_at(text, 0).start, to = from;
    while (to < text->length) {
        struct ini_line line = ini_line_at(text, to);
        if (line.kind != LINE_BLANK && line.start >= at)
            break;
        to = line.next;
        if (line.kind != LINE_BLANK)
            from = to;
    }
    /* Those above it now set off the next one, if there is one. */
    if (to < text->length && from < at)
        from = at;
    return replace(text, from, to, "", "", error);
}

bool ini_edit_remove(struct ini_text *text, size_t section, struct error *error)
{
    struct ini_span span;
    if (!find_span(text, section, &span, error))
        return false;
    size_t rest = text->length - span.end;
    for (size_t at = span.header; at < text->length - rest;) {
        struct ini_line line = ini_line_at(text, at);
        at = line.next;
        if ((line.kind == LINE_HEADER || line.kind == LINE_ENTRY) &&
            !remove_line(text, line, &at, error))
            return false;
    }
    return text->length - rest > span.start || close_gap(text, span.start, error);
}

bool ini_edit_move(struct ini_text *text, size_t section, size_t before, struct error *error)
{
    struct ini_span span;
    if (!find_span(text, section, &span, error))
        return false;
    before = MIN_OF(before, ini_edit_count(text));
    if (before == section || before == section + 1)
        return true;
    char *lines = strndup(text->bytes + span.start, span.end - span.start);
    if (!lines)
        return error_set(error, "out of memory");
    bool good = replace(text, span.start, span.end, "", "", error) &&
                close_gap(text, span.start, error) &&
                ini_edit_insert(text, before - (before > section), lines, error);
    free(lines);
    return good;
}

bool ini_edit_arrange(struct ini_text *text, const uint32_t *order, struct error *error)
{
    if (!end_last_line(text, error))
        return false;
    const char *newline = ini_newline(text);
    size_t count = ini_edit_count(text), first = ini_span_of(text, 0).start;
    uint32_t *starts = calloc(count + 1, sizeof(*starts));
    char *arranged = calloc(text->length + count * strlen(newline) + 1, 1), *to = arranged;
    if (!starts || !arranged) {
        free(arranged);
        free(starts);
        return error_set(error, "out of memory");
    }
    for (size_t i = 0; i < count; i++)
        starts[i] = i ? ini_span_at(text, starts[i - 1]).next : first;
    bool was_bare = true;
    for (size_t i = 0; i < count; i++) {
        struct ini_span span = ini_span_at(text, starts[order[i]]);
        /* A blank line goes between sections, except in a list of mere headers. */
        bool bare = ini_line_at(text, span.start).next == span.end;
        if (i > 0 && !(bare && was_bare))
            to = stpcpy(to, newline);
        to = mempcpy(to, text->bytes + span.start, span.end - span.start);
        was_bare = bare;
    }
    bool good = replace(text, first, text->length, arranged, "", error);
    free(arranged);
    free(starts);
    return good;
}

char *ini_edit_copy(const struct ini_text *text, size_t section)
{
    struct ini_span span = ini_span_of(text, section);
    const char *newline = ini_newline(text);
    /* Each line has at least one byte, and may gain two. */
    char *copy = calloc(span.entries_end - span.header + 1, 3), *to = copy;
    for (size_t at = span.header; copy && at < span.entries_end;) {
        struct ini_line line = ini_line_at(text, at);
        at = line.next;
        if (line.kind != LINE_HEADER && line.kind != LINE_ENTRY)
            continue;
        size_t end = ini_line_comment(text, line);
        while (end > line.content && strchr(" \t", text->bytes[end - 1]))
            end--;
        to = stpcpy(mempcpy(to, text->bytes + line.start, end - line.start), newline);
    }
    return copy;
}
