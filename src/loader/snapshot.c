#include "loader/snapshot.h"

#include "asset_private.h"
#include "pixel/renderer.h"
#include "util/timer.h"

/*
 * How long the memory of a live view's snapshot is kept for the next one: longer than the minute
 * for which lumad-web holds back after a picture that has cost a frame.
 */
#define SPARE_LIFE (90 * SECOND)
#define SPARE_SLICE ((size_t)512 << 10) /* filled in one turn of the loop */

/* Takes the reference to the block, which may be NULL. */
static struct asset *draw_snapshot(struct loader *loader, struct blender *blender,
                                   const struct layers *layers, struct size size,
                                   struct block *block)
{
    struct viewport viewport = viewport_plain(size);
    struct asset *asset = block ? asset_create(loader, KIND_SNAPSHOT, &viewport) : NULL;
    if (!asset) {
        block_unref(block);
        return NULL;
    }
    asset->block = block;
    asset->state = ASSET_READY;
    struct picture picture = asset_picture(asset);
    struct surface surface = surface_of(&picture.frame);
    blender_draw_layers(blender, layers, &surface);
    assets_trim(loader);
    return asset;
}

struct asset *asset_snapshot(struct loader *loader, struct blender *blender,
                             const struct layers *layers, struct size size)
{
    return draw_snapshot(loader, blender, layers, size, block_create(frame_bytes(size)));
}

static int on_spare_timer(sd_event_source *source, uint64_t time, void *data)
{
    (void)source, (void)time;
    struct loader *loader = data;
    block_unref(loader->spare);
    loader->spare = NULL;
    return 0;
}

bool asset_prepare_preview(struct loader *loader, struct size size)
{
    size_t bytes = frame_bytes(size);
    if (!loader->spare_timer)
        loader->spare_timer =
            timer_add(loader->loop, SD_EVENT_PRIORITY_IDLE, on_spare_timer, loader);
    bool fits = loader->spare && loader->spare->size == bytes;
    /* Screens of two sizes must not keep taking a half-filled spare from each other. */
    if (!loader->spare_timer ||
        (loader->spare && !fits && loader->spare_filled < loader->spare->size))
        return true;
    if (!fits) {
        block_unref(loader->spare);
        loader->spare = block_create_sparse(bytes);
        loader->spare_filled = 0;
    }
    timer_set(loader->spare_timer, SPARE_LIFE);
    size_t from = loader->spare_filled, to = MIN_OF(from + SPARE_SLICE, bytes);
    if (!loader->spare || from == to || !block_fill(loader->spare, from, to))
        return true;
    loader->spare_filled = to;
    return false;
}

struct asset *asset_snapshot_for_preview(struct loader *loader, struct blender *blender,
                                         const struct layers *layers, struct size size)
{
    size_t bytes = frame_bytes(size);
    /* The child of a screenshot that is under way may still be reading the spare. */
    if (!loader->spare || loader->spare->size != bytes || loader->spare_filled != bytes ||
        loader->screenshots)
        return asset_snapshot(loader, blender, layers, size);
    return draw_snapshot(loader, blender, layers, size, block_ref(loader->spare));
}

void snapshots_finish(struct loader *loader)
{
    block_unref(loader->spare);
    sd_event_source_disable_unref(loader->spare_timer);
}
