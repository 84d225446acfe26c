/* The overlay job: draws a sheet on the canvas, and cuts and turns it for the panel. */
#include "image/overlay.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#include "../overlay_protocol.h"
#include "child.h"
#include "image/alpha.h"
#include "pixel/rotate.h"
#include "spec/placement.h"
#include "util/value.h"

/* What a sheet may take, unless the overlay is so large that its fewest frames need more. */
#define TICKER_BYTES ((size_t)4 << 20)
#define CLOCK_BYTES ((size_t)2 << 20)
#define FEWEST_FACES 4
#define SHORTEST_STRETCH 512 /* pixels that a ticker moves on one sheet */

#define FACE_LENGTH 256 /* characters */

struct drawing {
    struct task *task;
    const struct overlay_style *style;
    const struct viewport *viewport;
    const char *text;
    struct size screen, room_size;
    struct rect room;
    struct sheet_layout layout;
    struct error *error;
};

static struct size size_of(struct rect rect)
{
    return (struct size){rect.width, rect.height};
}

static uint32_t opacity_of(const struct overlay_style *style)
{
    return (uint32_t)(style->opacity * 255 + 0.5F);
}

/* Writes the result: the layout, and `part` of each of its frames, which are upright. */
static bool put_sheet(struct drawing *drawing, const struct frame *frames, struct rect part)
{
    struct sheet_layout *layout = &drawing->layout;
    layout->size = size_turned(size_of(part), drawing->viewport->rotate);
    size_t each = frame_bytes(layout->size) / sizeof(uint32_t), all = each * layout->count;
    size_t offset = sheet_pixels_offset(layout);
    uint8_t *result = task_payload(drawing->task, offset + all * sizeof(uint32_t));
    if (!result)
        return false;
    memcpy(result, layout, sizeof(*layout));
    uint32_t *pixels = (void *)(result + offset), opacity = opacity_of(drawing->style);
    for (int i = 0; each && i < layout->count; i++)
        frame_rotate(pixels + i * each, &frames[i], part, drawing->viewport->rotate);
    for (size_t i = 0; opacity < 255 && i < all; i++)
        pixels[i] = pixel_times(pixels[i], opacity);
    if (layout->dx || layout->dy)
        ink_map_fill((void *)(result + SHEET_MAP_OFFSET),
                     &(struct frame){pixels, layout->size, layout->size.width}, layout->dy,
                     sheet_across(layout));
    return true;
}

/* Sets the layout's `rect` for an overlay at `place`, and returns the part that the panel shows. */
static struct rect set_window(struct drawing *drawing, struct rect place)
{
    struct rect seen = rect_intersection(drawing->viewport->window, place);
    if (rect_is_empty(seen))
        return (struct rect){0};
    drawing->layout.rect = viewport_turn(drawing->viewport, seen);
    return seen;
}

/* For frames of one size that stand still. */
static bool put_placed(struct drawing *drawing, const struct frame *frames)
{
    struct rect place = anchor_place(drawing->style->position, frames->size, drawing->room);
    struct rect part = set_window(drawing, place);
    part.x -= place.x;
    part.y -= place.y;
    return put_sheet(drawing, frames, part);
}

static bool draw_image(struct drawing *drawing)
{
    struct task *task = drawing->task;
    if (!task_open(task, drawing->text))
        return false;
    struct frame frame = {0};
    bool had_holes = file_has_holes(task->file);
    errno = 0;
    bool drawn = overlay_draw_image(drawing->style, task->file, drawing->screen, drawing->room_size,
                                    &frame, drawing->error);
    bool ok = task_check_read(task, had_holes, drawn) && put_placed(drawing, &frame);
    frame_free(&frame);
    return ok;
}

static bool draw_words(const struct drawing *drawing, const char *words, struct frame *frame)
{
    return overlay_draw_label(drawing->style, words, drawing->screen, drawing->room_size, frame,
                              drawing->error);
}

static bool draw_label(struct drawing *drawing)
{
    if (strlen(drawing->text) >= TEXT_LIMIT) {
        drawing->task->reply.status = REPLY_REFUSED;
        return error_set(drawing->error,
                         "the text is longer than %d bytes, which needs a ticker: set `scroll`",
                         TEXT_LIMIT - 1);
    }
    struct frame frame = {0};
    bool ok = draw_words(drawing, drawing->text, &frame) && put_placed(drawing, &frame);
    frame_free(&frame);
    return ok;
}

struct face_text {
    char utf8[4 * FACE_LENGTH];
};

/* By way of wide characters, which give UTF-8 whatever the character set of LC_TIME is. */
static struct face_text face_at(const char *format, int64_t seconds)
{
    wchar_t wide_format[FACE_LENGTH] = {0}, wide[FACE_LENGTH];
    struct face_text face = {""};
    struct tm local;
    time_t time = (time_t)seconds;
    mbstowcs(wide_format, format, FACE_LENGTH - 1);
    if (localtime_r(&time, &local) && wcsftime(wide, FACE_LENGTH, wide_format, &local))
        wcstombs(face.utf8, wide, sizeof(face.utf8) - 1);
    return face;
}

static bool same_face(const char *format, int64_t a, int64_t b)
{
    return strcmp(face_at(format, a).utf8, face_at(format, b).utf8) == 0;
}

/* When the clock next reads differently, but within a day. */
static int64_t next_face(const char *format, int64_t seconds)
{
    int64_t minute = seconds - seconds % 60, next = minute + 60;
    if (!same_face(format, minute, minute + 1))
        return seconds + 1;
    while (next < minute + DAY_SECONDS && same_face(format, seconds, next))
        next += 60;
    return next;
}

