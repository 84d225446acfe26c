#include "scan/natural.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* A character's rank. A dot is lowest, so that "Menu.png" comes before "Menu 2.png". */
static uint32_t take_character(const char **text)
{
    wchar_t wide = (unsigned char)**text;
    size_t length = 1;
    if (wide >= 0x80) {
        mbstate_t state = {0};
        length = mbrtowc(&wide, *text, strnlen(*text, 4), &state);
        if (length > 4)
            return 0x200000 + (unsigned char)*(*text)++;
    }
    *text += length;
    return wide == '.' ? 0 : towlower(wide);
}

/* By length and then digit by digit, so that no number is too long. */
static int compare_numbers(const char **a, const char **b)
{
    *a += strspn(*a, "0");
    *b += strspn(*b, "0");
    int order = 0;
    for (;; ++*a, ++*b) {
        bool more_a = isdigit((unsigned char)**a), more_b = isdigit((unsigned char)**b);
        if (!more_a || !more_b)
            return more_a != more_b ? more_a - more_b : order;
        if (order == 0)
            order = **a - **b;
    }
}

int natural_compare(const char *a, const char *b)
{
    /* Names in one folder often start alike. That part is skipped, up to a number or non-ASCII. */
    size_t same = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if ((unsigned char)a[i] < 0x80 && (a[i] < '0' || a[i] > '9'))
            same = i + 1;
    const char *left = a + same, *right = b + same;
    while (*left && *right) {
        int order;
        if (isdigit((unsigned char)*left) && isdigit((unsigned char)*right))
            order = compare_numbers(&left, &right);
        else
            order = (int)take_character(&left) - (int)take_character(&right);
        if (order != 0)
            return order;
    }
    return *left ? 1 : *right ? -1 : strcmp(a, b);
}
