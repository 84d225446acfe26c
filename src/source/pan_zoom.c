/* A picture that pans and zooms within its frame, under words that stay where they are. */
#include <math.h>

#include "source/source.h"

/* A slow picture is drawn again only once it has moved by this part of a pixel. */
#define FINEST_STEP (1.0 / 32)

struct pan_zoom_source {
    struct asset *asset;
    struct moving_slide slide;
    struct pan_zoom_timing timing;
    usec_t interval;    /* in which it moves by FINEST_STEP */
    usec_t latest_time; /* for which a frame has been asked */
    usec_t stale_until; /* frames for times up to this one were drawn with another timing */

    /* The frame that was asked for last. */
    struct video_picture picture;
    double progress; /* below 0 if there is none with this timing's path */
    uint64_t id;
};

static void pan_zoom_finish(struct source source)
{
    struct pan_zoom_source *self = source.object;
    asset_unref(self->asset);
}

/* `pixels` holds the part `held` of an upright picture, turned as the panel is. */
static void add_layer(struct video_picture *picture, const struct viewport *viewport,
                      const uint32_t *pixels, struct rect held, struct placement placement)
{
    if (!placement_cut(&placement, viewport))
        return;
    struct orient turn = orient_turned((struct orient){0}, viewport->rotate);
    struct size upright = {held.width, held.height}, size = orient_size(turn, upright);
    struct rect cut = placement.to;
    struct area to = area_upright((struct area){cut.x, cut.y, cut.width, cut.height}, turn,
                                  (struct size){viewport->window.width, viewport->window.height});
    placement.from.x -= held.x;
    placement.from.y -= held.y;
    struct video_layer layer = {
        .image = {.layout = VIDEO_XRGB,
                  .size = size,
                  .planes = {(const uint8_t *)pixels},
                  .strides = {size.width * sizeof(*pixels)}},
        .from = area_upright(placement.from, turn, upright),
        .to = {(int)to.x, (int)to.y, (int)to.width, (int)to.height},
    };
    if (video_layer_is_valid(&layer, viewport_panel(viewport)))
        picture->layers[picture->layer_count++] = layer;
}

static struct area view_at(const struct pan_zoom_source *self, double progress)
{
    return pan_zoom_view(self->slide.spec, &self->slide.layout, self->timing.turn, progress);
}

static void place_layers(struct pan_zoom_source *self)
{
    const struct moving_slide *slide = &self->slide;
    struct size small = slide->layout.backdrop;
    struct rect inner = viewport_inner(slide->viewport);
    self->picture.layer_count = 0;
    if (small.width > 0)
        add_layer(&self->picture, slide->viewport, slide->backdrop,
                  (struct rect){0, 0, small.width, small.height},
                  (struct placement){{0, 0, small.width, small.height},
                                     {0, 0, inner.width, inner.height}});
    add_layer(&self->picture, slide->viewport, slide->picture, slide->reach,
              (struct placement){view_at(self, self->progress), slide->layout.frame});
}

static double progress_at(const struct pan_zoom_source *self, usec_t time)
{
    return pan_zoom_progress(playback_position(&self->timing.playback, time), self->timing.length);
}

static struct picture pan_zoom_picture(struct source source, usec_t time)
{
    struct pan_zoom_source *self = source.object;
    double progress = progress_at(self, time);
    self->latest_time = MAX_OF(self->latest_time, time);
    if (progress != self->progress) {
        self->progress = progress;
        self->id = picture_new_id();
        place_layers(self);
    }
    return (struct picture){.video = &self->picture, .id = self->id};
}

static usec_t pan_zoom_next_change(struct source source, usec_t time)
{
    const struct pan_zoom_source *self = source.object;
    /* On a wall, the picture's frame may lie wholly on other screens. */
    if (self->slide.reach.width == 0)
        return FOREVER;
    if (time <= self->stale_until)
        return time + 1;
    bool moves = self->timing.playback.running && progress_at(self, time) < 1;
    return moves ? time + self->interval : FOREVER;
}

static struct picture_view pan_zoom_source_view(struct source source)
{
    const struct pan_zoom_source *self = source.object;
    const struct pan_zoom_layout *layout = &self->slide.layout;
    struct rect inner = viewport_inner(self->slide.viewport);
    struct size room = {inner.width, inner.height};
    struct picture_extent extent = picture_extent_or(asset_extent(self->asset), room);
    /* The loader has drawn the part `drawn` of the picture, at the size `whole`. */
    struct area drawn, view = view_at(self, progress_at(self, self->latest_time));
    pan_zoom_lay_out(self->slide.spec, extent.fitted, room, &drawn);
    double across = drawn.width / layout->whole.width, down = drawn.height / layout->whole.height;
    struct area from = {drawn.x + view.x * across, drawn.y + view.y * down, view.width * across,
                        view.height * down};
    return picture_view_placed(extent, (struct placement){from, layout->frame});
}

/* How far the fastest edge of the view goes along the whole path, in the screen's pixels. */
static double travel_of(const struct pan_zoom_source *self)
{
    struct area a = view_at(self, 0), b = view_at(self, 1);
    double across = fmax(fabs(b.x - a.x), fabs(b.x + b.width - a.x - a.width));
    double down = fmax(fabs(b.y - a.y), fabs(b.y + b.height - a.y - a.height));
    return fmax(across, down) * self->slide.layout.frame.width / fmin(a.width, b.width);
}

static bool timing_same(const struct pan_zoom_timing *a, const struct pan_zoom_timing *b)
{
    return a->length == b->length && a->turn == b->turn &&
           a->playback.running == b->playback.running && a->playback.time == b->playback.time &&
           a->playback.position == b->playback.position;
}

static void pan_zoom_move(struct source source, const struct pan_zoom_timing *timing)
{
    struct pan_zoom_source *self = source.object;
    if (timing_same(timing, &self->timing))
        return;
    self->timing = *timing;
    self->stale_until = self->latest_time;
    self->progress = -1;
    self->interval = 1 + llround((double)timing->length * FINEST_STEP / fmax(travel_of(self), 1));
}

static const struct source_type pan_zoom_type = {
    .finish = pan_zoom_finish,
    .picture = pan_zoom_picture,
    .next_change = pan_zoom_next_change,
    .view = pan_zoom_source_view,
    .move = pan_zoom_move,
};

struct source source_pan_zoom(struct asset *asset)
{
    struct source source = source_create(&pan_zoom_type, sizeof(struct pan_zoom_source));
    struct pan_zoom_source *self = source.object;
    if (!self) {
        asset_unref(asset);
        return source;
    }
    *self = (struct pan_zoom_source){
        .asset = asset,
        .slide = asset_moving_slide(asset),
        .timing.playback.end = FOREVER,
        .stale_until = -1,
        .progress = -1,
    };
    self->picture.background = self->slide.spec->background;
    self->picture.words = asset_words(asset, &self->picture.words_rect);
    return source;
}
