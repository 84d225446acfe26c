#include "check_buttons.h"

#include <string.h>
#include <sys/stat.h>

#include "command/binding.h"
#include "spec/page.h"

/* Copies `name`, a path that may end in a page, to `found` if it is a file that the slide means. */
static bool take_match(const struct button_slide *slide, const char *name, char found[PATH_MAX])
{
    size_t length = 0;
    if (name)
        page_from_name(name, &length);
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%.*s", (int)length, name ? name : "");
    if (!button_slide_is_file(slide, path, slide->page))
        return false;
    memcpy(found, path, strlen(path) + 1);
    return true;
}

static bool take_shown(const struct config *config, const struct button_slide *slide,
                       const struct input_binding *binding, char found[PATH_MAX])
{
    struct change *change = binding_change(binding, config);
    bool matches = change && take_match(slide, change->path, found);
    change_unref(change);
    return matches;
}

/* Looks for the slide's file in the scenes, the playlists, and what presses show. */
static bool find_file(const struct config_generation *generation, const struct button_slide *slide,
                      char found[PATH_MAX])
{
    const struct config *config = generation->config;
    for (size_t i = 0; i < config->scene_count; i++)
        if (take_match(slide, config->scenes[i].image, found))
            return true;
    for (size_t i = 0; i < config->playlist_count; i++) {
        const struct listing *listing = generation->playlists[i].listing;
        for (size_t k = 0; listing && k < listing->count; k++)
            if (take_match(slide, listing_name(listing, k), found))
                return true;
    }
    for (size_t i = 0; i < config->input.binding_count; i++)
        if (take_shown(config, slide, &config->input.bindings[i], found))
            return true;
    for (size_t i = 0; i < config->input.button_count; i++)
        if (take_shown(config, slide, &config->input.buttons[i].binding, found))
            return true;
    return false;
}

static void check_area(const struct check *check, const struct button *button, const char *path,
                       struct point pixels)
{
    struct area part = picture_area_fractions(&button->area, pixels);
    if (part.x + part.width <= BUTTON_AREA_END && part.y + part.height <= BUTTON_AREA_END)
        return;
    struct error cause;
    error_set(&cause, "the area goes beyond its %.0fx%.0f pixels; give left, top, width, height",
              pixels.x, pixels.y);
    config_add_error(check->config, "button", button->name, "area", path, cause.text);
}

static void check_on_file(const struct check *check, const struct config_generation *generation,
                          const struct button *button, const struct button_slide *slide)
{
    char file[PATH_MAX], path[PATH_MAX + 32];
    bool known = find_file(generation, slide, file);
    /* The files of a folder that nothing here shows may still be shown by a script. */
    struct stat status;
    if (!known && stat(slide->path, &status) == 0 && S_ISDIR(status.st_mode))
        return;
    int length = snprintf(path, sizeof(path), "%.*s", PATH_MAX, known ? file : slide->path);
    if (slide->page)
        snprintf(path + length, sizeof(path) - length, PAGE_MARK "%d", slide->page);
    struct point pixels;
    struct error error;
    if (check_measure(check, path, &pixels, &error)) {
        check_area(check, button, path, pixels);
        return;
    }
    if (!known)
        error_set(&error, "no scene or slide has this name; %s: %s", slide->path, error.text);
    config_add_error(check->config, "button", button->name, "scene", slide->name, error.text);
}

static bool has_pixels(const struct picture_area *area)
{
    return !area->left.is_fraction || !area->top.is_fraction || !area->width.is_fraction ||
           !area->height.is_fraction;
}

void check_button(const struct check *check, const struct config_generation *generation,
                  const struct button *button)
{
    for (size_t i = 0; i < button->slide_count; i++) {
        const struct button_slide *slide = &button->slides[i];
        const char *image = slide->path ? NULL : config_scene(check->config, slide->name)->image;
        struct point pixels;
        struct error reported; /* as the scene's own fault */
        if (slide->path)
            check_on_file(check, generation, button, slide);
        else if (image && has_pixels(&button->area) &&
                 check_measure(check, image, &pixels, &reported))
            check_area(check, button, image, pixels);
    }
}