/* Replaces the frame with a larger one, in which it lies as the overlay does on the screen. */
static bool enlarge(const struct drawing *drawing, struct frame *frame, struct size size)
{
    struct frame larger;
    if (!frame_alloc(&larger, size))
        return error_set(drawing->error, "out of memory");
    memset(larger.pixels, 0, frame_bytes(size));
    struct rect whole = anchor_place(drawing->style->position, size, drawing->room);
    struct rect part = anchor_place(drawing->style->position, frame->size, drawing->room);
    for (int y = 0; y < part.height; y++)
        memcpy(frame_row(&larger, part.y - whole.y + y) + part.x - whole.x, frame_row(frame, y),
               part.width * sizeof(uint32_t));
    frame_free(frame);
    *frame = larger;
    return true;
}

/* Draws the faces from `seconds` on, so that the daemon needs no child for each change. */
static bool draw_clock(struct drawing *drawing, int64_t seconds)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    setlocale(LC_TIME, "");
    struct sheet_layout *layout = &drawing->layout;
    struct frame faces[CLOCK_FACE_LIMIT] = {0};
    struct size largest = {0};
    bool ok = true;
    int count = 0;
    while (ok && count < CLOCK_FACE_LIMIT &&
           (count < FEWEST_FACES || frame_bytes(largest) * (count + 1) <= CLOCK_BYTES)) {
        ok = draw_words(drawing, face_at(drawing->text, seconds).utf8, &faces[count]);
        largest.width = MAX_OF(largest.width, faces[count].size.width);
        largest.height = MAX_OF(largest.height, faces[count].size.height);
        seconds = layout->until[count++] = next_face(drawing->text, seconds);
    }
    layout->count = count;
    for (int i = 0; ok && i < count; i++)
        ok = enlarge(drawing, &faces[i], largest);
    ok = ok && put_placed(drawing, faces);
    for (int i = 0; i < count; i++)
        frame_free(&faces[i]);
    return ok;
}

/* Sets which positions the sheet serves: all of a pass, if the text is short enough. */
static void choose_stretch(struct sheet_layout *layout, const struct ticker_line *line,
                           int seen_width, int64_t start)
{
    int affordable = (int)(TICKER_BYTES / sizeof(uint32_t) / line->ink_height);
    int columns =
        CLAMP_TO(affordable, seen_width + MAX_OF(seen_width, SHORTEST_STRETCH), SHEET_SIDE_LIMIT);
    layout->to = layout->length;
    if (line->width <= columns)
        return;
    layout->from = (int32_t)(start % layout->length);
    layout->to = MIN_OF(layout->from + columns - seen_width, layout->length);
}

static bool draw_stretch(struct drawing *drawing, const struct ticker_line *line, int64_t start)
{
    struct sheet_layout *layout = &drawing->layout;
    const struct viewport *viewport = drawing->viewport;
    struct size band_size = {drawing->room.width, line->height};
    struct rect band = anchor_place(drawing->style->position, band_size, drawing->room);
    struct rect seen = set_window(drawing, band);
    bool rightward = line->right_to_left;
    layout->band = pixel_times(line->band, opacity_of(drawing->style));
    layout->length = band.width + line->width;
    choose_stretch(layout, line, seen.width, start);

    /* The pixels of the text, counted from its start, that pass this panel during the stretch. */
    int near = rightward ? seen.x - band.x : band.x + band.width - seen.x - seen.width;
    int first = CLAMP_TO(layout->from - near - seen.width, 0, line->width);
    int last = CLAMP_TO(layout->to - near, first, line->width);
    struct rect strip = {rightward ? band.x + layout->from - last
                                   : band.x + band.width - layout->from + first,
                         band.y + line->ink_top, MAX_OF(last - first, 1), line->ink_height};

    struct rect here = viewport_turn(viewport, strip);
    strip.x += rightward ? 1 : -1;
    struct rect then = viewport_turn(viewport, strip);
    layout->dx = then.x - here.x;
    layout->dy = then.y - here.y;
    if (!seen.width)
        return put_sheet(drawing, NULL, (struct rect){0});
    layout->x = here.x - layout->rect.x;
    layout->y = here.y - layout->rect.y;

    struct frame frame;
    bool ok =
        (frame_alloc(&frame, size_of(strip)) || error_set(drawing->error, "out of memory")) &&
        ticker_line_draw(line, rightward ? line->width - last : first, &frame, drawing->error) &&
        put_sheet(drawing, &frame, (struct rect){0, 0, strip.width, strip.height});
    frame_free(&frame);
    return ok;
}

static bool draw_ticker(struct drawing *drawing, int64_t start)
{
    struct ticker_line line;
    bool ok = ticker_line_init(&line, drawing->style, drawing->text, drawing->screen,
                               drawing->room_size, drawing->error) &&
              draw_stretch(drawing, &line, start);
    ticker_line_finish(&line);
    return ok;
}

bool run_overlay(struct task *task)
{
    const struct job_request *request = task->request;
    if (!task_check_viewport(task))
        return false;
    const struct overlay_style *style = &request->overlay.style;
    struct drawing drawing = {
        .task = task,
        .style = style,
        .viewport = &request->viewport,
        .text = (const char *)(request + 1),
        .screen = size_of(viewport_inner(&request->viewport)),
        .room = overlay_room(style, &request->viewport),
        .layout = {.count = 1},
        .error = &task->reply.error,
    };
    drawing.room_size = size_of(drawing.room);
    if (style->kind == OVERLAY_IMAGE)
        return draw_image(&drawing);
    if (style->kind == OVERLAY_CLOCK)
        return draw_clock(&drawing, request->overlay.start);
    return style->scroll > 0 ? draw_ticker(&drawing, request->overlay.start) : draw_label(&drawing);
}
