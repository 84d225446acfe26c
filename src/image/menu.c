#include "menu.h"

#include <math.h>

#include "menu_layout.h"

/* In ems. */
#define DOT_PITCH 0.36
#define DOT_RADIUS 0.045
#define DOT_CLEARANCE 0.35
#define RULE_THICKNESS 0.04
#define ORNAMENT_WIDTH 3.0

/* Shares of the ink's opacity. */
#define QUIET 0.78
#define FAINT 0.45

struct pen {
    cairo_t *cairo;
    const struct menu_layout *menu;
    struct ink ink;
    enum text_align align; /* of the heading and the footer */
};

static void dip(const struct pen *pen, double share)
{
    canvas_set_color(pen->cairo, pen->ink.color, pen->ink.alpha * share);
}

/* Where a span of the layout starts on the screen: a right-to-left menu is its mirror image. */
static int place(const struct pen *pen, int x, int width)
{
    const struct rect *area = &pen->menu->area;
    return pen->menu->right_to_left ? 2 * area->x + area->width - x - width : x;
}

static void draw_rule(const struct pen *pen, int x, int width, int y, double thickness)
{
    dip(pen, FAINT);
    cairo_rectangle(pen->cairo, x, y, width, MAX_OF(round(pen->menu->size * thickness), 1));
    cairo_fill(pen->cairo);
}

/* The dots lie on a grid that starts at the column's edge, so those of all rows line up. */
static void draw_leader(const struct pen *pen, struct rect area, double from, double to, int y)
{
    double size = pen->menu->size, pitch = MAX_OF(size * DOT_PITCH, 2), radius = size * DOT_RADIUS;
    int first = (int)ceil((from + size * DOT_CLEARANCE) / pitch);
    int last = (int)floor((to - size * DOT_CLEARANCE) / pitch);
    dip(pen, FAINT);
    for (int i = first; i <= last; i++) {
        cairo_new_sub_path(pen->cairo);
        cairo_arc(pen->cairo, place(pen, area.x + (int)(i * pitch), 0), y - radius, radius, 0,
                  2 * M_PI);
    }
    cairo_fill(pen->cairo);
}

/* The prices stand on the last line of the name, and dots lead from there to the first of them. */
static void draw_prices(const struct pen *pen, const struct menu_row *row,
                        const struct menu_cell *cell)
{
    PangoLayoutIter *lines = pango_layout_get_iter(cell->words);
    while (pango_layout_iter_next_line(lines))
        ;
    PangoRectangle name;
    pango_layout_line_get_pixel_extents(pango_layout_iter_get_line_readonly(lines), NULL, &name);
    int baseline = cell->area.y + PANGO_PIXELS(pango_layout_iter_get_baseline(lines)), start = 0;
    pango_layout_iter_free(lines);

    dip(pen, *row->words ? 1 : QUIET);
    for (size_t i = 0; i < MENU_PRICE_LIMIT && cell->prices[i]; i++) {
        struct rect area = {.y = baseline -
                                 PANGO_PIXELS(pango_layout_get_baseline(cell->prices[i]))};
        pango_layout_get_pixel_size(cell->prices[i], &area.width, NULL);
        int x = cell->area.width - (int)(pen->menu->price_ends[i] * pen->menu->size) - area.width;
        area.x = place(pen, cell->area.x + x, area.width);
        layout_show(pen->cairo, cell->prices[i], area, ALIGN_LEFT);
        start = area.width ? x : start;
    }
    if (*row->words)
        draw_leader(pen, cell->area, name.width, start, baseline);
}

static void draw_row(const struct pen *pen, size_t index)
{
    const struct menu_layout *menu = pen->menu;
    const struct menu_row *row = &menu->rows.at[index];
    const struct menu_cell *cell = &menu->cells[index];
    bool in_body = index >= menu->rows.body && index < menu->rows.footers;
    bool small = row->role == MENU_SUBTITLE || row->role == MENU_NOTE || row->role == MENU_FOOTER;
    struct rect area = cell->area;
    area.x = place(pen, area.x, area.width);
    dip(pen, small ? QUIET : 1);
    layout_show(pen->cairo, cell->words, area,
                !in_body              ? pen->align
                : menu->right_to_left ? ALIGN_RIGHT
                                      : ALIGN_LEFT);

    int bottom = area.y + area.height, ornament = (int)(menu->size * ORNAMENT_WIDTH);
    if (row->role == MENU_DISH)
        draw_prices(pen, row, cell);
    else if (row->role == MENU_SECTION)
        draw_rule(pen, area.x, area.width, bottom + (int)(menu->size * 0.04), RULE_THICKNESS);
    else if (index + 1 == menu->rows.body && index + 1 < menu->rows.count)
        draw_rule(pen, aligned_left(area, ornament, pen->align), ornament,
                  bottom + (int)(menu->size * 0.4), 2 * RULE_THICKNESS);
}

bool menu_draw(cairo_t *cairo, const struct frame *behind, const struct slide_spec *spec,
               struct rect room)
{
    struct menu_layout *menu = menu_layout_create(spec, room);
    if (!menu)
        return false;
    struct pen pen = {cairo, menu, choose_ink(spec, false, behind, menu->area), spec->text_align};
    /* The room has a margin of about this around it. */
    double padding = MIN_OF(menu->size * 2, MIN_OF(room.width, room.height) * 0.1);
    if (pen.ink.plate) {
        struct rect plate = menu->area;
        plate.x -= (int)(padding * 0.1);
        plate.width += 2 * (int)(padding * 0.1);
        plate.y -= (int)(padding * 0.25);
        plate.height += 2 * (int)(padding * 0.25);
        canvas_draw_plate(cairo, plate, padding, pen.ink.color);
    }
    for (size_t i = 0; i < menu->rows.count; i++)
        draw_row(&pen, i);
    menu_layout_destroy(menu);
    return true;
}
