/* Counts a source's references, and calls its functions or their defaults. */
#include "source/source.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct counted {
    int references;
    max_align_t object[];
};

static struct counted *counted_of(struct source source)
{
    return (struct counted *)((char *)source.object - offsetof(struct counted, object));
}

struct source source_create(const struct source_type *type, size_t size)
{
    struct counted *counted = calloc(1, sizeof(*counted) + size);
    if (!counted)
        return (struct source){0};
    counted->references = 1;
    return (struct source){.type = type, .object = counted->object};
}

struct source source_ref(struct source source)
{
    if (source.object)
        counted_of(source)->references++;
    return source;
}

void source_unref(struct source source)
{
    if (!source.object || --counted_of(source)->references > 0)
        return;
    source.type->finish(source);
    free(counted_of(source));
}

struct source_status source_status(struct source source)
{
    if (source.type && source.type->status)
        return source.type->status(source);
    return (struct source_status){.state = source.type ? ASSET_READY : ASSET_LOADING};
}

void source_prioritize(struct source source)
{
    if (source.type && source.type->prioritize)
        source.type->prioritize(source);
}

/* The source that draws for this one: itself, unless it stands for another. */
static struct source drawing(struct source source)
{
    return source.type && source.type->inner ? source.type->inner(source) : source;
}

struct picture source_picture(struct source source, usec_t time)
{
    source = drawing(source);
    return source.type->picture(source, time);
}

bool source_can_change(struct source source)
{
    source = drawing(source);
    return source.type && source.type->next_change;
}

usec_t source_next_change(struct source source, usec_t time)
{
    source = drawing(source);
    return source.type && source.type->next_change ? source.type->next_change(source, time)
                                                   : FOREVER;
}

bool source_pans(struct source source)
{
    source = drawing(source);
    return source.type && source.type->move;
}

struct picture_view source_view(struct source source)
{
    source = drawing(source);
    if (source_is_ready(source) && source.type->view)
        return source.type->view(source);
    return (struct picture_view){0};
}

void source_move(struct source source, const struct pan_zoom_timing *timing)
{
    source = drawing(source);
    if (source.type && source.type->move)
        source.type->move(source, timing);
}

void source_play(struct source source, const struct source_play *play)
{
    source = drawing(source);
    if (source.type && source.type->play)
        source.type->play(source, play);
}

struct frame_count source_count_frames(struct source source)
{
    source = drawing(source);
    if (source.type && source.type->count_frames)
        return source.type->count_frames(source);
    return (struct frame_count){0};
}

void source_wait_for(struct source source, usec_t position)
{
    source = drawing(source);
    if (source.type && source.type->wait_for)
        source.type->wait_for(source, position);
}

bool source_wait_until_loaded(struct source source, sd_event *loop, struct error *error)
{
    if (!source.type)
        return error_set(error, "out of memory");
    while (source_status(source).state == ASSET_LOADING) {
        int result = sd_event_run(loop, UINT64_MAX);
        if (result < 0)
            return error_set(error, "%s", strerror(-result));
    }
    return source_is_ready(source) || error_set(error, "%s", source_status(source).error);
}
