#include "sign/trial_load.h"

#include <string.h>

#include "source/mask.h"
#include "spec/page.h"

static const struct viewport small = {.canvas = {64, 36}, .window = {0, 0, 64, 36}};

const char *trial_load_path(const struct sign_context *context, const struct change *change)
{
    const struct scene *scene =
        change->scene ? config_scene(context_config(context), change->scene) : NULL;
    return scene ? scene->image : change->path;
}

struct source trial_load_slide(const struct sign_context *context, const struct change *change)
{
    const char *path = trial_load_path(context, change);
    if (!path || change_is_live(change))
        return (struct source){0};
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    slide_set_image(&spec, path);
    int fd = attachment_apply(change->attachment, &spec);
    return source_open(&context->sources,
                       &(struct slide_request){&spec, change->serial, fd, &small, 0});
}

struct source trial_load_mask(const struct sign_context *context, const struct mask_spec *mask)
{
    return source_mask(&context->sources, mask, &small);
}
