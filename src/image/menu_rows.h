/* What the lines of a menu are: its heading, sections, dishes, prices and small print. */
#pragma once

#include "spec/slide.h"
#include "util/base.h"

#define MENU_PRICE_LIMIT 4 /* on one line */

enum menu_role {
    MENU_HEADING,  /* above all columns */
    MENU_SUBTITLE, /* under the heading */
    MENU_SECTION,  /* a heading within a column */
    MENU_DISH,
    MENU_NOTE,   /* describes the row above it */
    MENU_FOOTER, /* below all columns */
};

struct menu_row {
    enum menu_role role;
    const char *words;
    const char *prices[MENU_PRICE_LIMIT]; /* of a dish, from the last to the first; or NULL */
    bool after_gap;                       /* an empty line stands before it */
};

/* The rows are in the order in which they are read: heading, subtitles, body, footers. */
struct menu_rows {
    char text[TEXT_LIMIT]; /* which the rows point into */
    struct menu_row at[2 * MENU_LINE_LIMIT];
    size_t count;
    size_t body, footers; /* the index at which each begins */
};

void menu_rows_read(struct menu_rows *rows, const struct slide_spec *spec);
