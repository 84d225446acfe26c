/* A still: one finished frame, which is an asset of the loader. */
#include "source/source.h"

struct still {
    struct asset *asset;
};

static struct asset *asset_of(struct source source)
{
    const struct still *still = source.object;
    return still->asset;
}

static void still_finish(struct source source)
{
    asset_unref(asset_of(source));
}

static struct source_status still_status(struct source source)
{
    const struct asset *asset = asset_of(source);
    if (asset_state(asset) == ASSET_FAILED)
        return (struct source_status){
            .state = ASSET_FAILED, .error = asset_error(asset), .refused = asset_refused(asset)};
    return (struct source_status){.state = asset_state(asset)};
}

static void still_prioritize(struct source source)
{
    asset_prioritize(asset_of(source));
}

static struct picture still_picture(struct source source, usec_t time)
{
    (void)time;
    return asset_picture(asset_of(source));
}

static struct picture_view still_view(struct source source)
{
    return asset_view(asset_of(source), asset_extent(asset_of(source)));
}

static const struct source_type still_type = {
    .finish = still_finish,
    .status = still_status,
    .prioritize = still_prioritize,
    .picture = still_picture,
    .view = still_view,
};

struct source source_still(struct asset *asset)
{
    struct source source =
        asset ? source_create(&still_type, sizeof(struct still)) : (struct source){0};
    struct still *still = source.object;
    if (still)
        still->asset = asset;
    else
        asset_unref(asset);
    return source;
}
