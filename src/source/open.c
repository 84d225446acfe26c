/*
 * Opens a slide, for the screens and for lumafx. Only the loader's child can tell what a file is,
 * so this source stands for a still or a clip once that has answered.
 */
#include <fcntl.h>
#include <string.h>

#include "source/source.h"
#include "util/descriptor.h"

struct slide {
    struct source_context context;
    struct slide_spec spec;
    uint64_t version;
    int fd; /* kept until the slide has loaded or failed */
    struct viewport viewport;
    usec_t start;

    struct asset *asset; /* the loader's job while it runs; then NULL */
    struct source inner; /* from then on; no source for lack of memory */
    bool is_animation;
};

/* A live stream is left for its decoder to read: the loader draws only its words. */
static void start_loading(struct slide *slide)
{
    slide->asset = asset_slide(slide->context.loader, &slide->spec, slide->version,
                               slide->spec.live ? -1 : slide->fd, &slide->viewport);
}

/* The loader has answered with a still, or with the words for a clip. */
static void take_asset(struct slide *slide)
{
    struct asset *asset = slide->asset;
    slide->asset = NULL;
    enum clip_kind kind = asset_state(asset) == ASSET_READY ? asset_clip_kind(asset) : CLIP_NONE;
    slide->is_animation = kind == CLIP_ANIMATION;
    if (kind == CLIP_NONE) {
        bool moves = asset_state(asset) == ASSET_READY && asset_moves(asset);
        slide->inner = moves ? source_pan_zoom(asset) : source_still(asset);
        return;
    }
    struct clip_request request = {&slide->spec, slide->fd, slide->viewport, slide->start};
    slide->inner = source_clip(clip_open(slide->context.media, &request), asset);
}

/* Moves the slide on as far as its loader and its decoder have got. */
static struct source slide_inner(struct source source)
{
    struct slide *slide = source.object;
    if (slide->asset && asset_state(slide->asset) != ASSET_LOADING)
        take_asset(slide);
    /* An animation that cannot be played, as in a build without video, is still a picture. */
    if (slide->is_animation && source_status(slide->inner).state == ASSET_FAILED) {
        source_unref(slide->inner);
        slide->inner = (struct source){0};
        slide->spec.first_frame = true;
        start_loading(slide);
        if (slide->asset && asset_state(slide->asset) != ASSET_LOADING)
            take_asset(slide); /* another screen has that picture already */
        slide->is_animation = false;
    }
    if (slide->fd >= 0 && source_status(slide->inner).state != ASSET_LOADING) {
        close_async(slide->fd);
        slide->fd = -1;
    }
    return slide->inner;
}

static struct source_status slide_status(struct source source)
{
    const struct slide *slide = source.object;
    struct source inner = slide_inner(source);
    if (!inner.type && !slide->asset)
        return (struct source_status){.state = ASSET_FAILED,
                                      .error = "out of memory or descriptors"};
    return source_status(inner);
}

static void slide_prioritize(struct source source)
{
    const struct slide *slide = source.object;
    asset_prioritize(slide->asset);
}

static void slide_finish(struct source source)
{
    struct slide *slide = source.object;
    source_unref(slide->inner);
    asset_unref(slide->asset);
    close_async(slide->fd);
}

static const struct source_type slide_type = {
    .finish = slide_finish,
    .status = slide_status,
    .prioritize = slide_prioritize,
    .inner = slide_inner,
};

struct source source_open(const struct source_context *context, const struct slide_request *request)
{
    struct source source = source_create(&slide_type, sizeof(struct slide));
    struct slide *slide = source.object;
    if (!slide)
        return source;
    *slide = (struct slide){
        .context = *context,
        .version = request->version,
        .fd = request->fd < 0 ? -1 : fcntl(request->fd, F_DUPFD_CLOEXEC, 3),
        .viewport = *request->viewport,
        .start = request->start,
    };
    memcpy(&slide->spec, request->spec, sizeof(slide->spec)); /* a cache key, padding and all */
    if (request->fd < 0 || slide->fd >= 0)
        start_loading(slide);
    return source;
}
