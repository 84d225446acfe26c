/*
 * A mask is an asset of the loader, or else a track matte. A matte's clip never runs by itself.
 * Each frame of the sweep moves its stopped playback on, which stretches it to any duration and
 * easing, while the decoder keeps a few frames ahead.
 */
#include "source/mask.h"

#include <math.h>
#include <string.h>

#include "pixel/matte.h"
#include "spec/pose.h"

/* A matte that is behind for this long gives way to a fade. */
#define PATIENCE (250 * MSEC)

/* While frames keep coming, it may trail by its length over this. */
#define LAG_DIVISOR 8

/*
 * The playback advances in steps that the clip does not take for a jump, which would throw away the
 * frames that are ready. Beyond the second distance, seeking is quicker.
 */
#define LONGEST_STEP (100 * MSEC)
#define LONGEST_STRIDE (2 * SECOND)

struct mask_source {
    struct media *media;
    struct asset *asset;
    struct slide_spec spec; /* for the decoder */
    struct viewport viewport;
    enum mask_stretch stretch;
    bool invert;

    /* Of a matte. Once it has been opened, a NULL `clip` means lack of memory. */
    usec_t opened_at; /* FOREVER before that */
    struct clip *clip;
    struct matte *matte;
    usec_t position;
    uint64_t serial;     /* of the frame that `matte` has */
    usec_t behind_since; /* FOREVER while it keeps up */
    bool late;
};

static void mask_finish(struct source source)
{
    struct mask_source *self = source.object;
    clip_close(self->clip);
    matte_destroy(self->matte);
    asset_unref(self->asset);
}

static struct source_status failure(const char *error, bool refused)
{
    return (struct source_status){.state = ASSET_FAILED, .error = error, .refused = refused};
}

static void open_matte(struct mask_source *self)
{
    self->opened_at = clock_now();
    self->matte = matte_create(viewport_panel(&self->viewport));
    if (self->matte)
        self->clip =
            clip_open(self->media, &(struct clip_request){&self->spec, -1, self->viewport, 0});
}

/* It also moves the source on: a matte's decoder starts once the loader has answered. */
static struct source_status mask_status(struct source source)
{
    struct mask_source *self = source.object;
    enum asset_state state = asset_state(self->asset);
    if (state == ASSET_FAILED)
        return failure(asset_error(self->asset), asset_refused(self->asset));
    if (state == ASSET_LOADING || asset_clip_kind(self->asset) == CLIP_NONE)
        return (struct source_status){.state = state};

    if (self->opened_at == FOREVER)
        open_matte(self);
    if (!self->clip)
        return failure("out of memory or descriptors", false);
    struct clip_status status = clip_status(self->clip);
    if (status.error)
        return failure(status.error, status.refused);
    if (self->late)
        return failure("its frames come too late, so make it smaller or its duration longer",
                       false);
    return (struct source_status){
        .state = status.state == CLIP_OPENING ? ASSET_LOADING : ASSET_READY, .clip = status.info};
}

static void mask_prioritize(struct source source)
{
    asset_prioritize(source_mask_asset(source));
}

/* A sweep draws its frames in any case. That this exists tells that the pixels are in no asset. */
static usec_t matte_next_change(struct source source, usec_t time)
{
    (void)source, (void)time;
    return FOREVER;
}

/* Only a mask that has turned out to be a matte can change. */
static struct source mask_inner(struct source source)
{
    static const struct source_type matte_type = {.next_change = matte_next_change};
    const struct mask_source *self = source.object;
    return (struct source){.type = self->clip ? &matte_type : NULL};
}

static const struct source_type mask_type = {
    .finish = mask_finish,
    .status = mask_status,
    .prioritize = mask_prioritize,
    .inner = mask_inner,
};

