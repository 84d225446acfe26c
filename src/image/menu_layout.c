#include "menu_layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lengths are in ems of a dish, unless they are integers, which are pixels. */
#define PROBE_SIZE 100.0 /* pixels to the em, at which widths are measured */
#define SMALLEST 2.0
#define LEADER 1.6 /* the least between a name and its price */
#define PRICE_GAP 0.9
#define UNDER_SECTION 0.2 /* room for its rule */
#define GUTTER 2.4
#define NARROWEST_COLUMN 15.0
#define LONGEST_WORD 30.0
#define HEADING_SQUEEZE 0.75 /* how far a heading shrinks to stay on one line */
#define WIDEST_NOTE 24.0
#define ROOMIEST 1.9 /* how far the gaps may be stretched to fill the screen */

/* How much larger the type must get, to be worth another column or names that wrap. */
#define COLUMN_GAIN 1.2
#define WRAP_GAIN 1.25

static const struct style {
    double scale;
    bool bold;
    double above; /* the gap */
} styles[] = {
    [MENU_HEADING] = {1.8, true, 0},     [MENU_SUBTITLE] = {0.8, false, 0.1},
    [MENU_SECTION] = {1.15, true, 0.95}, [MENU_DISH] = {1, false, 0.36},
    [MENU_NOTE] = {0.68, false, 0},      [MENU_FOOTER] = {0.62, false, 0.15},
};

/* One way to set the menu. */
struct arrangement {
    double size;
    int columns;
    bool wraps;     /* the names of dishes may */
    double stretch; /* of the gaps between rows */
    double width;   /* of a column; 0 for what its rows need */
};

static bool is_body(const struct menu_layout *menu, size_t row)
{
    return row >= menu->rows.body && row < menu->rows.footers;
}

/* A line with no name, such as `| Small | Large`, labels the columns of prices in small print. */
static bool is_labels(const struct menu_row *row)
{
    return row->role == MENU_DISH && !*row->words;
}

static double scale_of(const struct menu_row *row)
{
    return styles[is_labels(row) ? MENU_NOTE : row->role].scale;
}

static double measure(PangoLayout *layout, double scale)
{
    int width;
    layout_set_size(layout, PROBE_SIZE * scale);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width / PROBE_SIZE;
}

/* Widths grow evenly with the size, and all digits are equally wide, so that prices line up. */
static PangoLayout *create_layout(const char *words, const char *description, bool bold)
{
    PangoFontDescription *font = choose_font(description, false);
    if (bold)
        pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
    PangoLayout *layout = layout_create(words, font);
    pango_font_description_free(font);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    /* The lines of one row stand closer together than two rows do. */
    pango_layout_set_line_spacing(layout, 0.88F);
    /* Centred, a layout is as wide as its widest line whichever way that runs. */
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    return layout;
}

/* Makes each row's layouts, and finds how wide they and the columns of prices are. */
static void create_cells(struct menu_layout *menu, const char *font)
{
    double widest[MENU_PRICE_LIMIT] = {0}, widths[COUNT_OF(menu->cells)][MENU_PRICE_LIMIT] = {0};
    int direction = 0;
    for (size_t i = 0; i < menu->rows.count; i++) {
        const struct menu_row *row = &menu->rows.at[i];
        struct menu_cell *cell = &menu->cells[i];
        cell->words = create_layout(row->words, font, styles[row->role].bold);
        cell->width = measure(cell->words, scale_of(row));
        direction +=
            pango_layout_get_line_readonly(cell->words, 0)->resolved_dir == PANGO_DIRECTION_RTL
                ? 1
                : -1;
        for (size_t j = 0; j < MENU_PRICE_LIMIT && row->prices[j]; j++) {
            cell->prices[j] = create_layout(row->prices[j], font, !is_labels(row));
            widths[i][j] = measure(cell->prices[j], scale_of(row));
            /* Only a price with another to its left needs a column that is as wide as itself. */
            if (j + 1 < MENU_PRICE_LIMIT && row->prices[j + 1])
                widest[j] = MAX_OF(widest[j], widths[i][j]);
        }
    }
    menu->right_to_left = direction > 0;
    for (size_t j = 1; j < MENU_PRICE_LIMIT; j++)
        menu->price_ends[j] = menu->price_ends[j - 1] + widest[j - 1] + PRICE_GAP;
    for (size_t i = 0; i < menu->rows.count; i++)
        for (size_t j = 0; j < MENU_PRICE_LIMIT && menu->cells[i].prices[j]; j++)
            menu->cells[i].prices_width = menu->price_ends[j] + widths[i][j] + LEADER;
}

