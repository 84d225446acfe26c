#include "source/overlay.h"

#include <math.h>

/* A slow ticker is drawn again when it has moved this much of a pixel. */
#define SMALLEST_MOVE (1.0 / 16)

struct shown_sheet {
    struct sheet *sheet;
    struct ticker_motion motion;
    usec_t wall_offset;
    int face; /* that was drawn last */
};

struct ticker_motion ticker_motion_at(double position, usec_t time, double speed, usec_t period)
{
    double step = speed * (double)period / SECOND, whole = round(step);
    bool snaps = whole > 0 && fabs(step - whole) <= whole / 100;
    return (struct ticker_motion){snaps ? round(position) : position, time, speed,
                                  snaps ? (int)whole : 0, period};
}

void ticker_motion_advance(struct ticker_motion *motion, usec_t time)
{
    if (time <= motion->time)
        return;
    if (!motion->step) {
        motion->position += motion->speed * (double)(time - motion->time) / SECOND;
        motion->time = time;
        return;
    }
    int64_t refreshes = (time - motion->time + motion->period / 2) / motion->period;
    motion->position += (double)(refreshes * motion->step);
    motion->time += refreshes * motion->period;
}

int clock_face_at(const struct sheet *sheet, usec_t wall)
{
    const struct sheet_layout *layout = sheet_layout(sheet);
    int face = 0;
    while (face < layout->count && wall >= layout->until[face] * SECOND)
        face++;
    return face;
}

static void shown_finish(struct source source)
{
    struct shown_sheet *shown = source.object;
    sheet_unref(shown->sheet);
}

static struct picture still_picture(struct source source, usec_t time)
{
    (void)time;
    const struct shown_sheet *shown = source.object;
    return sheet_picture(shown->sheet, 0);
}

static int face_to_show(const struct shown_sheet *shown, usec_t time)
{
    int face = clock_face_at(shown->sheet, time + shown->wall_offset);
    return MIN_OF(face, sheet_layout(shown->sheet)->count - 1);
}

static struct picture clock_picture(struct source source, usec_t time)
{
    struct shown_sheet *shown = source.object;
    shown->face = face_to_show(shown, time);
    return sheet_picture(shown->sheet, shown->face);
}

static usec_t clock_next_change(struct source source, usec_t time)
{
    const struct shown_sheet *shown = source.object;
    const struct sheet_layout *layout = sheet_layout(shown->sheet);
    /* The wall clock may have been set since the last frame. */
    if (face_to_show(shown, time) != shown->face)
        return time + 1;
    return shown->face + 1 < layout->count
               ? layout->until[shown->face] * SECOND - shown->wall_offset
               : FOREVER;
}

static struct picture ticker_picture(struct source source, usec_t time)
{
    struct shown_sheet *shown = source.object;
    const struct sheet_layout *layout = sheet_layout(shown->sheet);
    ticker_motion_advance(&shown->motion, time);
    shown->motion.position = CLAMP_TO(shown->motion.position, layout->from, layout->to);
    /* Steps count from the real refresh, which is never quite `period` after the one before. */
    shown->motion.time = time;
    return sheet_picture(shown->sheet, 0);
}

static void ticker_place(struct source source, struct overlay *overlay)
{
    const struct shown_sheet *shown = source.object;
    const struct sheet_layout *layout = sheet_layout(shown->sheet);
    int moved = (int)lround((shown->motion.position - layout->from) * OVERLAY_SUBPIXELS);
    overlay->band = layout->band;
    overlay->map = sheet_ink_map(shown->sheet);
    overlay->x = layout->x * OVERLAY_SUBPIXELS + layout->dx * moved;
    overlay->y = layout->y * OVERLAY_SUBPIXELS + layout->dy * moved;
}

static usec_t ticker_next_change(struct source source, usec_t time)
{
    const struct shown_sheet *shown = source.object;
    if (shown->motion.position >= sheet_layout(shown->sheet)->to)
        return FOREVER;
    return time + 1 + (usec_t)(SMALLEST_MOVE / shown->motion.speed * SECOND);
}

static const struct source_type still_type = {
    .finish = shown_finish,
    .picture = still_picture,
};

static const struct source_type clock_type = {
    .finish = shown_finish,
    .picture = clock_picture,
    .next_change = clock_next_change,
};

static const struct source_type ticker_type = {
    .finish = shown_finish,
    .picture = ticker_picture,
    .place_overlay = ticker_place,
    .next_change = ticker_next_change,
};

struct source source_overlay(struct sheet *sheet)
{
    const struct overlay_style *style = &sheet_content(sheet)->style;
    const struct source_type *type = style->kind == OVERLAY_CLOCK ? &clock_type
                                     : style->scroll > 0          ? &ticker_type
                                                                  : &still_type;
    struct source source = source_create(type, sizeof(struct shown_sheet));
    struct shown_sheet *shown = source.object;
    if (shown)
        shown->sheet = sheet_ref(sheet);
    return source;
}

struct ticker_motion *source_ticker_motion(struct source source)
{
    struct shown_sheet *shown = source.object;
    return &shown->motion;
}

void source_set_wall_offset(struct source source, usec_t offset)
{
    struct shown_sheet *shown = source.object;
    shown->wall_offset = offset;
}
