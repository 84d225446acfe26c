#include "compose/screen_group.h"

#include <stdlib.h>

#include "clips.h"
#include "mattes.h"
#include "screen_private.h"
#include "step_masks.h"
#include "util/log.h"

struct screen_group {
    struct player *player;
    struct source_context sources;
    usec_t *total_cost;
    struct speaker *speaker;
    struct screen *screens; /* never empty */
    struct frame_stats stats;
    struct mask_faults mask_faults;
    struct drop_watch drop_watch;
};

static struct screen *create_screen(struct screen_group *group)
{
    return screen_create(group->player, &group->sources, &group->stats, group->total_cost);
}

struct screen_group *screen_group_create(struct player *player,
                                         const struct source_context *sources, usec_t *total_cost)
{
    struct screen_group *group = calloc(1, sizeof(*group));
    if (!group)
        return NULL;
    group->player = player;
    group->sources = *sources;
    group->total_cost = total_cost;
    group->screens = create_screen(group);
    if (group->screens)
        return group;
    free(group);
    return NULL;
}

void screen_group_destroy(struct screen_group *group)
{
    if (!group)
        return;
    for (struct screen *screen; (screen = group->screens);) {
        group->screens = screen->next;
        screen_destroy(screen);
    }
    mask_faults_clear(&group->mask_faults);
    free(group);
}

void screen_group_set_speaker(struct screen_group *group, struct speaker *speaker)
{
    group->speaker = speaker;
}

static void report_size(struct screen_group *group)
{
    if (!group->screens || !screen_last_output(group->screens)->backend)
        return;
    struct rect inner = viewport_inner(screen_viewport(group->screens));
    player_set_screen_size(group->player, (struct size){inner.width, inner.height});
}

void screen_group_configure(struct screen_group *group)
{
    mask_faults_clear(&group->mask_faults);
    for (struct screen *screen = group->screens; screen; screen = screen->next)
        screen_update_viewport(screen);
    report_size(group);
}

static void report_refresh_period(struct screen_group *group)
{
    usec_t slowest = 0;
    for (const struct screen *screen = group->screens; screen; screen = screen->next)
        if (screen->output)
            slowest = MAX_OF(slowest, screen_period(screen));
    player_set_refresh_period(group->player, slowest, clock_now());
}

void screen_group_add_output(struct screen_group *group, struct output *output)
{
    struct screen **link = &group->screens;
    while (*link && (*link)->output)
        link = &(*link)->next;
    if (!*link)
        *link = create_screen(group);
    if (!*link || !screen_set_output(*link, output))
        log_error("%s: out of memory", output->connector);
    report_refresh_period(group);
    report_size(group);
}

void screen_group_remove_output(struct screen_group *group, struct output *output)
{
    struct screen *screen = output->data;
    if (!screen)
        return;
    if (group->screens->next) {
        struct screen **link = &group->screens;
        while (*link != screen)
            link = &(*link)->next;
        *link = screen->next;
        screen_destroy(screen);
    } else {
        screen_set_output(screen, NULL);
    }
    report_refresh_period(group);
    report_size(group);
}

void screen_group_remove_all_outputs(struct screen_group *group)
{
    while (group->screens->output)
        screen_group_remove_output(group, group->screens->output);
}

void screen_group_shown(struct output *output, usec_t time)
{
    screen_shown(output->data, time);
}

/* Tells the player whether a step has loaded on all screens, or failed on one. True if that is
 * news. */
static bool report_step(struct screen_group *group, enum step_slot slot, usec_t now)
{
    const struct step *step = player_step(group->player, slot);
    if (!step->id)
        return false;
    bool slide_ready = true, masks_ready = true;
    struct error mask_error;
    mask_error.text[0] = 0;
    for (const struct screen *screen = group->screens; screen; screen = screen->next) {
        const struct step_assets *assets = &screen->steps[slot];
        struct source_status status = source_status(assets->slide);
        if (!step->failed && step_assets_failed(assets, step, slot)) {
            player_fail_step(group->player, step->id, status.error, status.refused, now);
            return true;
        }
        slide_ready &= status.state == ASSET_READY;
        if (slot == STEP_UPCOMING)
            masks_ready &= step_masks_ready(assets, step, &group->mask_faults, &mask_error);
    }
    if (mask_error.text[0]) {
        player_reject_upcoming(group->player, mask_error.text);
        return true;
    }
    if (slide_ready && clips_report(group->player, group->screens, slot, now))
        return true;
    if (slot == STEP_UPCOMING && mattes_report_length(group->player, group->screens))
        return true;
    return player_set_ready(group->player, step->id, slide_ready, masks_ready, now);
}

