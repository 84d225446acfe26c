/* An overlay's words: a label that stands still, or the line of a ticker. */
#include <math.h>
#include <string.h>

#include "image/alpha.h"
#include "image/overlay.h"
#include "image_input.h"
#include "typeset.h"

#define DEFAULT_LINE 0.07 /* of the screen's shorter side */
#define LINE_HEIGHT 1.45  /* in ems: one line with the space above and below it */
#define SMALLEST 4.0      /* pixels to the em */
#define LARGEST 2000.0
#define PLATE_ALPHA 0x9e000000U
#define LETTER_WIDTH 0.62 /* in ems: a generous mean */

/* A label's padding and the radius of its corners, in ems. */
#define PAD_X 0.4
#define PAD_Y 0.1
#define CORNER 0.25

/* A ticker is laid out in runs of about this many bytes, since Pango's coordinates would overflow.
 */
#define RUN_BYTES 400
#define LINE_SEPARATOR "\u2003\u2022\u2003"

/* 0xaarrggbb, not premultiplied. */
static uint32_t background_of(const struct overlay_style *style)
{
    if (style->has_background)
        return style->background;
    return PLATE_ALPHA |
           (style->has_text_color && luminance(style->text_color) < 0.1 ? 0xffffff : 0);
}

static uint32_t ink_of(const struct overlay_style *style)
{
    if (style->has_text_color)
        return style->text_color;
    uint32_t background = background_of(style);
    return background >> 24 >= 0x40 && is_light(luminance(background)) ? 0 : 0xffffff;
}

/* A copy with `\n` between lines, a space for other control characters, and no blank ends. */
static char *tidy(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\r' && at[1] == '\n')
            continue;
        if (c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029)
            c = '\n';
        else if (g_unichar_iscntrl(c))
            c = ' ';
        g_string_append_unichar(out, c);
    }
    g_free(valid);
    return g_strstrip(g_string_free(out, FALSE));
}

/* The font, at the size that it asks for, else at the size that fills `height` if that is given. */
static PangoFontDescription *font_of(const struct overlay_style *style, struct size screen,
                                     int height, double *size)
{
    PangoFontDescription *font = choose_font(style->font, false);
    double asked = (double)pango_font_description_get_size(font) / PANGO_SCALE;
    double line = height ? height : MAX_OF(MIN_OF(screen.width, screen.height) * DEFAULT_LINE, 14);
    *size = CLAMP_TO(asked > 0 ? asked : line / LINE_HEIGHT, SMALLEST, LARGEST);
    return font;
}

/* The height that `size` gives, or 0 without that key. */
static int given_height(const struct overlay_style *style, struct size screen, struct size room)
{
    int height = length_pixels(style->size, screen);
    return style->size.value > 0 ? CLAMP_TO(height, 1, room.height) : 0;
}

/* Sets the layout to a font size, and returns how large the label is then. */
static struct size label_size(PangoLayout *layout, double size, int width_limit)
{
    int pad_x = (int)lround(size * PAD_X), width, height;
    layout_set_size(layout, size);
    pango_layout_set_width(layout, MAX_OF(width_limit - 2 * pad_x, 1) * PANGO_SCALE);
    pango_layout_get_pixel_size(layout, &width, &height);
    return (struct size){width + 2 * pad_x, height + 2 * (int)lround(size * PAD_Y)};
}

/* About the largest font size up to `high` at which the label fits. */
static double label_fit(PangoLayout *layout, double high, struct size room)
{
    double low = SMALLEST;
    for (double size = high; high > low * 1.02; size = sqrt(low * high)) {
        struct size label = label_size(layout, size, room.width);
        if (label.width <= room.width && label.height <= room.height)
            low = size;
        else
            high = size;
    }
    return low;
}

static cairo_t *begin_clear(const struct frame *frame)
{
    for (int y = 0; y < frame->size.height; y++)
        memset(frame_row(frame, y), 0, frame->size.width * sizeof(*frame->pixels));
    return canvas_begin(frame);
}

static void fill_rounded(cairo_t *cairo, struct size size, double radius, uint32_t color)
{
    radius = fmin(radius, MIN_OF(size.width, size.height) / 2.0);
    double right = size.width - radius, bottom = size.height - radius;
    cairo_arc(cairo, right, radius, radius, -M_PI_2, 0);
    cairo_arc(cairo, right, bottom, radius, 0, M_PI_2);
    cairo_arc(cairo, radius, bottom, radius, M_PI_2, M_PI);
    cairo_arc(cairo, radius, radius, radius, M_PI, 3 * M_PI_2);
    canvas_set_color(cairo, color, (color >> 24) / 255.0);
    cairo_fill(cairo);
}

