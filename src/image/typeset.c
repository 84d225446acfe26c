#include "typeset.h"

#include <math.h>

#define DEFAULT_FONT "Sans"

PangoLayout *layout_create(const char *words, const PangoFontDescription *font)
{
    PangoFontMap *map = pango_cairo_font_map_get_default();
    PangoContext *context = pango_font_map_create_context(map);
    /* The picture may be turned or scaled on its way, so nothing may rely on subpixel order. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    PangoLayout *layout = pango_layout_new(context);
    char *valid = g_utf8_make_valid(words, -1);
    pango_layout_set_text(layout, g_strchomp(valid), -1);
    pango_layout_set_font_description(layout, font);
    g_free(valid);
    g_object_unref(context);
    return layout;
}

void layout_set_size(PangoLayout *layout, double size)
{
    PangoFontDescription *font =
        pango_font_description_copy(pango_layout_get_font_description(layout));
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
}

int aligned_left(struct rect room, int width, enum text_align align)
{
    int spare = room.width - width;
    return room.x + (align == ALIGN_LEFT ? 0 : align == ALIGN_RIGHT ? spare : spare / 2);
}

/* Line by line, since pango would swap left and right for each right-to-left paragraph. */
void layout_show(cairo_t *cairo, PangoLayout *layout, struct rect area, enum text_align align)
{
    PangoLayoutIter *lines = pango_layout_get_iter(layout);
    do {
        PangoLayoutLine *line = pango_layout_iter_get_line_readonly(lines);
        PangoRectangle extent;
        pango_layout_line_get_pixel_extents(line, NULL, &extent);
        cairo_move_to(cairo, aligned_left(area, extent.width, align),
                      area.y + PANGO_PIXELS(pango_layout_iter_get_baseline(lines)));
        pango_cairo_show_layout_line(cairo, line);
    } while (pango_layout_iter_next_line(lines));
    pango_layout_iter_free(lines);
}

double luminance(uint32_t color)
{
    double r = (color >> 16 & 255) / 255.0, g = (color >> 8 & 255) / 255.0,
           b = (color & 255) / 255.0;
    return 0.2126 * r * r + 0.7152 * g * g + 0.0722 * b * b;
}

bool is_light(double level)
{
    return level > 0.36;
}

/* The share of `area` against which `color` has too little contrast to be read. */
static double share_unreadable(const struct frame *frame, struct rect area, uint32_t color)
{
    enum { SAMPLES = 48 };
    double ink = luminance(color) + 0.05;
    int poor = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int x = area.x + area.width * (i % SAMPLES) / SAMPLES;
        int y = area.y + area.height * (i / SAMPLES) / SAMPLES;
        const uint32_t *row = frame_row(frame, CLAMP_TO(y, 0, frame->size.height - 1));
        double paper = luminance(row[CLAMP_TO(x, 0, frame->size.width - 1)]) + 0.05;
        poor += MAX_OF(ink, paper) < 2.5 * MIN_OF(ink, paper);
    }
    return (double)poor / (SAMPLES * SAMPLES);
}

void canvas_set_color(cairo_t *cairo, uint32_t color, double alpha)
{
    cairo_set_source_rgba(cairo, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0, alpha);
}

void canvas_draw_plate(cairo_t *cairo, struct rect area, double size, uint32_t ink)
{
    double radius = size * 0.3;
    double left = area.x - size * 0.2, right = area.x + area.width + size * 0.2;
    double top = area.y + size * 0.1, bottom = area.y + area.height - size * 0.1;
    cairo_new_path(cairo);
    cairo_arc(cairo, right, top, radius, -M_PI_2, 0);
    cairo_arc(cairo, right, bottom, radius, 0, M_PI_2);
    cairo_arc(cairo, left, bottom, radius, M_PI_2, M_PI);
    cairo_arc(cairo, left, top, radius, M_PI, 3 * M_PI_2);
    canvas_set_color(cairo, is_light(luminance(ink)) ? 0 : 0xffffff, 0.62);
    cairo_fill(cairo);
}

PangoFontDescription *choose_font(const char *description, bool bold)
{
    char *name = g_utf8_make_valid(description, -1);
    PangoFontDescription *font = pango_font_description_from_string(name);
    if (!pango_font_description_get_family(font))
        pango_font_description_set_family(font, DEFAULT_FONT);
    if (!name[0] && bold)
        pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
    g_free(name);
    return font;
}

struct ink choose_ink(const struct slide_spec *spec, bool caption, const struct frame *behind,
                      struct rect area)
{
    struct ink ink = {spec->has_text_color ? spec->text_color : 0xffffff, 1, true};
    /* A caption looks the same from one photo to the next. */
    if (caption || !behind)
        return ink;
    double poor = share_unreadable(behind, area, ink.color);
    double poor_black = spec->has_text_color ? 1 : share_unreadable(behind, area, 0);
    if (spec->image[0] && MIN_OF(poor, poor_black) > 0.01)
        return ink;
    /* On a backdrop, dark words take a little of its hue. */
    if (poor_black < poor)
        return (struct ink){0, spec->art == ART_NONE ? 1 : 0.78, false};
    ink.plate = false;
    return ink;
}

cairo_t *canvas_begin(const struct frame *frame)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)frame->pixels, CAIRO_FORMAT_ARGB32, frame->size.width, frame->size.height,
        (int)frame->stride * 4);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

bool canvas_finish(cairo_t *cairo, struct error *error)
{
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    return status == CAIRO_STATUS_SUCCESS ||
           error_set(error, "cannot draw the text: %s", cairo_status_to_string(status));
}
