#include "loader/asset.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "asset_private.h"
#include "mask/moving.h"
#include "pixel/renderer.h"

/* Masks that nobody holds: three at 1080p, fewer beside a snapshot or a pan, and always one. */
#define CACHE_BYTES 13000000
#define CACHE_MASKS 32

void loader_on_asset(struct loader *loader, void (*settled)(void *data), void *data)
{
    loader->settled = settled;
    loader->settled_data = data;
}

static void asset_free(struct asset *asset)
{
    TAILQ_REMOVE(&asset->loader->assets, asset, link);
    job_cancel(asset->job);
    close_async(asset->fd);
    block_unref(asset->block);
    free(asset);
}

/* What an asset takes beyond the memory of a show of stills. The cache gives up as much. */
static size_t surplus_bytes(const struct asset *asset)
{
    if (!asset->block)
        return 0;
    if (asset->kind == KIND_SNAPSHOT)
        return asset->block->size;
    size_t still = frame_bytes(viewport_panel(&asset->viewport));
    return asset_moves(asset) && asset->block->size > still ? asset->block->size - still : 0;
}

void assets_trim(struct loader *loader)
{
    size_t bytes = 0;
    int count = 0;
    struct asset *asset, *next;
    foreach (asset, &loader->assets)
        bytes += surplus_bytes(asset);
    for (asset = TAILQ_FIRST(&loader->assets); asset; asset = next) {
        next = TAILQ_NEXT(asset, link);
        if (asset->references > 0 || !asset->block)
            continue;
        bytes += asset->block->size;
        if (++count > 1 && (bytes > CACHE_BYTES || count > CACHE_MASKS))
            asset_free(asset);
    }
}

void assets_finish(struct loader *loader)
{
    for (struct asset *asset = TAILQ_FIRST(&loader->assets), *next; asset; asset = next) {
        next = TAILQ_NEXT(asset, link);
        asset_free(asset);
    }
}

struct block *assets_find_block(struct loader *loader, const void *pixels)
{
    struct asset *asset;
    foreach (asset, &loader->assets)
        if (asset->block &&
            (uintptr_t)pixels - (uintptr_t)asset->block->payload < asset->block->size)
            return asset->block;
    return NULL;
}

struct asset *asset_create(struct loader *loader, enum asset_kind kind,
                           const struct viewport *viewport)
{
    struct asset *asset = calloc(1, sizeof(*asset));
    if (!asset)
        return NULL;
    asset->loader = loader;
    asset->references = 1;
    asset->kind = kind;
    asset->viewport = *viewport;
    asset->fd = -1;
    asset->id = picture_new_id();
    TAILQ_INSERT_HEAD(&loader->assets, asset, link);
    return asset;
}

static struct asset *asset_find(struct loader *loader, enum asset_kind kind, const void *spec,
                                size_t size, uint64_t version, const struct viewport *viewport)
{
    struct asset *asset;
    foreach (asset, &loader->assets)
        if (asset->shared && asset->kind == kind &&
            (kind == KIND_MASK || asset->version == version) &&
            memcmp(&asset->viewport, viewport, sizeof(*viewport)) == 0 &&
            memcmp((const void *)&asset->spec, spec, size) == 0)
            return asset;
    return NULL;
}

static void asset_fail(struct asset *asset, const char *cause)
{
    error_set(&asset->error, "%s", cause);
    block_unref(asset->block);
    asset->block = NULL;
    asset->state = ASSET_FAILED;
    asset->shared = false;
}

static int count_descriptors(struct loader *loader, bool passed)
{
    int count = 0;
    struct asset *asset;
    foreach (asset, &loader->assets)
        count += passed ? asset->fd >= 0 : asset->block != NULL;
    return count;
}

static const struct texture *texture_of(const struct asset *mask)
{
    return (const void *)mask->block->payload;
}