static bool paint_label(const struct overlay_style *style, PangoLayout *layout, double size,
                        const struct frame *out, struct error *error)
{
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_t *cairo = begin_clear(out);
    /* In a corner of the screen, round corners would leave specks of the slide. */
    fill_rounded(cairo, out->size, style->margin.value > 0 ? size * CORNER : 0,
                 background_of(style));
    canvas_set_color(cairo, ink_of(style), 1);
    struct rect area = {(out->size.width - width) / 2, (out->size.height - height) / 2, width,
                        height};
    layout_show(cairo, layout, area, style->text_align);
    return canvas_finish(cairo, error);
}

bool overlay_draw_label(const struct overlay_style *style, const char *text, struct size screen,
                        struct size room, struct frame *out, struct error *error)
{
    int height = given_height(style, screen, room);
    if (height)
        room.height = height;
    double size;
    PangoFontDescription *font = font_of(style, screen, height, &size);
    char *words = tidy(text);
    PangoLayout *layout = layout_create(words, font);
    g_free(words);
    pango_font_description_free(font);
    /* Centred, the layout is as wide as its widest line whichever way each one runs. */
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    if (style->kind == OVERLAY_CLOCK) {
        /* Digits of one width keep a clock from jumping. */
        PangoAttrList *attributes = pango_attr_list_new();
        pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum=1"));
        pango_layout_set_attributes(layout, attributes);
        pango_attr_list_unref(attributes);
    }
    size = label_fit(layout, size, room);
    struct size label = label_size(layout, size, room.width);
    label.width = CLAMP_TO(label.width, 1, room.width);
    label.height = height ? height : CLAMP_TO(label.height, 1, room.height);
    bool ok = (frame_alloc(out, label) || error_set(error, IMAGE_NO_MEMORY)) &&
              paint_label(style, layout, size, out, error);
    g_object_unref(layout);
    return ok;
}

/* A piece of a ticker's text. `start` counts in pixels from the end at which the text begins. */
struct run {
    const char *text;
    int length, start, width;
};

struct ticker_runs {
    const struct overlay_style *style;
    char *text;
    PangoLayout *layout; /* holds one run at a time */
    GArray *all;
    int em, baseline;
    int ink_top, ink_bottom; /* from the baseline */
    bool has_direction;
};

static PangoLayoutLine *lay_out(const struct ticker_runs *runs, const struct run *run)
{
    pango_layout_set_text(runs->layout, run->text, run->length);
    return pango_layout_get_line_readonly(runs->layout, 0);
}

static bool has_letter(const struct run *run)
{
    for (const char *at = run->text; at < run->text + run->length; at = g_utf8_next_char(at))
        if (g_unichar_isalpha(g_utf8_get_char(at)))
            return true;
    return false;
}

static void add_run(struct ticker_line *line, const char *text, size_t length)
{
    struct ticker_runs *runs = line->runs;
    struct run run = {text, (int)length, .start = line->width};
    PangoLayoutLine *laid = lay_out(runs, &run);
    PangoRectangle ink, logical;
    pango_layout_line_get_pixel_extents(laid, &ink, &logical);
    run.width = logical.width;
    g_array_append_val(runs->all, run);
    line->width += run.width;
    runs->ink_top = MIN_OF(runs->ink_top, ink.y);
    runs->ink_bottom = MAX_OF(runs->ink_bottom, ink.y + ink.height);
    /* The first letter decides which way the whole text runs. */
    if (!runs->has_direction && has_letter(&run)) {
        runs->has_direction = true;
        line->right_to_left = laid->resolved_dir == PANGO_DIRECTION_RTL;
    }
}

/* How many of a line's `length` bytes go into its next run, which ends after a space if it can. */
static size_t run_length(const char *text, size_t length)
{
    if (length <= RUN_BYTES)
        return length;
    const char *end = memrchr(text + RUN_BYTES / 2, ' ', RUN_BYTES / 2);
    if (end)
        return (size_t)(end + 1 - text);
    end = g_utf8_prev_char(text + RUN_BYTES + 1);
    while (end > text + RUN_BYTES / 2 && g_unichar_iszerowidth(g_utf8_get_char(end)))
        end = g_utf8_prev_char(end);
    return (size_t)(end - text);
}

static void add_lines(struct ticker_line *line)
{
    for (char *rest = line->runs->text, *text; (text = strsep(&rest, "\n"));) {
        size_t left = strlen(g_strstrip(text));
        if (left && line->runs->all->len)
            add_run(line, LINE_SEPARATOR, strlen(LINE_SEPARATOR));
        for (size_t length; left; text += length, left -= length)
            add_run(line, text, length = run_length(text, left));
    }
}

