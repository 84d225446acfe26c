#include "compose/composition.h"

#include <string.h>

#include "source/mask.h"

/* A curtain that another transition has closed keeps the colour that it has. */
static struct source side_in(const struct composition_inputs *inputs, struct pose pose,
                             enum pose_side side)
{
    struct source source = inputs->sides[side];
    if (side != POSE_COLOR || pose.from == pose.to || source.color != inputs->transition->color)
        return source;
    return source_color(curtain_color_at(inputs->transition, pose));
}

bool composition_init(struct composition *composition, const struct composition_inputs *inputs,
                      struct pose pose)
{
    *composition = (struct composition){.to = side_in(inputs, pose, pose.to), .dim = inputs->dim};
    if (pose.time < 1 && source_is_ready(inputs->sides[pose.from])) {
        composition->from = side_in(inputs, pose, pose.from);
        if (source_is_ready(inputs->masks[pose.sweep]))
            composition->mask = inputs->masks[pose.sweep];
        composition->sweep = &inputs->transition->sweeps[pose.sweep];
        composition->sweep_time = pose.time;
        composition->push = push_turned(composition->sweep->edge.push, inputs->rotate);
    }
    for (size_t i = 0; i < inputs->overlay_count; i++)
        if (source_is_ready(inputs->overlays[i].source))
            composition->overlays[composition->overlay_count++] = inputs->overlays[i];
    return source_is_ready(composition->to);
}

static struct blend base_layer(const struct composition *composition, usec_t time)
{
    struct picture to = source_picture(composition->to, time);
    if (!composition->from.type)
        return blend_still(to);
    /* One source can be on both sides, and a second call would end the first picture's life. */
    struct picture from = source_same(composition->from, composition->to)
                              ? to
                              : source_picture(composition->from, time);
    struct blend blend = source_mask_blend(composition->mask, composition->sweep, from, to,
                                           composition->sweep_time, time);
    blend.edge.push = composition->push;
    return blend;
}

void composition_layers(const struct composition *composition, usec_t time, struct layers *layers)
{
    layers->base = base_layer(composition, time);
    layers->dim = composition->dim;
    layers->overlay_count = composition->overlay_count;
    for (size_t i = 0; i < composition->overlay_count; i++) {
        const struct overlay_source *overlay = &composition->overlays[i];
        layers->overlays[i] = (struct overlay){.picture = source_picture(overlay->source, time),
                                               .rect = overlay->rect};
        if (overlay->source.type->place_overlay)
            overlay->source.type->place_overlay(overlay->source, &layers->overlays[i]);
    }
}

static size_t source_count(const struct composition *composition)
{
    return 3 + composition->overlay_count;
}

/* `from`, `to`, the mask, and then the overlays' sources. */
static struct source source_at(const struct composition *composition, size_t index)
{
    if (index < 2)
        return index ? composition->to : composition->from;
    return index == 2 ? composition->mask : composition->overlays[index - 3].source;
}

usec_t composition_next_change(const struct composition *composition, usec_t time)
{
    usec_t earliest = FOREVER;
    for (size_t i = 0; i < source_count(composition); i++) {
        usec_t change = source_next_change(source_at(composition, i), time);
        earliest = MIN_OF(earliest, change);
    }
    return earliest;
}

bool composition_can_change(const struct composition *composition)
{
    for (size_t i = 0; i < source_count(composition); i++)
        if (source_can_change(source_at(composition, i)))
            return true;
    return false;
}

bool composition_same_sources(const struct composition *a, const struct composition *b)
{
    if (a->overlay_count != b->overlay_count || a->dim != b->dim)
        return false;
    for (size_t i = 0; i < source_count(a); i++)
        if (!source_same(source_at(a, i), source_at(b, i)))
            return false;
    for (size_t i = 0; i < a->overlay_count; i++)
        if (memcmp(&a->overlays[i].rect, &b->overlays[i].rect, sizeof(struct rect)) != 0)
            return false;
    return true;
}

void composition_ref(const struct composition *composition)
{
    for (size_t i = 0; i < source_count(composition); i++)
        source_ref(source_at(composition, i));
}

void composition_unref(const struct composition *composition)
{
    for (size_t i = 0; i < source_count(composition); i++)
        source_unref(source_at(composition, i));
}
