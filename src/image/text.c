#include "text.h"

#include <math.h>
#include <string.h>

#include "image/image.h"
#include "menu.h"
#include "typeset.h"

#define SMALLEST 4.0       /* pixels to the em */
#define CHARACTER_SIZE 256 /* the same */

/* One run of words and the room that it has. Sizes are pixels to the em. */
struct block {
    const char *words;
    struct rect room;
    double largest;
    enum text_position position; /* no corner: `align` gives the side */
    enum text_align align;
    bool caption;
    int middle; /* the row on which POSITION_MIDDLE centres it, as far as the room allows */
};

static bool layout_fits(PangoLayout *layout, double size, struct rect room)
{
    int width, height;
    layout_set_size(layout, size);
    pango_layout_get_pixel_size(layout, &width, &height);
    return width <= room.width && height <= room.height;
}

/* Leaves the layout at about the largest size in the range that fits, and returns that. */
static double layout_shrink(PangoLayout *layout, double low, double high, struct rect room)
{
    if (layout_fits(layout, high, room))
        return high;
    while (high > low * 1.03) {
        double middle = sqrt(low * high);
        if (layout_fits(layout, middle, room))
            low = middle;
        else
            high = middle;
    }
    layout_set_size(layout, low);
    return low;
}

/* Words stay whole while that leaves them legible; a long address is then broken instead. */
static double layout_fit(PangoLayout *layout, double largest, struct rect room)
{
    double legible = CLAMP_TO(room.width / 32.0, SMALLEST, largest);
    pango_layout_set_width(layout, room.width * PANGO_SCALE);
    /* Centred, the layout is as wide as its widest line whichever way each one runs. */
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD);
    if (layout_fits(layout, legible, room))
        return layout_shrink(layout, legible, largest, room);

    /* A hyphen would become part of the address. */
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    return layout_shrink(layout, MIN_OF(SMALLEST, legible), legible, room);
}

/* Returns the height that the block takes, with its plate. */
static int draw_block(cairo_t *cairo, const struct frame *behind, const struct slide_spec *spec,
                      const struct block *block)
{
    PangoFontDescription *font = choose_font(spec->font, !block->caption);
    PangoLayout *layout = layout_create(block->words, font);
    double asked = (double)pango_font_description_get_size(font) / PANGO_SCALE;
    pango_font_description_free(font);
    /* Where a scene has both, the font's size is meant for its text. */
    bool sized = asked > 0 && !(block->caption && spec->text[0]);
    double largest = MIN_OF(sized ? asked : block->largest, block->room.height);
    double size = layout_fit(layout, MAX_OF(largest, SMALLEST), block->room);

    PangoRectangle extent;
    pango_layout_get_pixel_extents(layout, NULL, &extent);
    int spare = MAX_OF(block->room.height - extent.height, 0);
    int centred = CLAMP_TO((2 * (block->middle - block->room.y) - extent.height) / 2, 0, spare);
    int top = block->room.y + (block->position == POSITION_TOP      ? 0
                               : block->position == POSITION_BOTTOM ? spare
                                                                    : centred);
    struct rect area = {aligned_left(block->room, extent.width, block->align), top, extent.width,
                        extent.height};

    struct ink ink = choose_ink(spec, block->caption, behind, area);
    if (ink.plate && area.width > 0)
        canvas_draw_plate(cairo, area, size, ink.color);
    canvas_set_color(cairo, ink.color, ink.alpha);
    layout_show(cairo, layout, area, block->align);
    g_object_unref(layout);
    return extent.height + (int)size;
}

static struct rect inset(struct size size, double margin)
{
    int by = (int)margin;
    return (struct rect){by, by, size.width - 2 * by, size.height - 2 * by};
}