/* Centres a line of the font in the band, and then moves it as far as tall letters need. */
static void place_baseline(struct ticker_line *line)
{
    struct ticker_runs *runs = line->runs;
    PangoRectangle logical;
    pango_layout_line_get_pixel_extents(lay_out(runs, &(struct run){"x", .length = 1}), NULL,
                                        &logical);
    int centred = (line->height - logical.height) / 2 - logical.y;
    runs->baseline = MAX_OF(MIN_OF(centred, line->height - runs->ink_bottom), -runs->ink_top);
    line->ink_top = CLAMP_TO(runs->baseline + runs->ink_top - 1, 0, line->height - 1);
    line->ink_height =
        CLAMP_TO(runs->baseline + runs->ink_bottom + 1, line->ink_top + 1, line->height) -
        line->ink_top;
}

/* The height of a ticker's band. `font` is to be freed, and `size` is the size to set it in. */
static int band_height(const struct overlay_style *style, struct size screen, struct size room,
                       PangoFontDescription **font, double *size)
{
    int height = given_height(style, screen, room);
    *font = font_of(style, screen, height, size);
    if (!height)
        height = (int)MIN_OF(lround(*size * LINE_HEIGHT), room.height);
    *size = fmin(*size, fmax(height / 1.2, SMALLEST));
    return height;
}

struct obstacles reservations_measure(const struct reservations *reserved, struct size screen)
{
    struct obstacles obstacles = {0};
    for (size_t i = 0; i < RESERVED_LIMIT && reserved->at[i].lines; i++) {
        const struct reservation *place = &reserved->at[i];
        struct overlay_style style = {.size = place->size};
        memcpy(style.font, place->font, sizeof(style.font));
        PangoFontDescription *font;
        double size;
        int line = band_height(&style, screen, screen, &font, &size);
        pango_font_description_free(font);
        /* How many times the words may span the screen. With `size` they shrink to fit it. */
        double spans = place->columns * size * LETTER_WIDTH / screen.width;
        int lines = place->size.value > 0 ? 1 : place->lines + (int)spans;
        int reach = length_pixels(place->margin, screen) + line * lines;
        bool across = place->side == RESERVED_ACROSS || spans / place->lines > CORNER_WIDTH;
        int width = across ? screen.width : (int)(screen.width * CORNER_WIDTH);
        if (reach <= screen.height / 3)
            obstacles.at[i] =
                (struct rect){place->side == RESERVED_RIGHT ? screen.width - width : 0,
                              place->at_bottom ? screen.height - reach : 0, width, reach};
    }
    return obstacles;
}

bool ticker_line_init(struct ticker_line *line, const struct overlay_style *style, const char *text,
                      struct size screen, struct size room, struct error *error)
{
    (void)error;
    PangoFontDescription *font;
    double size;
    int height = band_height(style, screen, room, &font, &size);

    struct ticker_runs *runs = g_new(struct ticker_runs, 1);
    *runs = (struct ticker_runs){style, tidy(text), layout_create("", font),
                                 g_array_new(FALSE, FALSE, sizeof(struct run)), .em = (int)size};
    pango_font_description_free(font);
    layout_set_size(runs->layout, size);
    *line = (struct ticker_line){.height = height, .band = background_of(style), .runs = runs};
    color_premultiply(&line->band, 1);
    add_lines(line);
    place_baseline(line);
    return true;
}

void ticker_line_finish(struct ticker_line *line)
{
    g_free(line->runs->text);
    g_object_unref(line->runs->layout);
    g_array_unref(line->runs->all);
    g_free(line->runs);
}

bool ticker_line_draw(const struct ticker_line *line, int left, const struct frame *out,
                      struct error *error)
{
    const struct ticker_runs *runs = line->runs;
    cairo_t *cairo = begin_clear(out);
    canvas_set_color(cairo, ink_of(runs->style), 1);
    for (guint i = 0; i < runs->all->len; i++) {
        const struct run *run = &g_array_index(runs->all, struct run, i);
        int x = (line->right_to_left ? line->width - run->start - run->width : run->start) - left;
        /* A letter may reach a little beyond its run. */
        if (x - runs->em >= out->size.width || x + run->width + runs->em <= 0)
            continue;
        cairo_move_to(cairo, x, runs->baseline - line->ink_top);
        pango_cairo_show_layout_line(cairo, lay_out(runs, run));
    }
    return canvas_finish(cairo, error);
}
