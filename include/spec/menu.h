/* What turns a slide's text into a menu: the key that gave each of its lines. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MENU_LINE_LIMIT 120

enum menu_key { MENU_TEXT, MENU_TITLE, MENU_ITEM };

/* Zeroed, the text is no menu. */
struct menu_spec {
    uint8_t lines;                 /* 0 unless a line is a title or an item */
    uint8_t keys[MENU_LINE_LIMIT]; /* an enum menu_key for each line */
};
