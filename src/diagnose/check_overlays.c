#include "check_overlays.h"

#include "config/overlay.h"
#include "loader/followed_file.h"
#include "loader/overlay.h"
#include "near_name.h"

#define READ_TIMEOUT (30 * SECOND)

static bool check_drawing(const struct check *check, const struct overlay_style *style,
                          const char *text, struct error *error)
{
    struct viewport viewport = viewport_plain((struct size){320, 180});
    struct overlay_content *content = overlay_content_create(style, text);
    struct sheet *sheet =
        content ? sheet_load(check->sources.loader, content, &viewport, clock_wall() / SECOND)
                : NULL;
    while (sheet && sheet_state(sheet) == ASSET_LOADING &&
           sd_event_run(check->loop, UINT64_MAX) >= 0)
        continue;
    bool good = sheet && sheet_state(sheet) == ASSET_READY;
    if (!good)
        error_set(error, "%s", sheet ? sheet_error(sheet) : "out of memory");
    sheet_unref(sheet);
    overlay_content_unref(content);
    return good;
}

static bool check_text_file(const struct check *check, const struct overlay_config *overlay,
                            struct error *error)
{
    struct followed_file *file =
        followed_file_create(check->sources.loader, overlay->text_file, true);
    if (!file)
        return error_set(error, "out of memory");
    for (usec_t end = clock_now() + READ_TIMEOUT;
         !followed_file_is_settled(file) && clock_now() < end;)
        sd_event_run(check->loop, SECOND);
    const char *problem =
        followed_file_is_settled(file) ? followed_file_problem(file) : "its drive does not answer";
    bool good = problem ? error_set(error, "%s", problem)
                        : check_drawing(check, &overlay->style, followed_file_text(file), error);
    followed_file_destroy(file);
    return good;
}

void check_overlays(const struct check *check)
{
    for (size_t i = 0; i < check->config->overlay_count; i++) {
        const struct overlay_config *overlay = &check->config->overlays[i];
        const char *const values[] = {overlay->image, overlay->clock, overlay->text,
                                      overlay->text_file};
        static const char *const keys[] = {"image", "clock", "text", "text-file"};
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            struct error error;
            if (!values[k] ||
                (overlay->text_file ? check_text_file(check, overlay, &error)
                                    : check_drawing(check, &overlay->style, values[k], &error)))
                continue;
            if (overlay_path(overlay))
                near_name_explain(overlay_path(overlay), &error);
            config_add_error(check->config, "overlay", overlay->name, keys[k], values[k],
                             error.text);
        }
    }
}
