/* The slide job: draws a slide on the canvas, and cuts and turns it for the panel. */
#include <errno.h>
#include <string.h>

#include "child.h"
#include "image/image.h"
#include "image/overlay.h"
#include "image/photo.h"
#include "pixel/rotate.h"

/* The smallest rectangle that holds every pixel which is not transparent. */
static struct rect opaque_bounds(const struct frame *frame)
{
    int left = frame->size.width, top = frame->size.height, right = 0, bottom = 0;
    for (int y = 0; y < frame->size.height; y++) {
        for (int x = 0; x < frame->size.width; x++) {
            if (frame_row(frame, y)[x] >> 24 == 0)
                continue;
            left = MIN_OF(left, x);
            top = MIN_OF(top, y);
            right = MAX_OF(right, x + 1);
            bottom = y + 1;
        }
    }
    return right ? (struct rect){left, top, right - left, bottom - top} : (struct rect){0};
}

/* Allocates `words` for the words alone, turned and cropped, if any show. The reply says where. */
static bool draw_words(struct task *task, struct frame *words)
{
    const struct viewport *viewport = &task->request->viewport;
    const struct slide_spec *spec = &task->request->slide;
    if (!spec->text[0] && !spec->caption[0])
        return true;
    struct frame canvas = {0}, panel = {0};
    bool ok =
        (frame_alloc(&canvas, viewport->canvas) && frame_alloc(&panel, viewport_panel(viewport))) ||
        error_set(&task->reply.error, "out of memory");
    if (ok) {
        memset(canvas.pixels, 0, frame_bytes(canvas.size));
        struct frame inner = frame_part(&canvas, viewport_inner(viewport));
        ok = image_draw_words(spec, &inner, &task->reply.error);
    }
    if (ok) {
        frame_rotate(panel.pixels, &canvas, viewport->window, viewport->rotate);
        task->reply.words = opaque_bounds(&panel);
    }
    frame_free(&canvas);
    struct rect bounds = task->reply.words;
    if (bounds.width > 0) {
        ok = frame_alloc(words, (struct size){bounds.width, bounds.height}) ||
             error_set(&task->reply.error, "out of memory");
        if (ok)
            frame_rotate(words->pixels, &panel, bounds, 0);
    }
    frame_free(&panel);
    return ok;
}

/* Copies all of a frame, which may have no pixels, to `to`, with no padding between its rows. */
static void put_frame(void *to, const struct frame *frame, int degrees)
{
    if (frame->pixels)
        frame_rotate(to, frame, (struct rect){0, 0, frame->size.width, frame->size.height},
                     degrees);
}

/* Answers for a clip, whose frames come from lumad-media: with its words. */
static bool draw_clip_words(struct task *task)
{
    struct frame words = {0};
    bool ok = draw_words(task, &words);
    if (ok && words.pixels) {
        void *result = task_payload(task, frame_bytes(words.size));
        if (result)
            put_frame(result, &words, 0);
        ok = result;
    }
    frame_free(&words);
    return ok;
}

static bool put_moving(struct task *task, const struct moving_picture *moving,
                       const struct frame *words)
{
    const struct viewport *viewport = &task->request->viewport;
    struct rect reach = pan_zoom_reach(&task->request->slide, &moving->layout, viewport);
    struct moving_payload at = moving_payload_of(task->reply.words, moving->layout.backdrop, reach);
    uint8_t *result = task_payload(task, at.size);
    if (!result)
        return false;
    put_frame(result, words, 0);
    put_frame(result + at.backdrop, &moving->backdrop, viewport->rotate);
    if (reach.width > 0)
        frame_rotate((void *)(result + at.picture), &moving->picture, reach, viewport->rotate);
    task->reply.layout = moving->layout;
    task->reply.extent = moving->extent;
    return true;
}

/* Answers for a picture that pans and zooms: with its words, its backdrop and itself, apart. */
static bool draw_moving(struct task *task, bool had_holes)
{
    struct rect inner = viewport_inner(&task->request->viewport);
    struct moving_picture moving;
    struct frame words = {0};
    errno = 0;
    bool drawn =
        image_draw_moving(&task->request->slide, task->file,
                          (struct size){inner.width, inner.height}, &moving, &task->reply.error);
    bool ok = task_check_read(task, had_holes, drawn) && draw_words(task, &words) &&
              put_moving(task, &moving, &words);
    frame_free(&moving.picture);
    frame_free(&moving.backdrop);
    frame_free(&words);
    return ok;
}

bool task_check_clip(struct task *task, bool had_holes)
{
    errno = 0;
    if (task->reply.clip_kind == CLIP_VIDEO)
        return task_check_video(task, had_holes);
    return task_check_read(task, had_holes, image_probe(task->file, &task->reply.error));
}

static bool draw_single(struct task *task, const struct frame *inner, bool had_holes)
{
    errno = 0;
    bool drawn = image_draw_slide(&task->request->slide, task->file, inner, &task->reply.extent,
                                  &task->reply.error);
    return task_check_read(task, had_holes, drawn);
}

static bool draw_still(struct task *task, bool had_holes)
{
    const struct viewport *viewport = &task->request->viewport;
    const struct slide_spec *spec = &task->request->slide;
    uint32_t *result = task_payload(task, frame_bytes(viewport_panel(viewport)));
    struct frame canvas = {result, viewport->canvas, viewport->canvas.width};
    if (!result || (!viewport_is_plain(viewport) && !frame_alloc(&canvas, viewport->canvas)))
        return error_set(&task->reply.error, "out of memory");

    struct size margin = viewport->margin;
    if (margin.width || margin.height)
        frame_fill(&canvas, spec->background);
    struct frame inner = frame_part(&canvas, viewport_inner(viewport));
    if (!(spec->partner[0] ? draw_pair(task, &inner) : draw_single(task, &inner, had_holes)))
        return false;
    if (!viewport_is_plain(viewport))
        frame_rotate(result, &canvas, viewport->window, viewport->rotate);
    return true;
}

static enum clip_kind clip_kind_of(const struct slide_spec *spec, int file)
{
    if (spec->live)
        return CLIP_LIVE;
    if (spec->first_frame)
        return CLIP_NONE;
    return spec->art == ART_DEMO_CLIP ? CLIP_ANIMATION
           : file >= 0                ? image_clip_kind(file)
                                      : CLIP_NONE;
}

bool run_slide(struct task *task)
{
    /* A copy that can take a caption, and lasts until the reply is sent. */
    static struct job_request request;
    request = *task->request;
    task->request = &request;
    struct slide_spec *spec = &request.slide;
    if (!task_check_viewport(task))
        return false;
    bool had_holes = file_has_holes(task->file);
    photo_caption(spec, task->file);
    struct rect inner = viewport_inner(&request.viewport);
    spec->obstacles =
        reservations_measure(&spec->reserved, (struct size){inner.width, inner.height});
    task->reply.clip_kind = clip_kind_of(spec, task->file);
    bool moves = spec->motion != MOTION_NONE && (task->file >= 0 || spec->art >= ART_DEMO_FIRST);
    if (task->reply.clip_kind == CLIP_NONE)
        return moves ? draw_moving(task, had_holes) : draw_still(task, had_holes);
    return (task->file < 0 || task_check_clip(task, had_holes)) && draw_clip_words(task);
}
