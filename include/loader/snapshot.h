/* Snapshots: assets that the daemon draws itself, from the layers of a frame. */
#pragma once

#include "loader/asset.h"

struct blender;

/*
 * A ready slide with the pixels of the frame, drawn at once. An interrupted transition starts from
 * it.
 */
struct asset *asset_snapshot(struct loader *loader, struct blender *blender,
                             const struct layers *layers, struct size size);

/*
 * The same, to be handed to screenshot_start() and dropped at once. A live view asks again and
 * again, and new memory costs several times what drawing does, so the next one uses the same.
 */
struct asset *asset_snapshot_for_preview(struct loader *loader, struct blender *blender,
                                         const struct layers *layers, struct size size);

/* Gets that memory ready, a slice at a time. Call it in each turn of the loop until it is true. */
bool asset_prepare_preview(struct loader *loader, struct size size);
