/* Takes the place of text.c in a build without pango. */
#include "image/image.h"
#include "image/overlay.h"
#include "text.h"

#define NO_TEXT "this build cannot draw text: it was made without pango"

/* A picture is still worth showing without its caption, and a backdrop without its title. */
bool text_draw(const struct slide_spec *spec, const struct frame *out, const struct frame *behind,
               const struct obstacles *obstacles, struct error *error)
{
    (void)out;
    (void)behind;
    (void)obstacles;
    return spec->art != ART_NONE || (spec->image[0] && !spec->text[0]) || error_set(error, NO_TEXT);
}

bool text_draw_notice(const struct slide_spec *spec, const struct frame *out, struct error *error)
{
    return text_draw(spec, out, out, NULL, error);
}

bool image_draw_character(const char *character, struct plane *out, struct error *error)
{
    (void)character;
    *out = (struct plane){0};
    return error_set(error, NO_TEXT);
}

bool overlay_draw_label(const struct overlay_style *style, const char *text, struct size screen,
                        struct size room, struct frame *out, struct error *error)
{
    (void)style, (void)text, (void)screen, (void)room, (void)out;
    return error_set(error, NO_TEXT);
}

struct obstacles reservations_measure(const struct reservations *reserved, struct size screen)
{
    (void)reserved, (void)screen;
    return (struct obstacles){0};
}

bool ticker_line_init(struct ticker_line *line, const struct overlay_style *style, const char *text,
                      struct size screen, struct size room, struct error *error)
{
    (void)line, (void)style, (void)text, (void)screen, (void)room;
    return error_set(error, NO_TEXT);
}

void ticker_line_finish(struct ticker_line *line)
{
    (void)line;
}

bool ticker_line_draw(const struct ticker_line *line, int left, const struct frame *out,
                      struct error *error)
{
    (void)line, (void)left, (void)out;
    return error_set(error, NO_TEXT);
}
