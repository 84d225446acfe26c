#include "loader/overlay.h"

#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "overlay_protocol.h"

/* No offset or stretch of a ticker is larger, so that sums of them in subpixels fit an int. */
#define OFFSET_LIMIT (4 * SHEET_SIDE_LIMIT)

struct sheet {
    int references;
    struct loader *loader;
    struct overlay_content *content;
    int64_t start;
    struct loader_job *job; /* while it loads */
    struct block *block;    /* once ready */
    uint64_t ids[CLOCK_FACE_LIMIT];
    bool refused;
    struct error error;
};

struct overlay_content *overlay_content_create(const struct overlay_style *style, const char *text)
{
    size_t size = strlen(text) + 1;
    struct overlay_content *content = malloc(sizeof(*content) + size);
    if (!content)
        return NULL;
    content->references = 1;
    memcpy(&content->style, style, sizeof(*style));
    memcpy(content->text, text, size);
    return content;
}

struct overlay_content *overlay_content_ref(struct overlay_content *content)
{
    if (content)
        content->references++;
    return content;
}

void overlay_content_unref(struct overlay_content *content)
{
    if (content && --content->references == 0)
        free(content);
}

static bool within(int64_t value, int64_t low, int64_t high)
{
    return value >= low && value <= high;
}

static bool ticker_is_valid(const struct sheet_layout *layout)
{
    return within(layout->to, 1, layout->length) &&
           within(layout->from, MAX_OF(layout->to - OFFSET_LIMIT, 0), layout->to - 1) &&
           within(layout->dx, -1, 1) && within(layout->dy, -1, 1) && !layout->dx != !layout->dy;
}

static bool clock_is_valid(const struct sheet_layout *layout, int64_t start)
{
    for (int i = 0; i < layout->count; i++)
        if (!within(layout->until[i], (i ? layout->until[i - 1] : start) + 1, start + INT32_MAX))
            return false;
    return true;
}

/* The child is not trusted, and no layout that passes lets a reader leave the block. */
static bool result_is_valid(const struct sheet *sheet, const struct block *block)
{
    if (block->size < SHEET_MAP_OFFSET)
        return false;
    const struct sheet_layout *layout = (const void *)block->payload;
    const struct overlay_style *style = &sheet->content->style;
    const int sides[] = {layout->rect.x,      layout->rect.y,     layout->rect.width,
                         layout->rect.height, layout->size.width, layout->size.height};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (!within(sides[i], 0, SHEET_SIDE_LIMIT))
            return false;
    uint64_t pixels = (uint64_t)layout->size.width * (uint64_t)layout->size.height;
    return within(layout->count, 1, CLOCK_FACE_LIMIT) && (pixels || !layout->rect.width) &&
           block->size == sheet_pixels_offset(layout) + pixels * sizeof(uint32_t) * layout->count &&
           within(layout->x, -OFFSET_LIMIT, OFFSET_LIMIT) &&
           within(layout->y, -OFFSET_LIMIT, OFFSET_LIMIT) &&
           (style->scroll == 0 || ticker_is_valid(layout)) &&
           (style->kind != OVERLAY_CLOCK || clock_is_valid(layout, sheet->start));
}

static void on_done(void *data, const struct job_reply *reply, struct block *block)
{
    struct sheet *sheet = data;
    struct loader *loader = sheet->loader;
    sheet->job = NULL;
    sheet->refused = reply->status == REPLY_REFUSED;
    if (block && result_is_valid(sheet, block))
        sheet->block = block_ref(block);
    else
        error_set(&sheet->error, "%s",
                  block ? "the loader's result is malformed" : reply->error.text);
    for (size_t i = 0; i < COUNT_OF(sheet->ids); i++)
        sheet->ids[i] = picture_new_id();
    if (loader->settled)
        loader->settled(loader->settled_data);
}

struct sheet *sheet_load(struct loader *loader, struct overlay_content *content,
                         const struct viewport *viewport, int64_t start)
{
    static const struct job_handler handler = {.done = on_done};
    size_t extra = strlen(content->text) + 1;
    struct sheet *sheet = malloc(sizeof(*sheet));
    struct job_request *request = sheet ? job_request_create(JOB_OVERLAY, extra) : NULL;
    if (!request) {
        free(sheet);
        return NULL;
    }
    *sheet = (struct sheet){1, loader, overlay_content_ref(content), .start = start};
    request->viewport = *viewport;
    request->overlay.style = content->style;
    request->overlay.start = start;
    memcpy(request + 1, content->text, extra);
    const char *path = content->style.kind == OVERLAY_IMAGE ? content->text : "";
    if ((sheet->job = job_start(loader, request, extra, path, &handler, sheet)))
        return sheet;
    sheet_unref(sheet);
    return NULL;
}

struct sheet *sheet_ref(struct sheet *sheet)
{
    if (sheet)
        sheet->references++;
    return sheet;
}

void sheet_unref(struct sheet *sheet)
{
    if (!sheet || --sheet->references > 0)
        return;
    job_cancel(sheet->job);
    block_unref(sheet->block);
    overlay_content_unref(sheet->content);
    free(sheet);
}

struct overlay_content *sheet_content(const struct sheet *sheet)
{
    return sheet->content;
}

int64_t sheet_start(const struct sheet *sheet)
{
    return sheet->start;
}

enum asset_state sheet_state(const struct sheet *sheet)
{
    return sheet->job ? ASSET_LOADING : sheet->block ? ASSET_READY : ASSET_FAILED;
}

const char *sheet_error(const struct sheet *sheet)
{
    return sheet->error.text;
}

bool sheet_refused(const struct sheet *sheet)
{
    return sheet->refused;
}

const struct sheet_layout *sheet_layout(const struct sheet *sheet)
{
    return (const void *)sheet->block->payload;
}

struct picture sheet_picture(const struct sheet *sheet, int index)
{
    struct size size = sheet_layout(sheet)->size;
    uint8_t *pixels = sheet->block->payload + sheet_pixels_offset(sheet_layout(sheet)) +
                      frame_bytes(size) * index;
    return (struct picture){.frame = {(void *)pixels, size, size.width}, .id = sheet->ids[index]};
}

struct ink_map sheet_ink_map(const struct sheet *sheet)
{
    const struct sheet_layout *layout = sheet_layout(sheet);
    return (struct ink_map){(const void *)(sheet->block->payload + SHEET_MAP_OFFSET), layout->dy,
                            sheet_across(layout)};
}
