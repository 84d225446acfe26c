/* An asset's fields, for asset.c and snapshot.c. */
#pragma once

#include "job.h"
#include "loader/asset.h"

enum asset_kind { KIND_SLIDE, KIND_MASK, KIND_SNAPSHOT };

struct asset {
    TAILQ_ENTRY(asset) link;
    struct loader *loader;
    int references;
    enum asset_kind kind;
    enum asset_state state;
    bool shared; /* others may find it */

    struct viewport viewport;
    uint64_t version;
    union {
        struct slide_spec slide;
        struct mask_spec mask;
    } spec;

    struct loader_job *job;
    int fd;
    struct block *block; /* of a loading mask: the values that it had last time */
    uint64_t id;
    struct mask values;
    enum clip_kind clip_kind;
    struct rect words; /* of a clip, or of a slide that pans and zooms */
    struct pan_zoom_layout layout;
    struct picture_extent extent;
    bool refused;
    struct error error;
};

/* A loading asset with one reference and no job, or NULL when out of memory. */
struct asset *asset_create(struct loader *loader, enum asset_kind kind,
                           const struct viewport *viewport);

/* Frees masks that nobody holds, the least recently used first, until the cache is within its
 * limits. */
void assets_trim(struct loader *loader);
