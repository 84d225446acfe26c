#include "menu_rows.h"

#include <glib.h>
#include <string.h>

#include "util/text.h"

#define WIDE_BAR "\uff5c" /* what a Chinese or Japanese keyboard types for | */

#define SHORT_LETTERS 8 /* the most that words in a column of prices, such as `Sold out`, have */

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
 * Whether the part after a dish's name describes it, and is no further price: `Earl Grey` before
 * `2.50` does, but not `4.50 glass` before `18 bottle`. Where the parts fill the labelled columns,
 * a short one such as `Sold out` keeps its column.
 */
static bool is_description(const char *part, const char *last_price, bool fills_columns)
{
    struct tally own = tally_of(part);
    bool wordier = own.letters > tally_of(last_price).letters + 2;
    return own.letters > SHORT_LETTERS ? wordier || !own.digits : wordier && !fills_columns;
}

/*
 * Makes a `|` of each wide one, and on a line with neither, of tabs. Under labels each tab begins a
 * cell, as from a spreadsheet; elsewhere several only line the prices up in the editor.
 */
static void unify_bars(char *text, size_t columns)
{
    for (char *at = text; (at = strstr(at, WIDE_BAR));)
        *(char *)memset(at, ' ', strlen(WIDE_BAR)) = '|';
    if (strchr(text, '|'))
        return;
    size_t tabs = 0;
    for (const char *at = text; *at; at++)
        tabs += *at == '\t';
    for (char *at = text; (at = strchr(at, '\t')); at += tabs > columns ? strspn(at, "\t ") : 0)
        *at++ = '|';
}

static struct menu_row *add_row(struct menu_rows *rows, enum menu_role role, const char *words)
{
    rows->at[rows->count] = (struct menu_row){role, .words = words};
    return &rows->at[rows->count++];
}

/*
 * Adds the dish of an `item` line, and the description that it may have between name and price.
 * `*columns` is the number that the last line of labels has, or 0.
 */
static void add_item(struct menu_rows *rows, char *text, size_t *columns)
{
    struct menu_row *dish = add_row(rows, MENU_DISH, text);
    size_t count = 0;
    unify_bars(text, *columns);
    bool has_digits = tally_of(text).digits;
    for (char *bar; count < MENU_PRICE_LIMIT && (bar = strrchr(text, '|'));) {
        *bar = '\0';
        dish->prices[count++] = text_trim(bar + 1);
    }
    dish->words = text_trim(text);
    if (count > 1 && *dish->words &&
        is_description(dish->prices[count - 1], dish->prices[0], count == *columns)) {
        add_row(rows, MENU_NOTE, dish->prices[--count]);
        dish->prices[count] = NULL;
    }
    /* Labels may also have a name, as in `Size | Small | Large`. */
    if (!*dish->words || (count > 1 && !has_digits && !*columns))
        *columns = count;
    /* Fewer prices stand in the first columns, as in a table. */
    for (; count > 0 && count < *columns; count++) {
        memmove(dish->prices + 1, dish->prices, count * sizeof(*dish->prices));
        dish->prices[0] = "";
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

static void add_body(struct menu_rows *rows, const struct line *line, bool after_gap,
                     size_t *columns)
{
    size_t first = rows->count;
    if (after_gap || line->key == MENU_TITLE)
        *columns = 0;
    if (line->key == MENU_ITEM)
        add_item(rows, line->text, columns);
    else
        add_row(rows, line->key == MENU_TITLE ? MENU_SECTION : MENU_NOTE, line->text);
    rows->at[first].after_gap = after_gap;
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
    for (size_t columns = 0; at < footer; at++)
        if (at != heading && *lines[at].text)
            add_body(rows, &lines[at], at > 0 && lines[at - 1].is_empty, &columns);
    rows->footers = rows->count;
    for (; at < count; at++)
        if (*lines[at].text)
            add_row(rows, MENU_FOOTER, lines[at].text);
}
