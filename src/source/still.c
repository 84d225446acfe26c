/* A still: one finished frame, which is an asset of the loader. */
#include "source/source.h"

static void still_ref(struct source source)
{
    asset_ref(source.object);
}

static void still_unref(struct source source)
{
    asset_unref(source.object);
}

static struct source_status still_status(struct source source)
{
    const struct asset *asset = source.object;
    if (asset_state(asset) == ASSET_FAILED)
        return (struct source_status){
            .state = ASSET_FAILED, .error = asset_error(asset), .refused = asset_refused(asset)};
    return (struct source_status){.state = asset_state(asset)};
}

static void still_prioritize(struct source source)
{
    asset_prioritize(source.object);
}

static struct picture still_picture(struct source source, usec_t time)
{
    (void)time;
    return asset_picture(source.object);
}

static struct picture_view still_view(struct source source)
{
    return asset_view(source.object, asset_extent(source.object));
}

static const struct source_type still_type = {
    .ref = still_ref,
    .unref = still_unref,
    .status = still_status,
    .prioritize = still_prioritize,
    .picture = still_picture,
    .view = still_view,
};

struct source source_still(struct asset *asset)
{
    return (struct source){.type = asset ? &still_type : NULL, .object = asset};
}
