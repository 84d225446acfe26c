#include "check_files.h"

#include <string.h>

#include "config/transition.h"
#include "near_name.h"
#include "source/mask.h"
#include "spec/page.h"

/* A small picture shows as well as a large one whether a file can be read. */
static const struct viewport viewport = {.canvas = {320, 180}, .window = {0, 0, 320, 180}};

bool check_picture(const struct check *check, const char *path, struct error *error)
{
    struct point pixels;
    return check_measure(check, path, &pixels, error);
}

bool check_measure(const struct check *check, const char *path, struct point *pixels,
                   struct error *error)
{
    struct slide_spec spec;
    memset(&spec, 0, sizeof(spec));
    slide_set_image(&spec, path);
    struct slide_request request = {.spec = &spec, .fd = -1, .viewport = &viewport};
    struct source source = source_open(&check->sources, &request);
    bool good = source_wait_until_loaded(source, check->loop, error);
    if (!good)
        near_name_explain(spec.image, error);
    *pixels = source_view(source).pixels;
    source_unref(source);
    return good;
}

bool check_image(const struct check *check, const char *section, const char *name, const char *key,
                 const char *path)
{
    struct error error;
    bool good = check_picture(check, path, &error);
    if (!good)
        config_add_error(check->config, section, name, key, path, error.text);
    return good;
}

void check_masks(const struct check *check, const char *transition, const char *section,
                 const char *name, const char *key)
{
    struct transition settled;
    struct report known = {0}; /* the config's report has these already */
    bool exists = config_transition(check->config, transition, NULL, 0, NULL, &settled, &known);
    report_finish(&known);
    /* A curtain that opens by another transition has that one checked on its own. */
    const struct mask_spec *mask = &settled.sweeps[0].mask;
    if (!exists || !*mask_source(mask))
        return;
    if (!key)
        key = mask->shape == MASK_FILE ? "mask" : "particle";
    struct error error;
    struct source source = source_mask(&check->sources, mask, &viewport);
    if (!source_wait_until_loaded(source, check->loop, &error))
        config_add_error(check->config, section, name, key, mask_source(mask), error.text);
    source_unref(source);
}
