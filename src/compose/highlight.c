/*
 * The highlight is a grey veil inside a white line and a dark one. The veil lightens a dark picture
 * and darkens a light one, and one of the lines stands out from any colour.
 */
#include "highlight.h"

#include <math.h>
#include <string.h>

/* The width of each line, in shorter sides of the screen, and the corners' radius in lines. */
#define LINE_WIDTH 0.004
#define CORNER_RADIUS 5

/* A button that takes more than this share of the screen gets a spot, of this many shorter sides.
 */
#define LARGEST_LIT 0.6
#define SPOT_SIDE 0.2

#define DARK_LINE_ALPHA 0.7
#define VEIL_ALPHA 0.4
#define VEIL_GREY 0.5

struct highlight_source {
    struct picture picture;
    usec_t length;
    usec_t until; /* FOREVER before its first frame */
};

static void highlight_finish(struct source source)
{
    struct highlight_source *self = source.object;
    frame_free(&self->picture.frame);
}

static struct picture highlight_picture(struct source source, usec_t time)
{
    (void)time;
    const struct highlight_source *self = source.object;
    return self->picture;
}

static usec_t highlight_next_change(struct source source, usec_t time)
{
    const struct highlight_source *self = source.object;
    return MAX_OF(self->until, time + 1);
}

static const struct source_type highlight_type = {
    .finish = highlight_finish,
    .picture = highlight_picture,
    .next_change = highlight_next_change,
};

/* How much of a pixel whose middle is at `depth` lies deeper than `edge`. */
static double coverage(double depth, double edge)
{
    return CLAMP_TO(depth - edge + 0.5, 0, 1);
}

/* The premultiplied pixel at (x, y) from the nearest corner. */
static uint32_t pixel_at(int x, int y, int line, int radius)
{
    double depth = radius - hypot(fmax(radius - x - 0.5, 0), fmax(radius - y - 0.5, 0));
    double veil = coverage(depth, 2 * line), white = coverage(depth, line) - veil;
    double dark = coverage(depth, 0) - white - veil;
    uint32_t alpha = lround(255 * (dark * DARK_LINE_ALPHA + white + veil * VEIL_ALPHA));
    uint32_t grey = lround(255 * (white + veil * VEIL_ALPHA * VEIL_GREY));
    return alpha << 24 | grey * 0x010101;
}

/* Only one corner is computed: the rest mirrors it, or repeats its last row and column. */
static void draw(const struct frame *frame, int line)
{
    int width = frame->size.width, height = frame->size.height, radius = CORNER_RADIUS * line;
    size_t bytes = width * sizeof(*frame->pixels);
    for (int y = 0; y < (height + 1) / 2; y++) {
        uint32_t *row = frame_row(frame, y), pixel = 0;
        if (y > radius)
            memcpy(row, frame_row(frame, radius), bytes);
        for (int x = 0; y <= radius && x < (width + 1) / 2; x++) {
            if (x <= radius)
                pixel = pixel_at(x, y, line, radius);
            row[x] = row[width - 1 - x] = pixel;
        }
        memmove(frame_row(frame, height - 1 - y), row, bytes);
    }
}

static struct source highlight_create(struct size size, struct size panel)
{
    struct source source = source_create(&highlight_type, sizeof(struct highlight_source));
    struct highlight_source *self = source.object;
    if (!self || !frame_alloc(&self->picture.frame, size)) {
        source_unref(source);
        return (struct source){0};
    }
    self->picture.id = picture_new_id();
    draw(&self->picture.frame, (int)ceil(LINE_WIDTH * MIN_OF(panel.width, panel.height)));
    return source;
}

static struct rect rect_on_panel(struct area area, const struct viewport *viewport)
{
    area = area_upright(area, orient_turned((struct orient){0}, viewport->rotate),
                        (struct size){viewport->window.width, viewport->window.height});
    int left = (int)lround(area.x), right = (int)lround(area.x + area.width);
    int top = (int)lround(area.y), bottom = (int)lround(area.y + area.height);
    return (struct rect){left, top, MAX_OF(right - left, 1), MAX_OF(bottom - top, 1)};
}

/* A veil over the whole screen would be a flash, and cost a frame's memory and composing. */
static struct area lit_part(struct area button, struct point finger, struct rect window)
{
    if (button.width * button.height <= LARGEST_LIT * window.width * window.height)
        return button;
    double side = SPOT_SIDE * MIN_OF(window.width, window.height);
    return (struct area){finger.x * window.width - side / 2, finger.y * window.height - side / 2,
                         side, side};
}

void highlight_set(struct highlight *highlight, uint64_t step_id, struct area area,
                   struct point finger, const struct viewport *viewport, usec_t length)
{
    area = lit_part(area, finger, viewport->window);
    struct rect rect = rect_on_panel(area, viewport), old = highlight->layer.rect;
    if (rect.width != old.width || rect.height != old.height) {
        highlight_clear(highlight);
        highlight->layer.source =
            highlight_create((struct size){rect.width, rect.height}, viewport_panel(viewport));
    }
    struct highlight_source *self = highlight->layer.source.object;
    if (!self)
        return;
    highlight->layer.rect = rect;
    highlight->step_id = step_id;
    self->length = length;
    self->until = FOREVER;
}

void highlight_clear(struct highlight *highlight)
{
    source_unref(highlight->layer.source);
    *highlight = (struct highlight){0};
}

/* Moves a rectangle as far as a push has moved the slide that it lies on. */
static void follow_push(struct rect *rect, const struct composition *composition, bool is_leaving,
                        struct size panel)
{
    const struct sweep *sweep = composition->sweep;
    enum push push = composition->push;
    bool across = push == PUSH_LEFT || push == PUSH_RIGHT;
    int side = across ? panel.width : panel.height;
    int moved = (int)lround(sweep_progress(sweep, composition->sweep_time) * side);
    if (is_leaving == sweep->backward)
        moved -= side;
    *(across ? &rect->x : &rect->y) += push == PUSH_RIGHT || push == PUSH_DOWN ? moved : -moved;
}

void highlight_compose(struct highlight *highlight, struct composition *composition,
                       struct pose pose, const struct step_assets steps[STEP_SLOT_COUNT],
                       struct size panel, usec_t time)
{
    struct highlight_source *self = highlight->layer.source.object;
    if (!self)
        return;
    bool is_current = steps[STEP_CURRENT].step_id == highlight->step_id;
    if (time >= self->until ||
        (!is_current && steps[STEP_INCOMING].step_id != highlight->step_id)) {
        highlight_clear(highlight);
        return;
    }
    if (self->until == FOREVER)
        self->until = time + self->length;
    enum pose_side side = is_current ? POSE_CURRENT : POSE_INCOMING;
    bool is_leaving = composition->from.type && pose.from == side;
    if ((pose.to != side && !is_leaving) || composition->overlay_count == OVERLAY_LIMIT)
        return;
    struct overlay_source *layer = &composition->overlays[composition->overlay_count++];
    *layer = highlight->layer;
    if (composition->push)
        follow_push(&layer->rect, composition, is_leaving, panel);
}
