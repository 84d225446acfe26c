#include "ini_lines.h"

#include <stdlib.h>
#include <string.h>

#include "config/slides_ini.h"
#include "util/text.h"

#define BOM "\xef\xbb\xbf"

/* The length of the space or byte order mark at `at`, or 0. */
static size_t blank_size(const char *at)
{
    static const char *const blanks[] = {" ", "\t", "\v", "\f", "\u00a0", "\u202f", BOM};
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        if (*at == blanks[i][0] && strncmp(at, blanks[i], strlen(blanks[i])) == 0)
            return strlen(blanks[i]);
    return 0;
}

static bool is_header(const struct ini_text *text, const char *content)
{
    return text->lax_headers ? slides_is_header(content) : *content == '[';
}

struct ini_line ini_line_at(const struct ini_text *text, size_t start)
{
    const char *bytes = text->bytes;
    if (start == 0 && strncmp(bytes, BOM, strlen(BOM)) == 0)
        start = strlen(BOM);
    struct ini_line line = {.start = start, .content = start};
    for (size_t size; (size = blank_size(bytes + line.content));)
        line.content += size;
    line.end = line.content;
    while (bytes[line.end] && bytes[line.end] != '\r' && bytes[line.end] != '\n')
        line.end++;
    const char *ending = bytes + line.end;
    line.next = line.end + (*ending != '\0') + (ending[0] == '\r' && ending[1] == '\n');
    char first = bytes[line.content];
    line.kind = line.content == line.end                ? LINE_BLANK
                : first == ';' || first == '#'          ? LINE_COMMENT
                : is_header(text, bytes + line.content) ? LINE_HEADER
                                                        : LINE_ENTRY;
    return line;
}

const char *ini_newline(const struct ini_text *text)
{
    const char *ending = strpbrk(text->bytes, "\r\n");
    return !ending || *ending == '\n' ? "\n" : ending[1] == '\n' ? "\r\n" : "\r";
}

/* Counts the sections from the offset `from` on. */
static struct ini_span find_span(const struct ini_text *text, size_t from, size_t section)
{
    size_t length = text->length, headers = 0;
    struct ini_span span = {length, length, length, length, length};
    size_t comments = 0; /* where the present run of comments starts; 0 for none or the top */
    size_t end = 0, end_before_comments = 0;
    enum line_kind previous = LINE_COMMENT;
    for (size_t at = from; at < length;) {
        struct ini_line line = ini_line_at(text, at);
        at = line.next;
        if (line.kind == LINE_COMMENT && previous != LINE_COMMENT) {
            comments = line.start;
            end_before_comments = end;
        }
        bool commented = comments && previous == LINE_COMMENT;
        previous = line.kind;
        if (line.kind == LINE_HEADER && span.header < length) {
            span.end = commented ? end_before_comments : end;
            span.next = commented ? comments : line.start;
            return span;
        }
        if (line.kind == LINE_HEADER && headers++ == section) {
            span.start = commented ? comments : line.start;
            span.header = line.start;
        }
        if (line.kind != LINE_BLANK)
            end = line.next;
        if (span.header < length && (line.kind == LINE_HEADER || line.kind == LINE_ENTRY))
            span.entries_end = line.next;
    }
    if (span.header < length)
        span.end = end;
    return span;
}

struct ini_span ini_span_of(const struct ini_text *text, size_t section)
{
    return find_span(text, 0, section);
}

struct ini_span ini_span_at(const struct ini_text *text, size_t start)
{
    struct ini_span span = find_span(text, start, 0);
    span.start = start;
    return span;
}

bool parsed_line_init(struct parsed_line *parsed, const char *line, size_t length)
{
    /* An entry is read only inside a section. */
    static const char header[] = "[daemon]\n";
    *parsed = (struct parsed_line){.ini = ini_load(NULL, false, NULL)};
    if (!parsed->ini || !(parsed->copy = calloc(sizeof(header) + length, 1)))
        return false;
    char *copy = memcpy(stpcpy(parsed->copy, header), line, length);
    if (!ini_add_text(parsed->ini, parsed->copy, (struct origin){.file = ""}, NULL))
        return false;
    const struct section *sections = parsed->ini->sections;
    parsed->section = parsed->ini->count > 1 ? &sections[1] : NULL;
    if (sections[0].count == 0)
        return true;
    parsed->key = sections[0].entries[0].key;
    if (!(parsed->value = sections[0].entries[0].value))
        return true;
    /* The parser cuts the copy up in place, so its pointers tell offsets. */
    size_t start = (size_t)(parsed->value - copy);
    bool quoted = line[start - 1] == '"' || line[start - 1] == '\'';
    parsed->value_start = start - quoted;
    parsed->value_end = start + strlen(parsed->value) + quoted;
    return true;
}

void parsed_line_finish(struct parsed_line *parsed)
{
    ini_destroy(parsed->ini);
    free(parsed->copy);
}

size_t ini_line_comment(const struct ini_text *text, struct ini_line line)
{
    const char *bytes = text->bytes;
    size_t at = line.content;
    if (line.kind == LINE_ENTRY) {
        struct parsed_line parsed;
        bool good = parsed_line_init(&parsed, bytes + at, line.end - at) && parsed.value;
        at = good ? at + parsed.value_end : line.end;
        parsed_line_finish(&parsed);
    }
    for (bool closed = line.kind == LINE_ENTRY; at < line.end;) {
        if (closed && (bytes[at] == ';' || bytes[at] == '#'))
            return at;
        size_t blank = blank_size(bytes + at);
        closed = blank ? closed : bytes[at] == ']';
        at += MAX_OF(blank, 1);
    }
    return line.end;
}
