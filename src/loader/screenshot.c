#include "loader/screenshot.h"

#include <stdlib.h>

#include "job.h"
#include "util/timer.h"

struct screenshot {
    struct loader *loader;
    struct loader_job *job;
    sd_event_source *refusal;
    struct block *inputs[INPUT_LIMIT], *result;
    screenshot_done *done;
    void *data;
};

static void drop_inputs(void *data)
{
    struct screenshot *screenshot = data;
    for (int i = 0; i < INPUT_LIMIT; i++) {
        block_unref(screenshot->inputs[i]);
        screenshot->inputs[i] = NULL;
    }
}

void screenshot_destroy(struct screenshot *screenshot)
{
    if (!screenshot)
        return;
    job_cancel(screenshot->job);
    sd_event_source_disable_unref(screenshot->refusal);
    drop_inputs(screenshot);
    block_unref(screenshot->result);
    screenshot->loader->screenshots--;
    free(screenshot);
}

/* The text goes into a JSON string as it is. */
static bool check_base64(void *data, const struct block *block, size_t from, size_t to)
{
    (void)data;
    unsigned bad = 0;
    for (size_t i = from; i < to; i++) {
        uint8_t c = block->payload[i];
        bad |= (c < '+') | (c > 'z') | (c == '\\');
    }
    return !bad && block->size > 0;
}

static void on_done(void *data, const struct job_reply *reply, struct block *block)
{
    struct screenshot *screenshot = data;
    screenshot->job = NULL;
    screenshot->result = block_ref(block);
    drop_inputs(screenshot);
    if (block)
        screenshot->done(screenshot->data, (const char *)block->payload, block->size, NULL);
    else
        screenshot->done(screenshot->data, NULL, 0, reply->error.text);
}

static int on_refusal(sd_event_source *source, uint64_t now, void *data)
{
    (void)source, (void)now;
    on_done(data, &(struct job_reply){.error = {"too many screenshots are under way"}}, NULL);
    return 0;
}

static struct loader_job *start_job(struct screenshot *screenshot, const struct blend *blend,
                                    const struct viewport *viewport, int preview)
{
    static const struct job_handler handler = {check_base64, on_done, drop_inputs};
    const void *pixels[INPUT_LIMIT] = {
        [INPUT_BEFORE] = blend->before.frame.pixels,
        [INPUT_AFTER] = blend->after.frame.pixels,
        [INPUT_MASK] = blend->mask.sampler ? blend->mask.source : blend->mask.plane.values,
    };
    struct job_request *request = job_request_create(JOB_SCREENSHOT, 0);
    if (!request)
        return NULL;
    request->viewport = *viewport;
    request->preview = preview;
    request->blend = *blend;
    for (int i = 0; i < INPUT_LIMIT; i++) {
        screenshot->inputs[i] = block_ref(assets_find_block(screenshot->loader, pixels[i]));
        if (screenshot->inputs[i])
            request->inputs[i] = screenshot->inputs[i]->fd;
    }
    return job_start(screenshot->loader, request, 0, "", &handler, screenshot);
}

struct screenshot *screenshot_start(struct loader *loader, const struct blend *blend,
                                    const struct viewport *viewport, int preview,
                                    screenshot_done *done, void *data)
{
    struct screenshot *screenshot = malloc(sizeof(*screenshot));
    if (!screenshot)
        return NULL;
    *screenshot = (struct screenshot){.loader = loader, .done = done, .data = data};
    if (++loader->screenshots <= SCREENSHOT_LIMIT)
        screenshot->job = start_job(screenshot, blend, viewport, preview);
    else if ((screenshot->refusal =
                  timer_add(loader->loop, SD_EVENT_PRIORITY_NORMAL, on_refusal, screenshot)))
        timer_set(screenshot->refusal, 0);
    if (screenshot->job || screenshot->refusal)
        return screenshot;
    screenshot_destroy(screenshot);
    return NULL;
}
