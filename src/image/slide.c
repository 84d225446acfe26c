#include "image/image.h"

#include <string.h>

#include "art.h"
#include "image/alpha.h"
#include "image/backing.h"
#include "image/blur.h"
#include "picture.h"
#include "text.h"

static void fill_around(const struct frame *out, struct rect picture, uint32_t background)
{
    int right = picture.x + picture.width, bottom = picture.y + picture.height;
    const struct rect bars[] = {
        {0, 0, out->size.width, picture.y},
        {0, picture.y, picture.x, picture.height},
        {right, picture.y, out->size.width - right, picture.height},
        {0, bottom, out->size.width, out->size.height - bottom},
    };
    for (size_t i = 0; i < COUNT_OF(bars); i++) {
        struct frame bar = frame_part(out, bars[i]);
        frame_fill(&bar, background);
    }
}

static bool draw_file(const struct slide_spec *spec, int fd, const struct frame *out,
                      struct picture_extent *extent, struct rect *covered, struct error *error)
{
    struct image_input input;
    struct drawn drawn;
    bool ok = image_input_open_page(&input, fd, MAX_OF(spec->page, 1), error) &&
              picture_draw(&input, spec->fit, out, &drawn, error);
    if (ok && extent)
        *extent = picture_extent(&input, spec->fit);
    image_input_close(&input);
    if (!ok)
        return false;

    *covered = drawn.covered;
    struct frame picture = frame_part(out, drawn.covered);
    bool white = drawn.translucent && !spec->has_background && backing_needs_white(&picture);
    uint32_t background = white ? BACKING_WHITE : spec->background;
    for (int y = 0; drawn.translucent && y < picture.size.height; y++)
        color_over(frame_row(&picture, y), picture.size.width, background);
    /* A blurred copy of dark artwork would only smudge the white that sets it off. */
    if (spec->fit == FIT_BLUR && !white)
        return blur_surround(out, drawn.covered, error);
    fill_around(out, drawn.covered, background);
    return true;
}

bool image_draw_slide(const struct slide_spec *spec, int fd, const struct frame *out,
                      struct picture_extent *extent, struct error *error)
{
    struct rect whole = {0, 0, out->size.width, out->size.height}, covered = whole;
    if (fd >= 0) {
        if (!draw_file(spec, fd, out, extent, &covered, error))
            return false;
    } else if (spec->art == ART_NONE) {
        frame_fill(out, spec->background);
    } else if (!art_draw(spec->art, out)) {
        return error_set(error, IMAGE_NO_MEMORY);
    }
    if (spec->notice) {
        struct frame clear = frame_part(out, obstacles_avoid(&spec->obstacles, whole, 0));
        return text_draw_notice(spec, &clear, error);
    }
    /* In a pair a caption lies on its own picture, unless that is too small to hold it. */
    bool on_picture = spec->partner[0] && covered.width > out->size.width / 2 &&
                      covered.height > out->size.height / 2;
    struct rect part = on_picture ? covered : whole;
    struct frame room = frame_part(out, part);
    struct obstacles obstacles = obstacles_of_part(spec->obstacles, part);
    return !(spec->text[0] || spec->caption[0]) || text_draw(spec, &room, &room, &obstacles, error);
}

bool image_draw_words(const struct slide_spec *spec, const struct frame *out, struct error *error)
{
    for (int y = 0; y < out->size.height; y++)
        memset(frame_row(out, y), 0, out->size.width * sizeof(*out->pixels));
    return !(spec->text[0] || spec->caption[0]) ||
           text_draw(spec, out, NULL, &spec->obstacles, error);
}
