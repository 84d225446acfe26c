#include <string.h>

#include "image/image.h"
#include "scaler.h"

struct frames {
    const struct frame *in, *out;
    int next_row;
};

static bool pull_row(void *data, uint32_t *row, struct error *error)
{
    (void)error;
    struct frames *frames = data;
    memcpy(row, frame_row(frames->in, frames->next_row++), frames->in->size.width * sizeof(*row));
    return true;
}

static void push_row(void *data, uint32_t *row, int y)
{
    const struct frames *frames = data;
    memcpy(frame_row(frames->out, y), row, frames->out->size.width * sizeof(*row));
}

bool image_scale(const struct frame *in, const struct frame *out, struct error *error)
{
    struct scaler_job job = {.in = in->size,
                             .out = out->size,
                             .x = {0, in->size.width},
                             .y = {0, in->size.height},
                             .data = &(struct frames){in, out, 0},
                             .pull = pull_row,
                             .push = push_row};
    return scaler_run(&job, error);
}
