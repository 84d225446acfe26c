#include "menu_rows.h"

#include <glib.h>
#include <string.h>

#include "util/text.h"

#define WIDE_BAR "\uff5c" /* what a Chinese or Japanese keyboard types for | */

struct line {
    char *text; /* add_item() cuts it into its parts */
    enum menu_key key;
    bool is_empty; /* as it was typed */
};

struct tally {
    int letters, digits;
};

/* Chinese, Japanese and Korean say as much in half the letters, so theirs count twice. */
static struct tally tally_of(const char *text)
{
    struct tally tally = {0};
    char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        tally.letters += g_unichar_isalpha(c) ? 1 + g_unichar_iswide(c) : 0;
        tally.digits += g_unichar_isdigit(c);
    }
    g_free(valid);
    return tally;
}

/*
 * Whether the part after a dish's name describes it, and is no further price. `Earl Grey` does, and
 * `n/a` does not. With a number, `2 eggs on toast` does, and `4.50 glass` before `18 bottle` not.
 */
static bool is_description(const char *part, const char *last_price)
{
    struct tally own = tally_of(part);
    return own.letters > (own.digits ? tally_of(last_price).letters + 4 : 2);
}

/* Makes a `|` of each wide one, and on a line with neither, of each run of tabs. */
static void unify_bars(char *text)
{
    for (char *at = text; (at = strstr(at, WIDE_BAR));)
        *(char *)memset(at, ' ', strlen(WIDE_BAR)) = '|';
    if (strchr(text, '|'))
        return;
    for (char *at = text; (at = strchr(at, '\t')); at += strspn(at, "\t "))
        *at++ = '|';
}

static size_t count_prices(const struct menu_row *row)
{
    size_t count = 0;
    while (count < MENU_PRICE_LIMIT && row->prices[count])
        count++;
    return count;
}

static struct menu_row *add_row(struct menu_rows *rows, enum menu_role role, const char *words)
{
    rows->at[rows->count] = (struct menu_row){role, .words = words};
    return &rows->at[rows->count++];
}

/* Adds the dish of an `item` line, and the description that it may have between name and price. */
static void add_item(struct menu_rows *rows, char *text)
{
    struct menu_row *dish = add_row(rows, MENU_DISH, text);
    size_t count = 0;
    unify_bars(text);
    for (char *bar; count < MENU_PRICE_LIMIT && (bar = strrchr(text, '|'));) {
        *bar = '\0';
        dish->prices[count++] = text_trim(bar + 1);
    }
    dish->words = text_trim(text);
    if (count > 1 && *dish->words && is_description(dish->prices[count - 1], dish->prices[0])) {
        add_row(rows, MENU_NOTE, dish->prices[count - 1]);
        dish->prices[count - 1] = NULL;
    }
}

/* The index of the first line from `from` on that has this key, or `count`. */
static size_t find_key(const struct line *lines, size_t count, size_t from, enum menu_key key)
{
    while (from < count && lines[from].key != key)
        from++;
    return from;
}

/*
 * The line that heads the whole menu, or `count`. That is the first title, unless it has dishes of
 * its own and others follow: those are all sections.
 */
static size_t find_heading(const struct line *lines, size_t count)
{
    size_t first = find_key(lines, count, 0, MENU_TITLE);
    size_t second = find_key(lines, count, MIN_OF(first + 1, count), MENU_TITLE);
    return second == count || second < find_key(lines, count, first, MENU_ITEM) ? first : count;
}

/*
 * The first line of the footer, or `count`. Text after the last dish is the footer, but where other
 * dishes are described, it first describes that one, up to an empty line.
 */
static size_t find_footer(const struct line *lines, size_t count)
{
    size_t at = count;
    while (at > 0 && lines[at - 1].key == MENU_TEXT)
        at--;
    if (find_key(lines, count, 0, MENU_ITEM) == count)
        return count;
    bool described = false;
    for (size_t i = 1; i < at; i++)
        described |= lines[i - 1].key == MENU_ITEM && lines[i].key == MENU_TEXT && *lines[i].text;
    while (described && at < count && *lines[at].text)
        at++;
    return at;
}

static void add_body(struct menu_rows *rows, const struct line *line, bool after_gap)
{
    size_t first = rows->count;
    if (line->key == MENU_ITEM)
        add_item(rows, line->text);
    else
        add_row(rows, line->key == MENU_TITLE ? MENU_SECTION : MENU_NOTE, line->text);
    rows->at[first].after_gap = after_gap;
}

/* Under a line of labels, a dish with fewer prices has them in the first columns, as in a table. */
static void align_with_labels(struct menu_rows *rows)
{
    size_t columns = 0;
    for (struct menu_row *row = rows->at + rows->body; row < rows->at + rows->footers; row++) {
        size_t count = count_prices(row);
        if (row->role == MENU_SECTION || row->after_gap)
            columns = 0;
        if (row->role == MENU_DISH && !*row->words)
            columns = count;
        for (; count > 0 && count < columns; count++) {
            memmove(row->prices + 1, row->prices, count * sizeof(*row->prices));
            row->prices[0] = "";
        }
    }
}

void menu_rows_read(struct menu_rows *rows, const struct slide_spec *spec)
{
    struct line lines[MENU_LINE_LIMIT] = {0};
    size_t count = 0;
    char *rest = memcpy(rows->text, spec->text, sizeof(rows->text));
    for (; rest && count < MENU_LINE_LIMIT; count++) {
        char *text = text_trim(strsep(&rest, "\n"));
        lines[count] = (struct line){text, spec->menu.keys[count], !*text};
    }
    size_t heading = find_heading(lines, count), footer = find_footer(lines, count), at = 0;

    rows->count = 0;
    if (heading < count)
        add_row(rows, MENU_HEADING, lines[heading].text);
    for (; at < footer && (at == heading || lines[at].key == MENU_TEXT); at++)
        if (at != heading && *lines[at].text)
            add_row(rows, MENU_SUBTITLE, lines[at].text);
    rows->body = rows->count;
    for (; at < footer; at++)
        if (at != heading && *lines[at].text)
            add_body(rows, &lines[at], at > 0 && lines[at - 1].is_empty);
    rows->footers = rows->count;
    align_with_labels(rows);
    for (; at < count; at++)
        if (*lines[at].text)
            add_row(rows, MENU_FOOTER, lines[at].text);
}
