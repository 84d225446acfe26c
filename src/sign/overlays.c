#include "sign/overlays.h"

#include <stdlib.h>
#include <string.h>

#include "show/schedule.h"
#include "sign/sign.h"

_Static_assert(OVERLAYS_PER_DISPLAY < OVERLAY_LIMIT, "a layer for each, and one for a highlight");

const char *const overlay_mode_words[] = {"auto", "on", "off", NULL};

struct sign_overlay *sign_overlay_find(struct sign_overlays *overlays, const char *name)
{
    for (size_t i = 0; i < overlays->count; i++)
        if (overlays->at[i].config && name_equal(overlays->at[i].config->name, name))
            return &overlays->at[i];
    return NULL;
}

bool sign_overlay_set_text(struct sign_overlay *overlay, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        return false;
    free(overlay->text);
    overlay->text = copy;
    overlay->is_outdated = true;
    return true;
}

void sign_overlays_finish(struct sign_overlays *overlays)
{
    for (size_t i = 0; i < overlays->count; i++) {
        followed_file_destroy(overlays->at[i].file);
        overlay_content_unref(overlays->at[i].content);
        free(overlays->at[i].text);
    }
    overlays->count = 0;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Gives the overlay its section of a new config. */
static void adopt(struct sign_overlay *overlay, const struct overlay_config *config,
                  struct loader *loader)
{
    const struct overlay_config *old = overlay->config;
    /* Whoever edits the words in the ini file wants to see them. */
    if (old && (config->style.kind != OVERLAY_TEXT || !same_text(old->text, config->text) ||
                !same_text(old->text_file, config->text_file)))
        sign_overlay_set_text(overlay, NULL);
    const char *path = overlay_path(config);
    if (!path || !overlay->file || !followed_file_is(overlay->file, path, config->text_file)) {
        followed_file_destroy(overlay->file);
        overlay->file = path ? followed_file_create(loader, path, config->text_file) : NULL;
    }
    overlay->config = config;
    overlay->is_outdated = true;
}

void sign_overlays_configure(struct sign *sign)
{
    const struct config *config = context_config(sign->context);
    struct sign_overlays old = sign->overlays, *overlays = &sign->overlays;
    overlays->count = 0;
    for (size_t i = 0; i < config->overlay_count; i++) {
        if (!overlay_is_for(&config->overlays[i], sign_name(sign)))
            continue;
        struct sign_overlay *kept = sign_overlay_find(&old, config->overlays[i].name);
        struct sign_overlay *overlay = &overlays->at[overlays->count++];
        *overlay = kept ? *kept : (struct sign_overlay){.id = ++overlays->last_id};
        if (kept)
            *kept = (struct sign_overlay){0};
        adopt(overlay, &config->overlays[i], sign->context->sources.loader);
    }
    sign_overlays_finish(&old);
}

/* The text for its content, or NULL while it has nothing to show. */
static const char *content_text(const struct sign_overlay *overlay, uint64_t file_version)
{
    const struct overlay_config *config = overlay->config;
    if (config->image)
        return file_version ? config->image : NULL;
    const char *text = config->clock   ? config->clock
                       : overlay->text ? overlay->text
                       : overlay->file ? followed_file_text(overlay->file)
                                       : config->text;
    return text && *text_skip_spaces(text) ? text : NULL;
}

/* Replaces the content if it would look different now. */
static void refresh_content(struct sign_overlay *overlay)
{
    uint64_t version = overlay->file ? followed_file_version(overlay->file) : 0;
    bool file_changed = version != overlay->file_version;
    if (!overlay->is_outdated && !file_changed)
        return;
    /* After a reload that names another file, the old content stays until that has been read. */
    if (overlay->file && !version && !overlay->text && !followed_file_is_settled(overlay->file))
        return;
    const struct overlay_style *style = &overlay->config->style;
    const struct overlay_content *old = overlay->content;
    const char *text = content_text(overlay, version);
    overlay->is_outdated = false;
    overlay->file_version = version;
    if (old && same_text(old->text, text) && overlay_style_equal(&old->style, style) &&
        !(overlay->config->image && file_changed))
        return;
    overlay_content_unref(overlay->content);
    overlay->content = text ? overlay_content_create(style, text) : NULL;
    overlay->is_outdated = text && !overlay->content;
}

/* Decides whether it is on, and returns when its calendar may next change that, or FOREVER. */
static usec_t follow_calendar(struct sign_overlay *overlay, struct moment at)
{
    const struct calendar *calendar = &overlay->config->calendar;
    bool is_on = overlay->mode == OVERLAY_AUTO ? calendar_covers(calendar, at.wall)
                                               : overlay->mode == OVERLAY_ON;
    /* New content makes a hidden ticker start over, so it comes back with its first word. */
    if (overlay->is_on && !is_on && overlay->config->style.scroll > 0) {
        overlay_content_unref(overlay->content);
        overlay->content = NULL;
        overlay->is_outdated = true;
    }
    overlay->is_on = is_on;
    if (!calendar->limited || overlay->mode != OVERLAY_AUTO)
        return FOREVER;
    usec_t edge =
        sooner(wall_next_time(at.wall, calendar->from), wall_next_time(at.wall, calendar->until));
    return at.now + edge - at.wall;
}

/* Whether any part of an alert, or of a slide with `overlays = no`, is on the screen. */
static bool show_hides_overlays(const struct sign *sign)
{
    const struct player *player = sign->player;
    enum phase phase = player_phase(player);
    return sign_alert(sign) ||
           (phase != PHASE_OPENING && step_hides_overlays(player_step(player, STEP_CURRENT))) ||
           (phase != PHASE_CLOSING && step_hides_overlays(player_step(player, STEP_INCOMING)));
}

usec_t sign_overlays_update(struct sign *sign, struct moment at)
{
    struct overlay_wishes wishes = {.asleep = !sign->powered || sign->context->lent};
    bool all_hidden = show_hides_overlays(sign);
    usec_t deadline = FOREVER;
    for (size_t i = 0; i < sign->overlays.count; i++) {
        struct sign_overlay *overlay = &sign->overlays.at[i];
        deadline = sooner(deadline, follow_calendar(overlay, at));
        refresh_content(overlay);
        wishes.at[wishes.count++] =
            (struct overlay_wish){overlay->id, overlay->content, all_hidden || !overlay->is_on};
    }
    for (struct screen *screen = screen_group_first(sign->screens); screen;
         screen = screen_next(screen))
        deadline = sooner(deadline, screen_update_overlays(screen, &wishes, at));
    return deadline;
}

bool sign_overlay_is_visible(const struct sign *sign, const struct sign_overlay *overlay)
{
    return screen_shows_overlay(screen_group_first(sign->screens), overlay->id);
}

bool sign_overlay_problem(const struct sign *sign, const struct sign_overlay *overlay,
                          struct error *problem)
{
    const char *path = overlay_path(overlay->config);
    const char *cause = overlay->file ? followed_file_problem(overlay->file)
                        : path        ? "out of memory"
                                      : NULL;
    for (const struct screen *screen = screen_group_first(sign->screens); screen && !cause;
         screen = screen_next(screen))
        cause = screen_overlay_fault(screen, overlay->id);
    if (cause)
        error_set(problem, "%s%s%s", path ? path : "", path ? ": " : "", cause);
    return cause;
}
