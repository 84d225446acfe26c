/* Draws a slide that has two pictures. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "image/image.h"
#include "image/photo.h"

/* Of the screen's shorter side. It keeps two pictures that fill their halves apart. */
#define GAP_DIVISOR 120

static struct rect half_of(struct size size, bool second)
{
    int gap = MIN_OF(size.width, size.height) / GAP_DIVISOR;
    int width = (size.width - gap + 1) / 2, height = (size.height - gap + 1) / 2;
    if (size.width >= size.height)
        return (struct rect){second ? size.width - width : 0, 0, width, size.height};
    return (struct rect){0, second ? size.height - height : 0, size.width, height};
}

static bool draw_half(struct task *task, const struct frame *inner, bool second)
{
    struct slide_spec spec = task->request->slide;
    if (second)
        memcpy(spec.image, spec.partner, sizeof(spec.image));
    struct task one = {.request = task->request, .file = -1};
    struct rect part = half_of(inner->size, second);
    struct frame half = frame_part(inner, part);
    spec.obstacles = obstacles_of_part(spec.obstacles, part);
    bool ok = task_open(&one, spec.image);
    if (ok) {
        bool had_holes = file_has_holes(one.file);
        photo_caption(&spec, one.file);
        errno = 0;
        ok = task_check_read(&one, had_holes,
                             image_draw_slide(&spec, one.file, &half, NULL, &one.reply.error));
    }
    if (one.file >= 0)
        close(one.file);
    task->reply.status = one.reply.status;
    task->reply.error = one.reply.error;
    return ok;
}

/* It is written at once, so that the parent also knows whom to blame for a crash or a hang. */
static bool note_partner(struct task *task)
{
    task->reply.in_partner = true;
    return pwrite(task->request->reply, &task->reply, sizeof(task->reply), 0) ==
               sizeof(task->reply) ||
           error_set(&task->reply.error, "out of memory");
}

bool draw_pair(struct task *task, const struct frame *inner)
{
    frame_fill(inner, task->request->slide.background);
    return draw_half(task, inner, false) && note_partner(task) && draw_half(task, inner, true);
}
