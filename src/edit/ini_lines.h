/* For ini_edit.c: where the lines and sections of an ini file's text lie, as byte offsets. */
#pragma once

#include "edit/ini_edit.h"

enum line_kind { LINE_BLANK, LINE_COMMENT, LINE_HEADER, LINE_ENTRY };

struct ini_line {
    enum line_kind kind;
    size_t start;
    size_t content; /* after the indentation */
    size_t end;     /* before the line ending */
    size_t next;
};

/* The line that starts at an offset. A byte order mark at the top belongs to no line. */
struct ini_line ini_line_at(const struct ini_text *text, size_t start);

/* A missing section has all of these at the end of the text. */
struct ini_span {
    size_t start; /* of the comments right above the header, unless they open the file */
    size_t header;
    size_t entries_end; /* after the last entry, or the header */
    size_t end;         /* after the last line that is not blank */
    size_t next;        /* the start of the next section */
};

struct ini_span ini_span_of(const struct ini_text *text, size_t section);

/* The section that starts at an offset: the `start` of one span, or the `next` of another. */
struct ini_span ini_span_at(const struct ini_text *text, size_t start);

/* One line as the daemon reads it. */
struct parsed_line {
    struct ini *ini;
    char *copy;
    const struct section *section; /* for a good header; else NULL */
    const char *key;               /* for an entry; else NULL */
    const char *value;             /* NULL if it cannot be read */
    size_t value_start, value_end; /* in the line, with any quotes */
};

/* False when out of memory. Finish it either way. */
bool parsed_line_init(struct parsed_line *parsed, const char *line, size_t length);
void parsed_line_finish(struct parsed_line *parsed);

/* Where the comment after a header or an entry starts, or the line's end. */
size_t ini_line_comment(const struct ini_text *text, struct ini_line line);