/* How large a result must be, or SIZE_MAX if the reply makes no sense. */
static size_t expected_bytes(const struct asset *asset, const struct job_reply *reply)
{
    struct size size = viewport_panel(&asset->viewport);
    struct rect words = reply->words;
    if (asset->kind == KIND_MASK && asset->clip_kind != CLIP_NONE)
        return 0;
    if (asset->kind == KIND_MASK && mask_moves(&asset->spec.mask))
        return asset->block->size >= sizeof(struct texture) ? texture_bytes(texture_of(asset))
                                                            : SIZE_MAX;
    if (asset->kind == KIND_MASK)
        return mask_bytes(size);
    bool moves = reply->layout.whole.width != 0;
    if (reply->clip_kind == CLIP_NONE && !moves)
        return frame_bytes(size);
    if (reply->clip_kind > CLIP_LIVE || words.x < 0 || words.y < 0 || words.width < 0 ||
        words.height < 0 || words.width > size.width - words.x ||
        words.height > size.height - words.y)
        return SIZE_MAX;
    if (!moves)
        return frame_bytes((struct size){words.width, words.height});
    struct rect inner = viewport_inner(&asset->viewport);
    if (!pan_zoom_layout_is_valid(&reply->layout, (struct size){inner.width, inner.height}))
        return SIZE_MAX;
    struct rect reach = pan_zoom_reach(&asset->spec.slide, &reply->layout, &asset->viewport);
    return moving_payload_of(words, reply->layout.backdrop, reach).size;
}

static void asset_take(struct asset *asset, const struct job_reply *reply, struct block *block)
{
    struct size size = viewport_panel(&asset->viewport);
    bool mask = asset->kind == KIND_MASK;
    if (reply->status == REPLY_DONE) {
        block_unref(asset->block);
        asset->block = block_ref(block);
        asset->clip_kind = reply->clip_kind;
    }
    if (!asset->block || asset->block->size != expected_bytes(asset, reply)) {
        asset_fail(asset, "the loader's result is malformed");
        return;
    }
    if (count_descriptors(asset->loader, false) > ASSET_READY_LIMIT) {
        asset_fail(asset, "too many slides and masks are in use at once");
        return;
    }
    asset->state = ASSET_READY;
    if (mask) {
        asset->version = reply->version;
        if (asset->clip_kind == CLIP_NONE && !mask_moves(&asset->spec.mask))
            asset->values = mask_view(asset->block->payload, size);
    } else {
        asset->words = reply->words;
        asset->layout = reply->layout;
        asset->extent = reply->extent;
        assets_trim(asset->loader);
    }
}

static void on_done(void *data, const struct job_reply *reply, struct block *block)
{
    struct asset *asset = data;
    struct loader *loader = asset->loader;
    asset->job = NULL;
    close_async(asset->fd);
    asset->fd = -1;
    asset->refused = reply->status == REPLY_REFUSED;
    if (block)
        asset_take(asset, reply, block);
    else
        asset_fail(asset, reply->error.text);
    if (loader->settled)
        loader->settled(loader->settled_data);
}

/* Returns the asset, or frees it when out of memory. */
static struct asset *asset_load(struct asset *asset)
{
    static const struct job_handler handler = {.done = on_done};
    bool mask = asset->kind == KIND_MASK;
    struct job_request *request = job_request_create(mask ? JOB_MASK : JOB_SLIDE, 0);
    if (request) {
        request->viewport = asset->viewport;
        request->inputs[INPUT_IMAGE] = asset->fd;
        request->known_version = asset->block ? asset->version : 0;
        if (mask)
            request->mask = asset->spec.mask;
        else
            request->slide = asset->spec.slide;
        const char *path = mask ? asset->spec.mask.file : asset->spec.slide.image;
        asset->job = job_start(asset->loader, request, 0, path, &handler, asset);
    }
    if (asset->job)
        return asset;
    asset_free(asset);
    return NULL;
}

struct asset *asset_slide(struct loader *loader, const struct slide_spec *spec, uint64_t version,
                          int fd, const struct viewport *viewport)
{
    /* Without a version nothing says that two descriptors hold the same picture. */
    bool shared = fd < 0 || version != 0;
    struct asset *asset =
        shared ? asset_find(loader, KIND_SLIDE, spec, sizeof(*spec), version, viewport) : NULL;
    if (asset)
        return asset_ref(asset);
    asset = asset_create(loader, KIND_SLIDE, viewport);
    if (!asset)
        return NULL;
    memcpy(&asset->spec, spec, sizeof(*spec));
    asset->version = version;
    asset->shared = shared;
    if (fd < 0)
        return asset_load(asset);
    if (count_descriptors(loader, true) >= ASSET_PASSED_LIMIT)
        asset_fail(asset, "too many files are waiting to be read");
    else if ((asset->fd = fcntl(fd, F_DUPFD_CLOEXEC, 3)) < 0)
        asset_fail(asset, strerror(errno));
    else
        return asset_load(asset);
    return asset;
}

