/* The fallback scene with a notice: a heading and lines beside a QR code, or below it. */
#include <math.h>
#include <string.h>

#include "qr.h"
#include "text.h"
#include "typeset.h"

#define WHITE 0xffffff
#define PALE 0xc4d4e6
#define ACCENT 0xffd98a
#define QUIET_ZONE 4 /* modules of white around a QR code */
#define SMALLEST 3.0 /* pixels to the em */

/* Sizes and gaps are in ems of the plain lines. */
struct style {
    double size, gap_above;
    uint32_t color;
    bool bold, one_line;
};

static const struct style heading = {1.9, 0, WHITE, true, false};
static const struct style plain = {1, 0.9, PALE, false, false};
static const struct style value = {1.6, 0.15, ACCENT, true, true};
static const struct style footnote = {0.75, 0, PALE, false, false};

/* Lays paragraphs one below another. Without a canvas it only measures them. */
struct column {
    cairo_t *cairo;
    struct rect room;
    enum text_align align;
    double em;
    int height;
};

static void add_paragraph(struct column *column, const char *words, const struct style *style)
{
    PangoFontDescription *font = choose_font("", style->bold);
    PangoLayout *layout = layout_create(words, font);
    pango_font_description_free(font);
    double size = column->em * style->size;
    layout_set_size(layout, size);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    if (!style->one_line) {
        pango_layout_set_width(layout, column->room.width * PANGO_SCALE);
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    } else if (width > column->room.width) {
        layout_set_size(layout, MAX_OF(size * column->room.width / width, 1));
    }
    pango_layout_get_pixel_size(layout, NULL, &height);
    column->height += (int)(column->em * style->gap_above);
    if (column->cairo) {
        struct rect area = {column->room.x, column->room.y + column->height, column->room.width,
                            height};
        canvas_set_color(column->cairo, style->color, 1);
        layout_show(column->cairo, layout, area, column->align);
    }
    column->height += height;
    g_object_unref(layout);
}

/* The first line is the heading. In the others, what follows a `|` stands out below the rest. */
static void add_lines(struct column *column, const char *text)
{
    char **lines = g_strsplit(text, "\n", -1);
    column->height = 0;
    for (char **line = lines; *line; line++) {
        char *bar = line == lines ? NULL : strchr(*line, '|');
        if (bar)
            *bar = 0;
        add_paragraph(column, g_strstrip(*line), line == lines ? &heading : &plain);
        if (bar)
            add_paragraph(column, g_strstrip(bar + 1), &value);
    }
    g_strfreev(lines);
}

/* Makes the lines smaller until they fit the column's room, and leaves their height in it. */
static void fit_lines(struct column *column, const char *text)
{
    add_lines(column, text);
    while (column->height > column->room.height && column->em > SMALLEST) {
        column->em *= 0.92;
        add_lines(column, text);
    }
}

/* Modules are whole pixels, so that a camera sees sharp edges. */
static void draw_code(cairo_t *cairo, const struct qr_code *code, int left, int top, int module)
{
    int side = (code->side + 2 * QUIET_ZONE) * module;
    double radius = 2.0 * module;
    cairo_new_path(cairo);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cairo, left + (corner % 3 ? radius : side - radius),
                  top + (corner < 2 ? side - radius : radius), radius, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    canvas_set_color(cairo, WHITE, 1);
    cairo_fill(cairo);
    for (int y = 0; y < code->side; y++)
        for (int x = 0; x < code->side; x++)
            if (code->dark[y][x])
                cairo_rectangle(cairo, left + (QUIET_ZONE + x) * module,
                                top + (QUIET_ZONE + y) * module, module, module);
    canvas_set_color(cairo, 0, 1);
    cairo_fill(cairo);
}

/* Draws the words at the foot of `room`, and takes their height from it. */
static void draw_footnote(cairo_t *cairo, const char *words, struct rect *room, double em)
{
    char *line = g_strdelimit(g_strdup(words), "\n", ' ');
    struct column column = {.room = *room, .align = ALIGN_CENTER, .em = em};
    add_paragraph(&column, line, &footnote);
    int height = MIN_OF(column.height, room->height / 4);
    column.room.y += room->height - height;
    column.cairo = cairo;
    column.height = 0;
    add_paragraph(&column, line, &footnote);
    room->height -= height + (int)em;
    g_free(line);
}

bool text_draw_notice(const struct slide_spec *spec, const struct frame *out, struct error *error)
{
    cairo_t *cairo = canvas_begin(out);
    int shorter = MIN_OF(out->size.width, out->size.height), margin = shorter * 7 / 100;
    double em = MAX_OF(shorter / 28.0, SMALLEST);
    struct rect room = {margin, margin, out->size.width - 2 * margin,
                        out->size.height - 2 * margin};
    draw_footnote(cairo, spec->caption, &room, em);

    bool wide = room.width > room.height;
    struct qr_code code;
    int module = 0, side = 0, gap = 0;
    if (spec->link[0] && qr_encode(&code, spec->link)) {
        int most = MIN_OF(shorter * 58 / 100, (wide ? room.width : room.height) * 2 / 5);
        module = MAX_OF(most / (code.side + 2 * QUIET_ZONE), 1);
        side = module * (code.side + 2 * QUIET_ZONE);
        gap = margin;
    }
    struct column column = {
        .room = room, .align = wide && side ? ALIGN_LEFT : ALIGN_CENTER, .em = em};
    if (wide) {
        column.room.width = CLAMP_TO(room.width - side - gap, 1, shorter * 6 / 5);
        column.room.x += (room.width - column.room.width + side + gap) / 2;
    } else {
        column.room.height -= side + gap;
    }
    fit_lines(&column, spec->text);
    column.room.y += (room.height - column.height + (wide ? 0 : side + gap)) / 2;
    if (side && wide)
        draw_code(cairo, &code, column.room.x - gap - side, room.y + (room.height - side) / 2,
                  module);
    else if (side)
        draw_code(cairo, &code, room.x + (room.width - side) / 2, column.room.y - gap - side,
                  module);
    column.cairo = cairo;
    add_lines(&column, spec->text);
    return canvas_finish(cairo, error);
}