/* The width that a column needs for no name to wrap. */
static double natural_width(const struct menu_layout *menu)
{
    double widest = 0;
    for (size_t i = menu->rows.body; i < menu->rows.footers; i++) {
        const struct menu_cell *cell = &menu->cells[i];
        bool is_note = menu->rows.at[i].role == MENU_NOTE;
        widest = MAX_OF(widest, is_note ? 0 : cell->width + cell->prices_width);
    }
    return widest;
}

/* The width that a column looks best at, where there is room. */
static double wanted_width(const struct menu_layout *menu)
{
    bool has_prices = false;
    for (size_t i = menu->rows.body; i < menu->rows.footers; i++)
        has_prices |= menu->rows.at[i].prices[0] != NULL;
    /* Names alone, at the left of a wide column, would not stand under the heading. */
    double widest = has_prices ? MAX_OF(natural_width(menu) + LEADER, NARROWEST_COLUMN)
                               : natural_width(menu) + 0.2;
    for (size_t i = menu->rows.body; i < menu->rows.footers; i++)
        if (menu->rows.at[i].role == MENU_NOTE)
            widest = MAX_OF(widest, MIN_OF(menu->cells[i].width + LEADER * 2, WIDEST_NOTE));
    return widest;
}

/* Wraps a row's words for its area, and sets the area's height. False if a word is too long. */
static bool wrap_cell(struct menu_layout *menu, size_t row, int width)
{
    struct menu_cell *cell = &menu->cells[row];
    int room = MAX_OF(width - (int)(cell->prices_width * menu->size), 1), used;
    double size = menu->size * scale_of(&menu->rows.at[row]);
    bool is_heading = menu->rows.at[row].role == MENU_HEADING;
    double share = room / (cell->width * menu->size + 1); /* of its one line that has room */
    if (is_heading && share < 1 && share > HEADING_SQUEEZE)
        size *= share * 0.98;
    layout_set_size(cell->words, size);
    pango_layout_set_width(cell->words, room * PANGO_SCALE);
    pango_layout_get_pixel_size(cell->words, &used, &cell->area.height);
    cell->area.width = width;
    /* A heading with a long word gets smaller by itself, down to the size of a dish. */
    if (is_heading && used > room) {
        layout_set_size(cell->words, MAX_OF(size * 0.98 * room / used, menu->size));
        pango_layout_get_pixel_size(cell->words, &used, &cell->area.height);
    }
    /* A word stays whole while smaller type would still be legible. Else it is broken. */
    if (used > room && used > LONGEST_WORD * menu->size) {
        pango_layout_set_wrap(cell->words, PANGO_WRAP_WORD_CHAR);
        pango_layout_get_pixel_size(cell->words, &used, &cell->area.height);
    }
    return used <= room;
}

/* The gap between a row and the one above it in its column. */
static int gap_above(const struct menu_layout *menu, size_t row, double stretch)
{
    const struct menu_row *at = &menu->rows.at[row];
    double gap = styles[at->role].above * (is_body(menu, row) ? stretch : 1);
    if (at->after_gap && at->role != MENU_SECTION)
        gap = styles[MENU_SECTION].above * stretch;
    else if (is_labels(&at[-1]))
        gap = 0.1;
    else if (at[-1].role == MENU_SECTION)
        gap = UNDER_SECTION + (is_labels(at) ? 0 : gap);
    return (int)lround(gap * menu->size);
}

/* Stacks the rows from `first` to before `end`, and returns the bottom of the last. */
static int stack(struct menu_layout *menu, size_t first, size_t end, int x, int y, double stretch)
{
    for (size_t i = first; i < end; i++) {
        y += i == first ? 0 : gap_above(menu, i, stretch);
        menu->cells[i].area.x = x;
        menu->cells[i].area.y = y;
        y += menu->cells[i].area.height;
    }
    return y;
}

/*
 * What it costs to begin a column at this row, as a factor on the height: never between a heading
 * or a dish and what belongs to it, and rather at a section than within one.
 */
static double break_cost(const struct menu_layout *menu, size_t row, bool has_sections)
{
    const struct menu_row *at = &menu->rows.at[row];
    if (at->role == MENU_SECTION || at->after_gap)
        return 1;
    size_t above = row - 1;
    while (above > menu->rows.body && menu->rows.at[above].role == MENU_NOTE)
        above--;
    if (at->role == MENU_NOTE || menu->rows.at[above].role != MENU_DISH ||
        is_labels(&menu->rows.at[above]))
        return INFINITY;
    return has_sections ? 1.35 : 1;
}