struct source source_mask(const struct source_context *context, const struct mask_spec *spec,
                          const struct viewport *viewport)
{
    static const enum fit fits[] = {
        [STRETCH_FILL] = FIT_STRETCH, [STRETCH_CONTAIN] = FIT_CONTAIN, [STRETCH_COVER] = FIT_COVER};
    struct source source = source_create(&mask_type, sizeof(struct mask_source));
    struct mask_source *self = source.object;
    if (!self || !(self->asset = asset_mask(context->loader, spec, viewport))) {
        source_unref(source);
        return (struct source){0};
    }
    self->media = context->media;
    self->spec.fit = fits[spec->placement.stretch];
    self->spec.has_background = true; /* what is transparent is black */
    memcpy(self->spec.image, spec->file, sizeof(self->spec.image));
    self->viewport = *viewport;
    self->viewport.margin = (struct size){0, 0};
    self->stretch = spec->placement.stretch;
    self->invert = spec->invert;
    self->opened_at = self->behind_since = FOREVER;
    return source;
}

struct asset *source_mask_asset(struct source mask)
{
    const struct mask_source *self = mask.object;
    return self ? self->asset : NULL;
}

usec_t source_matte_opening_since(struct source mask)
{
    const struct mask_source *self = mask.object;
    return self && mask_status(mask).state == ASSET_LOADING ? self->opened_at : FOREVER;
}

bool source_is_matte_for(struct source mask, const struct mask_spec *spec)
{
    const struct mask_source *self = mask.object;
    return self && mask_status(mask).state != ASSET_FAILED && self->clip &&
           spec->shape == MASK_FILE && self->invert == spec->invert &&
           self->stretch == spec->placement.stretch && strcmp(self->spec.image, spec->file) == 0;
}

static usec_t position_at(const struct mask_source *self, double progress)
{
    usec_t length = clip_status(self->clip).info.length;
    usec_t position = llround(progress * (double)length) + FRAME_TIME_ROUNDING;
    return CLAMP_TO(position, 0, length - 1);
}

static void move_to(struct mask_source *self, usec_t position)
{
    struct playback playback = {.end = clip_status(self->clip).info.length};
    while (self->position != position) {
        usec_t distance = position - self->position;
        self->position += distance > LONGEST_STRIDE ? distance : MIN_OF(distance, LONGEST_STEP);
        playback.position = self->position;
        clip_set_playback(self->clip, &playback);
    }
}

static void take_frame(struct mask_source *self, usec_t time)
{
    const struct clip_frame *frame = clip_frame(self->clip, time);
    bool is_new = frame->serial != self->serial;
    if (is_new)
        matte_set_picture(self->matte, &frame->picture);
    self->serial = frame->serial;

    usec_t allowed = is_new ? clip_status(self->clip).info.length / LAG_DIVISOR : 0;
    bool behind = self->position >= clip_frame_end(self->clip) + allowed;
    self->behind_since = behind ? sooner(self->behind_since, time) : FOREVER;
    self->late |= behind && time - self->behind_since >= PATIENCE;
}

static struct blend blend_by_matte(struct mask_source *self, const struct sweep *sweep,
                                   struct picture from, struct picture to, double sweep_time,
                                   usec_t time)
{
    double progress = easing_at(&sweep->easing, sweep_time);
    if (progress <= 0 || progress >= 1)
        return blend_still(progress <= 0 ? from : to);
    move_to(self, position_at(self, progress));
    take_frame(self, time);
    return self->invert ? matte_blend(self->matte, to, from) : matte_blend(self->matte, from, to);
}

struct blend source_mask_blend(struct source mask, const struct sweep *sweep, struct picture from,
                               struct picture to, double sweep_time, usec_t time)
{
    struct mask_source *self = mask.object;
    if (self && self->clip)
        return blend_by_matte(self, sweep, from, to, sweep_time, time);
    struct mask values = {.tiles = NULL};
    if (self)
        values = asset_mask_at(self->asset, sweep_progress(sweep, sweep_time));
    return blend_sweep(sweep, &values, from, to, sweep_time);
}

void source_matte_wait_for(struct source matte, const struct sweep *sweep, double sweep_time)
{
    struct mask_source *self = matte.object;
    self->position = position_at(self, easing_at(&sweep->easing, sweep_time));
    clip_wait_for(self->clip, self->position);
}
