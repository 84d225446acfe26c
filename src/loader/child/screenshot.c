/* The screenshot job: draws a blend again, and sends it in base64, as a PNG or a small JPEG. */
#include <resolv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "child.h"
#include "image/encode.h"
#include "image/image.h"
#include "pixel/renderer.h"
#include "pixel/rotate.h"

#define PREVIEW_QUALITY 80

/* Goes through a copy, since b64_ntop() ends with a NUL that the payload has no room for. */
static bool send_base64(struct task *task, const uint8_t *bytes, size_t size)
{
    size_t length = (size + 2) / 3 * 4;
    char *text = malloc(length + 1);
    char *payload =
        text && b64_ntop(bytes, size, text, length + 1) >= 0 ? task_payload(task, length) : NULL;
    if (payload)
        memcpy(payload, text, length);
    free(text);
    return payload || error_set(&task->reply.error, "out of memory");
}

/* Points the blend at this process's mappings of its frames and its mask. */
static bool map_blend(struct task *task, struct blend *blend, struct size size)
{
    size_t bytes;
    struct frame *frames[] = {
        [INPUT_BEFORE] = &blend->before.frame, [INPUT_AFTER] = &blend->after.frame};
    for (int i = INPUT_BEFORE; i <= INPUT_AFTER; i++) {
        if (!frames[i]->pixels)
            continue;
        *frames[i] = (struct frame){task_input(task, i, &bytes), size, size.width};
        if (!frames[i]->pixels || bytes != frame_bytes(size))
            return false;
    }
    if (blend->mask.sampler) {
        const struct texture *texture = task_input(task, INPUT_MASK, &bytes);
        blend->mask = texture_mask_at(texture, &blend->mask.map);
        return texture;
    }
    if (!blend->mask.plane.values)
        return true;
    void *block = task_input(task, INPUT_MASK, &bytes);
    if (!block || bytes != mask_bytes(size))
        return false;
    blend->mask = mask_view(block, size);
    return true;
}

static bool encode_preview(FILE *file, const struct frame *frame, int longest, struct error *error)
{
    struct size size = frame->size;
    int side = MAX_OF(size.width, size.height);
    if (side > longest)
        size = (struct size){MAX_OF(size.width * longest / side, 1),
                             MAX_OF(size.height * longest / side, 1)};
    struct frame small;
    if (!frame_alloc(&small, size))
        return error_set(error, "out of memory");
    bool ok = image_scale(frame, &small, error);
    if (ok)
        encode_jpeg(file, &small, PREVIEW_QUALITY);
    frame_free(&small);
    return ok;
}

bool run_screenshot(struct task *task)
{
    const struct viewport *viewport = &task->request->viewport;
    struct error *error = &task->reply.error;
    struct size size = viewport_panel(viewport);
    struct blend blend = task->request->blend;
    if (!map_blend(task, &blend, size))
        return error_set(error, "the pictures on the screen are not at hand");
    struct blender *blender = blender_create(SIMD_AUTO, 1, error);
    struct frame panel, upright;
    if (!blender || !frame_alloc(&panel, size))
        return error_set(error, "out of memory");
    struct surface surface = surface_of(&panel);
    blender_draw(blender, &blend, &surface);

    upright = panel;
    if (viewport->rotate) {
        if (!frame_alloc(&upright, size_turned(size, viewport->rotate)))
            return error_set(error, "out of memory");
        frame_rotate(upright.pixels, &panel, viewport_plain(size).window, 360 - viewport->rotate);
        frame_free(&panel);
    }

    char *bytes = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&bytes, &length);
    int preview = task->request->preview;
    if (file && !(preview ? encode_preview(file, &upright, preview, error)
                          : encode_frame(file, &upright, false, error)))
        return false;
    if (!file || fclose(file) != 0)
        return error_set(error, "out of memory");
    frame_free(&upright);
    return send_base64(task, (const uint8_t *)bytes, length);
}
