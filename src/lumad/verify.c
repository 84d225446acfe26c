/*
 * --verify: the reply waits until the command's files have been read. A change at the head of the
 * queue is being prepared anyway. For one that has to wait, they are tried at a small size.
 */
#include <stdlib.h>
#include <string.h>

#include "config/transition.h"
#include "lumad/call.h"

static const struct viewport small = {.canvas = {64, 36}, .window = {0, 0, 64, 36}};

void verify_stop(struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(call->probes); i++) {
        asset_unref(call->probes[i].asset);
        free(call->probes[i].name);
        call->probes[i] = (struct probe){0};
    }
}

static struct probe probe_slide(const struct call *call, const struct change *change)
{
    const struct scene *scene =
        change->scene ? config_scene(daemon_config(call->daemon), change->scene) : NULL;
    const char *file = scene ? scene->image : change->path;
    if (!file)
        return (struct probe){0};
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    snprintf(spec.image, sizeof(spec.image), "%s", file);
    int fd = scene ? -1 : MAX_OF(change->fd, call->fd);
    return (struct probe){asset_slide(call->daemon->loader, &spec, change->stamp, fd, &small),
                          strdup(file)};
}

static struct probe probe_mask(const struct call *call, const struct change *change)
{
    struct transition transition;
    struct report known = {0};
    bool settled =
        change_names_mask(change) &&
        config_transition(daemon_config(call->daemon),
                          change->transition ? change->transition : DEFAULT_TRANSITION,
                          change->keys, change->key_count, change->folder, &transition, &known);
    report_finish(&known);
    const struct mask_spec *mask = &transition.sweeps[0].mask;
    if (!settled || !*mask_source(mask))
        return (struct probe){0};
    return (struct probe){asset_mask(call->daemon->loader, mask, &small),
                          strdup(mask_source(mask))};
}

bool verify_start(struct call *call, const struct change *change)
{
    verify_stop(call);
    if (!call->client || !call->request.verify)
        return false;
    call->probes[0] = probe_slide(call, change);
    call->probes[1] = probe_mask(call, change);
    return call->probes[0].asset || call->probes[1].asset;
}

static bool is_prepared(const struct daemon *daemon, const struct change *change)
{
    for (size_t i = 0; i < daemon->sign_count; i++) {
        const struct player *player = daemon->signs[i]->player;
        const struct step *step =
            player->incoming.change == change ? &player->incoming : &player->upcoming;
        if (step->change == change && step->slide_ready && step->masks_ready)
            return true;
    }
    return false;
}

static void judge(struct call *call)
{
    size_t asked = 0, ready = 0;
    for (size_t i = 0; i < COUNT_OF(call->probes); i++) {
        const struct probe *probe = &call->probes[i];
        if (!probe->asset)
            continue;
        if (asset_state(probe->asset) == ASSET_FAILED) {
            struct error error;
            error_set(&error, "%s%s: %s", i ? "mask: " : "", probe->name ? probe->name : "",
                      asset_error(probe->asset));
            call_answer(call, error.text);
            cued_drop(call->daemon, call->cue);
            return;
        }
        asked++;
        ready += asset_state(probe->asset) == ASSET_READY;
    }
    if ((asked && ready == asked) || (call->change && is_prepared(call->daemon, call->change)))
        call_answer(call, NULL);
}

void verify_update(struct daemon *daemon)
{
    for (struct call *call = daemon->calls, *next; call; call = next) {
        next = call->next;
        if (call->client && call->request.verify && !call->request.wait)
            judge(call);
    }
}
