/* Where the rows of a menu go: the size of its type, its columns, and where its lines break. */
#pragma once

#include "menu_rows.h"
#include "typeset.h"

#define MENU_COLUMN_LIMIT 3

struct menu_cell {
    PangoLayout *words, *prices[MENU_PRICE_LIMIT];
    /* In ems of the menu's size, on one line each. */
    double width, prices_width;
    /* In pixels. It spans the row's column, or for a heading or a footer the whole menu. */
    struct rect area;
};

/* Sizes are in pixels, and places are as for a script that runs from left to right. */
struct menu_layout {
    struct menu_rows rows;
    struct menu_cell cells[2 * MENU_LINE_LIMIT]; /* one for each row */
    double price_ends[MENU_PRICE_LIMIT];         /* in ems from the column's right edge */
    double size;                                 /* to the em of a dish */
    struct rect area;                            /* of the whole menu */
    bool right_to_left;
};

/* Lays the slide's menu out, as large as fits in `room`. NULL when out of memory. */
struct menu_layout *menu_layout_create(const struct slide_spec *spec, struct rect room);
void menu_layout_destroy(struct menu_layout *menu);