static bool report_steps(struct screen_group *group, usec_t now)
{
    for (enum step_slot slot = 0; slot < STEP_SLOT_COUNT; slot++)
        if (report_step(group, slot, now))
            return true;
    return false;
}

/* Ends the player's phase, and returns true, once its sweep has ended on every screen. */
static bool report_sweep_end(struct screen_group *group, usec_t now)
{
    if (!player_moving(group->player))
        return false;
    usec_t latest = 0;
    for (const struct screen *screen = group->screens; screen; screen = screen->next) {
        usec_t ended_at = screen_sweep_ended_at(screen, now);
        if (ended_at == FOREVER)
            return false;
        latest = MAX_OF(latest, ended_at);
    }
    mattes_note_faults(group->player, group->screens, &group->mask_faults, true);
    player_end_phase(group->player, player_phase_serial(group->player), latest, now);
    return true;
}

/* Has each picture that pans and zooms follow its step. */
static void move_pictures(const struct screen_group *group, usec_t wall)
{
    for (enum step_slot slot = 0; slot < STEP_UPCOMING; slot++) {
        const struct step *step = player_step(group->player, slot);
        if (step->slide.motion == MOTION_NONE)
            continue;
        struct pan_zoom_timing timing = step_pan_zoom(step, wall);
        for (const struct screen *screen = group->screens; screen; screen = screen->next)
            source_move(screen->steps[slot].slide, &timing);
    }
}

usec_t screen_group_update(struct screen_group *group, struct moment at)
{
    usec_t retry_at;
    mask_faults_update(&group->mask_faults);
    /* Each report can let the player move on, and its new steps need their assets in turn. */
    do {
        player_advance(group->player, at);
        retry_at = FOREVER;
        for (struct screen *screen = group->screens; screen; screen = screen->next) {
            usec_t due = screen_update_assets(screen, group->screens, at.now);
            retry_at = MIN_OF(retry_at, due);
        }
    } while (report_steps(group, at.now) || report_sweep_end(group, at.now));
    move_pictures(group, at.wall);
    mattes_note_faults(group->player, group->screens, &group->mask_faults, false);
    clips_play(group->player, group->screens, group->speaker, at.now);
    group->stats.dropped += clips_count(group->player, group->screens, &group->drop_watch, at.now);
    usec_t deadline = player_deadline(group->player, at);
    return MIN_OF(deadline, retry_at);
}

usec_t screen_group_draw(struct screen_group *group, struct blender *blender)
{
    usec_t deadline = FOREVER;
    for (struct screen *screen = group->screens; screen; screen = screen->next) {
        usec_t due = screen_draw(screen, blender, clock_now());
        deadline = MIN_OF(deadline, due);
    }
    return deadline;
}

void screen_set_dim(struct screen *screen, uint8_t dim)
{
    screen->dim = dim;
}

void screen_group_freeze(struct screen_group *group, struct blender *blender)
{
    for (struct screen *screen = group->screens; screen; screen = screen->next)
        screen_freeze(screen, blender);
}

void screen_group_highlight(struct screen_group *group, enum step_slot slot,
                            const struct picture_area *area, struct point finger, usec_t length)
{
    for (struct screen *screen = group->screens; screen; screen = screen->next) {
        struct area place;
        if (area && screen_locate(screen, slot, area, &place))
            highlight_set(&screen->highlight, screen->steps[slot].step_id, place, finger,
                          &screen->viewport, length);
        else
            highlight_clear(&screen->highlight);
    }
}

struct screen *screen_group_first(const struct screen_group *group)
{
    return group->screens;
}

const struct screen *screen_group_first_drawn(const struct screen_group *group)
{
    const struct screen *screen = group->screens;
    while (screen && !repaint_has_drawn(&screen->repaint))
        screen = screen->next;
    return screen;
}

bool screen_group_has_shown(const struct screen_group *group)
{
    for (const struct screen *screen = group->screens; screen; screen = screen->next)
        if (repaint_has_shown(&screen->repaint))
            return true;
    return false;
}

struct frame_stats screen_group_stats(const struct screen_group *group)
{
    struct frame_stats stats = group->stats;
    for (const struct screen *screen = group->screens; screen; screen = screen->next)
        stats.refreshes_per_frame =
            MAX_OF(stats.refreshes_per_frame, pace_refreshes(&screen->pace));
    return stats;
}

void screen_group_reset_stats(struct screen_group *group)
{
    group->stats = (struct frame_stats){0};
}

const struct mask_faults *screen_group_mask_faults(const struct screen_group *group)
{
    return &group->mask_faults;
}