/* Chooses the row at which each column begins. False if there are too few places to break. */
static bool split_columns(struct menu_layout *menu, const struct arrangement *setting,
                          size_t starts[MENU_COLUMN_LIMIT + 1])
{
    size_t first = menu->rows.body, end = menu->rows.footers;
    bool has_sections = false;
    for (size_t i = first; i < end; i++)
        has_sections |= menu->rows.at[i].role == MENU_SECTION;
    int bottom = stack(menu, first, end, 0, 0, 1);
    starts[0] = first;
    starts[1] = starts[2] = starts[3] = end;

    double best = setting->columns == 1 ? 0 : INFINITY;
    for (size_t a = first + 1; setting->columns > 1 && a < end; a++) {
        for (size_t b = setting->columns == 2 ? end : a + 1; b < end + (setting->columns == 2);
             b++) {
            const struct menu_cell *cells = menu->cells;
            int one = cells[a - 1].area.y + cells[a - 1].area.height;
            int two = cells[b - 1].area.y + cells[b - 1].area.height - cells[a].area.y;
            int three = b < end ? bottom - cells[b].area.y : 0;
            int tallest = MAX_OF(one, two);
            double cost = MAX_OF(tallest, three) * break_cost(menu, a, has_sections) *
                          (b < end ? break_cost(menu, b, has_sections) : 1);
            /* Of equal splits the last wins, so that the first column is the fuller. */
            if (cost <= best && isfinite(cost)) {
                best = cost;
                starts[1] = a;
                starts[2] = b;
            }
        }
    }
    return isfinite(best);
}

/* Places all rows from the top left of `room`, and says whether they fit in it. */
static bool arrange(struct menu_layout *menu, const struct arrangement *setting, struct rect room)
{
    const struct menu_rows *rows = &menu->rows;
    /* Each new size costs a search through the fonts, so near ones share a step of 2%. */
    double size = menu->size = pow(1.02, floor(log(setting->size) / log(1.02)));
    int gutter = (int)(GUTTER * size), columns = setting->columns;
    int most = (room.width - gutter * (columns - 1)) / columns;
    if (!setting->wraps && (natural_width(menu) + 0.2) * size > most)
        return false;
    int width =
        CLAMP_TO((int)(MAX_OF(wanted_width(menu), setting->width) * size), 1, MAX_OF(most, 1));
    int body_width = columns * (width + gutter) - gutter, whole = body_width;
    bool fits = true;
    for (size_t i = 0; i < rows->count; i++)
        if (!is_body(menu, i))
            whole = CLAMP_TO((int)((menu->cells[i].width + 0.2) * size), whole, room.width);
    for (size_t i = 0; i < rows->count; i++)
        fits &= wrap_cell(menu, i, is_body(menu, i) ? width : whole);

    size_t starts[MENU_COLUMN_LIMIT + 1];
    fits &= split_columns(menu, setting, starts);
    int top = stack(menu, 0, rows->body, 0, 0, 1), bottom = top;
    if (rows->body && rows->body < rows->count)
        top += (int)(size * (0.9 + 0.3 * setting->stretch));
    for (int i = 0; i < columns && starts[i] < starts[i + 1]; i++) {
        int x = (whole - body_width) / 2 + i * (width + gutter);
        int end = stack(menu, starts[i], starts[i + 1], x, top, setting->stretch);
        bottom = MAX_OF(bottom, end);
    }
    if (rows->footers < rows->count)
        bottom = stack(menu, rows->footers, rows->count, 0,
                       bottom + (int)(size * (0.5 + 0.4 * setting->stretch)), 1);
    menu->area = (struct rect){0, 0, whole, bottom};
    return fits && bottom <= room.height;
}

/* Raises `*value`, a field of the setting, from `low` to about the most up to `high` that fits. */
static bool grow(struct menu_layout *menu, struct arrangement *setting, double *value, double low,
                 double high, struct rect room)
{
    /* From above, since rounding can keep a word from fitting in the very smallest type. */
    for (*value = high; !arrange(menu, setting, room); *value = MAX_OF(high / 1.5, low)) {
        if (*value <= low)
            return false;
        high = *value;
    }
    low = *value;
    while (high > low * 1.03) {
        *value = sqrt(low * high);
        *(arrange(menu, setting, room) ? &low : &high) = *value;
    }
    *value = low;
    return true;
}

/* The simplest setting whose type is nearly as large as any can be. */
static struct arrangement choose_setting(struct menu_layout *menu, double largest, struct rect room)
{
    struct arrangement best = {SMALLEST, .columns = 1, .wraps = true, .stretch = 1};
    double best_score = 0;
    for (int columns = 1; columns <= MENU_COLUMN_LIMIT; columns++) {
        for (int wraps = 0; wraps <= 1; wraps++) {
            struct arrangement setting = {.columns = columns, .wraps = wraps, .stretch = 1};
            double price = pow(COLUMN_GAIN, columns - 1) * (wraps ? WRAP_GAIN : 1);
            double least = MAX_OF(best_score * price, SMALLEST);
            /* Names that wrap still get a column in which most of them need not. */
            double most = wraps ? room.width / (double)columns / NARROWEST_COLUMN : largest;
            most = MIN_OF(most, largest);
            if (least <= most && grow(menu, &setting, &setting.size, least, most, room)) {
                best = setting;
                best_score = setting.size / price;
            }
        }
    }
    return best;
}

