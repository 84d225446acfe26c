/* An overlay's picture, such as a logo. */
#include <math.h>

#include "image/alpha.h"
#include "image/overlay.h"
#include "picture.h"

/* The picture at the overlay's height, or smaller where the room asks for that. */
static struct size scaled_size(struct size picture, int height, struct size room)
{
    double zoom = fmin((double)MIN_OF(height, room.height) / picture.height,
                       (double)room.width / picture.width);
    return (struct size){(int)fmax(round(picture.width * zoom), 1),
                         (int)fmax(round(picture.height * zoom), 1)};
}

static void put_background(const struct frame *frame, uint32_t background)
{
    color_premultiply(&background, 1);
    for (int y = 0; y < frame->size.height; y++) {
        uint32_t *row = frame_row(frame, y);
        for (int x = 0; x < frame->size.width; x++)
            row[x] += pixel_times(background, ~row[x] >> 24);
    }
}

bool overlay_draw_image(const struct overlay_style *style, int fd, struct size screen,
                        struct size room, struct frame *out, struct error *error)
{
    int height = length_pixels(style->size, screen);
    int corner = (int)(screen.width * CORNER_WIDTH) - (screen.width - room.width) / 2;
    /* A margin that takes most of the corner was not meant to keep the picture in it. */
    if (style->keeps_to_corner && corner > screen.width / 4)
        room.width = corner;
    struct image_input input;
    struct drawn drawn;
    bool ok = image_input_open_page(&input, fd, 1, error) &&
              (frame_alloc(out, scaled_size(picture_size(&input, FIT_STRETCH), height, room)) ||
               error_set(error, IMAGE_NO_MEMORY)) &&
              picture_draw(&input, FIT_STRETCH, out, &drawn, error);
    image_input_close(&input);
    if (ok)
        put_background(out, style->background);
    return ok;
}