struct asset *asset_mask(struct loader *loader, const struct mask_spec *spec,
                         const struct viewport *viewport)
{
    struct viewport bare = *viewport;
    bare.margin = (struct size){0, 0};
    struct asset *old = asset_find(loader, KIND_MASK, spec, sizeof(*spec), 0, &bare);
    if (old && (old->state == ASSET_LOADING || !spec->file[0]))
        return asset_ref(old);

    struct asset *asset = asset_create(loader, KIND_MASK, &bare);
    if (!asset)
        return NULL;
    memcpy(&asset->spec, spec, sizeof(*spec));
    asset->shared = true;
    /* A new asset checks the file, since those who hold the old one rely on its staying ready. */
    if (old) {
        asset->block = block_ref(old->block);
        asset->version = old->version;
        asset->clip_kind = old->clip_kind;
        old->shared = false;
        if (old->references == 0)
            asset_free(old);
    }
    return asset_load(asset);
}

void asset_prioritize(struct asset *asset)
{
    if (asset)
        job_prioritize(asset->job);
}

struct asset *asset_ref(struct asset *asset)
{
    if (asset)
        asset->references++;
    return asset;
}

/* Drops a reference. Accepts NULL. */
void asset_unref(struct asset *asset)
{
    if (!asset || --asset->references > 0)
        return;
    if (asset->kind != KIND_MASK || !asset->shared || !asset->block) {
        asset_free(asset);
        return;
    }
    /* If its file was being checked, the next one to ask checks it again. */
    struct loader *loader = asset->loader;
    job_cancel(asset->job);
    asset->job = NULL;
    asset->state = ASSET_READY;
    TAILQ_REMOVE(&loader->assets, asset, link);
    TAILQ_INSERT_HEAD(&loader->assets, asset, link);
    assets_trim(loader);
}

enum asset_state asset_state(const struct asset *asset)
{
    return asset->state;
}

bool asset_is_stalled(const struct asset *asset)
{
    return job_is_stalled(asset->job);
}

bool asset_wait(struct asset *asset)
{
    while (asset->state == ASSET_LOADING) {
        int result = sd_event_run(asset->loader->loop, UINT64_MAX);
        if (result < 0 && asset->state == ASSET_LOADING) {
            job_cancel(asset->job);
            asset->job = NULL;
            asset_fail(asset, strerror(-result));
        }
    }
    return asset->state == ASSET_READY;
}

const char *asset_error(const struct asset *asset)
{
    return asset->error.text;
}

bool asset_refused(const struct asset *asset)
{
    return asset->refused;
}

struct picture asset_picture(const struct asset *slide)
{
    struct size size = viewport_panel(&slide->viewport);
    return (struct picture){.frame = {(void *)slide->block->payload, size, size.width},
                            .id = slide->id};
}

enum clip_kind asset_clip_kind(const struct asset *asset)
{
    return asset->clip_kind;
}

bool asset_moves(const struct asset *slide)
{
    return slide->layout.whole.width != 0;
}

struct moving_slide asset_moving_slide(const struct asset *slide)
{
    struct rect reach = pan_zoom_reach(&slide->spec.slide, &slide->layout, &slide->viewport);
    struct moving_payload at = moving_payload_of(slide->words, slide->layout.backdrop, reach);
    return (struct moving_slide){
        .spec = &slide->spec.slide,
        .viewport = &slide->viewport,
        .layout = slide->layout,
        .reach = reach,
        .picture = (const void *)(slide->block->payload + at.picture),
        .backdrop = (const void *)(slide->block->payload + at.backdrop),
    };
}

struct picture_extent asset_extent(const struct asset *slide)
{
    return slide->extent;
}

struct picture_view asset_view(const struct asset *slide, struct picture_extent extent)
{
    return picture_view_fitted(slide->spec.slide.fit, extent, &slide->viewport);
}

struct frame asset_words(const struct asset *slide, struct rect *rect)
{
    *rect = slide->words;
    void *pixels = rect->width && rect->height ? slide->block->payload : NULL;
    return (struct frame){pixels, {rect->width, rect->height}, rect->width};
}

/* The values of a mask that is ready. */
const struct mask *asset_values(const struct asset *mask)
{
    return &mask->values;
}

struct mask asset_mask_at(const struct asset *mask, double progress)
{
    if (!mask_moves(&mask->spec.mask))
        return mask->values;
    return moving_mask_at(&mask->spec.mask, texture_of(mask), &mask->viewport, progress);
}