/* Whether the last of several lines is a single word, where the others could spare one. */
static bool strands_a_word(PangoLayout *layout)
{
    int count = pango_layout_get_line_count(layout);
    const char *text = pango_layout_get_text(layout), *space = strchr(text, ' ');
    return count > 1 && space && strchr(space + 1, ' ') &&
           !strchr(text + pango_layout_get_line_readonly(layout, count - 1)->start_index, ' ');
}

/* Narrows a layout as far as it keeps its number of lines, which evens them out. */
static void balance_lines(PangoLayout *layout)
{
    int count = pango_layout_get_line_count(layout), high = pango_layout_get_width(layout);
    int full = high, low = 0, used;
    while (count > 1 && high - low > PANGO_SCALE) {
        int middle = (low + high) / 2;
        pango_layout_set_width(layout, middle);
        pango_layout_get_size(layout, &used, NULL);
        *(pango_layout_get_line_count(layout) == count && used <= middle ? &high : &low) = middle;
    }
    pango_layout_set_width(layout, high);
    if (!strands_a_word(layout))
        return;
    /* A long last word can be alone on an even line too. Tie the word before it to it. */
    char *text = g_strdup(pango_layout_get_text(layout)), *space = strrchr(text, ' ');
    char *tied = g_strdup_printf("%.*s\u00a0%s", (int)(space - text), text, space + 1);
    pango_layout_set_text(layout, tied, -1);
    pango_layout_set_width(layout, full);
    pango_layout_get_size(layout, &used, NULL);
    if (pango_layout_get_line_count(layout) != count || used > full) {
        pango_layout_set_text(layout, text, -1);
        pango_layout_set_width(layout, high);
    }
    g_free(tied);
    g_free(text);
}

/* Moves the arranged rows to their place in the room, and gives their words their final form. */
static void finish(struct menu_layout *menu, const struct slide_spec *spec, struct rect room)
{
    int spare = MAX_OF(room.height - menu->area.height, 0);
    menu->area.x = aligned_left(room, menu->area.width, spec->text_align);
    menu->area.y = room.y + (spec->text_position == POSITION_TOP      ? 0
                             : spec->text_position == POSITION_BOTTOM ? spare
                                                                      : spare / 2);
    for (size_t i = 0; i < menu->rows.count; i++) {
        struct menu_cell *cell = &menu->cells[i];
        cell->area.x += menu->area.x;
        cell->area.y += menu->area.y;
        balance_lines(cell->words);
        for (size_t j = 0; j < MENU_PRICE_LIMIT && cell->prices[j]; j++)
            layout_set_size(cell->prices[j], menu->size * scale_of(&menu->rows.at[i]));
    }
}

/* The size that `font` asks for, else one that suits the room. */
static double largest_size(const char *description, struct rect room)
{
    PangoFontDescription *font = choose_font(description, false);
    double asked = (double)pango_font_description_get_size(font) / PANGO_SCALE;
    pango_font_description_free(font);
    double side = MIN_OF(room.width, room.height);
    return MAX_OF(asked > 0 ? MIN_OF(asked, side) : side / 14, SMALLEST);
}

struct menu_layout *menu_layout_create(const struct slide_spec *spec, struct rect room)
{
    struct menu_layout *menu = calloc(1, sizeof(*menu));
    if (!menu)
        return NULL;
    menu_rows_read(&menu->rows, spec);
    create_cells(menu, spec->font);
    struct arrangement setting = choose_setting(menu, largest_size(spec->font, room), room);
    /* Columns side by side share the whole width, unless that would part names from prices. */
    if (setting.columns > 1)
        setting.width = wanted_width(menu) * 1.3;
    grow(menu, &setting, &setting.stretch, 1, ROOMIEST, room);
    arrange(menu, &setting, room);
    finish(menu, spec, room);
    return menu;
}

void menu_layout_destroy(struct menu_layout *menu)
{
    for (size_t i = 0; i < menu->rows.count; i++) {
        g_object_unref(menu->cells[i].words);
        for (size_t j = 0; j < MENU_PRICE_LIMIT && menu->cells[i].prices[j]; j++)
            g_object_unref(menu->cells[i].prices[j]);
    }
    free(menu);
}