/* A caption has a quarter of the height. In a corner it is small, and keeps to its own side. */
static struct block caption_block(const struct slide_spec *spec, struct size size,
                                  const struct obstacles *obstacles)
{
    /* Each picture of a pair spans the screen's shorter side with its longer one. */
    double side =
        spec->partner[0] ? MAX_OF(size.width, size.height) : MIN_OF(size.width, size.height);
    double margin = MIN_OF(size.width, size.height) * 0.05;
    enum text_position at = spec->caption_position;
    struct block block = {.words = spec->caption,
                          .room = inset(size, margin),
                          .largest = MAX_OF(side / 24, 12),
                          .position = at,
                          .align = spec->text_align,
                          .caption = true,
                          .middle = size.height / 2};
    if (at >= POSITION_TOP_LEFT) {
        bool left = at == POSITION_TOP_LEFT || at == POSITION_BOTTOM_LEFT;
        block.position = at <= POSITION_TOP_RIGHT ? POSITION_TOP : POSITION_BOTTOM;
        block.align = left ? ALIGN_LEFT : ALIGN_RIGHT;
        block.largest = MAX_OF(side / 40, 12);
        block.room = inset(size, MIN_OF(margin, side * 0.035));
        int spare = MAX_OF(block.room.width - (int)(side * 0.9), 0);
        block.room.width -= spare;
        block.room.x += left ? 0 : spare;
    }
    block.room = obstacles_avoid(obstacles, block.room, (int)(margin * 0.6));
    int spare = block.room.height * 3 / 4;
    block.room.height -= spare;
    block.room.y += block.position == POSITION_TOP      ? 0
                    : block.position == POSITION_BOTTOM ? spare
                                                        : spare / 2;
    return block;
}

bool text_draw(const struct slide_spec *spec, const struct frame *out, const struct frame *behind,
               const struct obstacles *obstacles, struct error *error)
{
    cairo_t *cairo = canvas_begin(out);
    double side = MIN_OF(out->size.width, out->size.height);
    struct rect room =
        obstacles_avoid(obstacles, inset(out->size, side * 0.07), (int)(side * 0.03));
    int middle = out->size.height / 2;

    if (spec->caption[0]) {
        struct block block = caption_block(spec, out->size, obstacles);
        int taken = draw_block(cairo, behind, spec, &block);
        if (block.position != POSITION_MIDDLE) {
            room.height = MAX_OF(room.height - taken, 1);
            room.y += block.position == POSITION_TOP ? taken : 0;
            middle = room.y + room.height / 2;
        }
    }
    if (spec->menu.lines && !menu_draw(cairo, behind, spec, room)) {
        cairo_destroy(cairo);
        return error_set(error, "not enough memory for the menu");
    }
    if (spec->text[0] && !spec->menu.lines) {
        double share = spec->art == ART_CALM                     ? 0.055
                       : spec->art != ART_NONE || spec->image[0] ? 0.115
                                                                 : 0.25;
        struct block block = {.words = spec->text,
                              .room = room,
                              .largest = MAX_OF(side * share, 12),
                              .position = spec->text_position,
                              .align = spec->text_align,
                              .middle = middle};
        draw_block(cairo, behind, spec, &block);
    }
    return canvas_finish(cairo, error);
}

static bool draw_alpha(PangoLayout *layout, struct plane *out, struct error *error)
{
    PangoRectangle ink;
    pango_layout_get_pixel_extents(layout, &ink, NULL);
    if (pango_layout_get_unknown_glyphs_count(layout) > 0)
        return error_set(error, "no installed font has this character");
    if (ink.width <= 0 || ink.height <= 0)
        return error_set(error, "the character is blank");

    /* In colour, since an emoji is a bitmap; with a clear border, so that its outline closes. */
    struct size size = {ink.width + 2, ink.height + 2};
    struct frame frame;
    if (!frame_alloc(&frame, size) || !plane_alloc(out, size)) {
        frame_free(&frame);
        return error_set(error, "not enough memory for the character");
    }
    size_t count = (size_t)size.width * size.height;
    memset(frame.pixels, 0, count * sizeof(*frame.pixels));
    cairo_t *cairo = canvas_begin(&frame);
    cairo_move_to(cairo, 1 - ink.x, 1 - ink.y);
    pango_cairo_show_layout(cairo, layout);
    bool ok = canvas_finish(cairo, error);
    for (size_t i = 0; i < count; i++)
        out->values[i] = (frame.pixels[i] >> 24) * 257;
    frame_free(&frame);
    return ok;
}

bool image_draw_character(const char *character, struct plane *out, struct error *error)
{
    *out = (struct plane){0};
    if (!g_utf8_validate(character, -1, NULL))
        return error_set(error, "the character is not UTF-8");
    PangoFontDescription *font = choose_font("", true);
    PangoLayout *layout = layout_create(character, font);
    pango_font_description_free(font);
    layout_set_size(layout, CHARACTER_SIZE);
    bool ok = draw_alpha(layout, out, error);
    g_object_unref(layout);
    if (!ok)
        plane_free(out);
    return ok;
}
