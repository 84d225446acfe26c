#include "screen_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/viewport.h"
#include "loader/snapshot.h"

/* Slides are loaded at this size until the first output is known. */
#define DEFAULT_SIZE ((struct size){1920, 1080})

/* The kind, for pace_begin(), of a picture that pans between two transitions. */
#define PAN_PACE_KIND 0

/* The longest that a ticker waits for the next frame of a slide that is costly to draw. */
#define OVERLAY_WAIT_LIMIT (100 * MSEC)

struct screen *screen_create(const struct player *player, const struct source_context *sources,
                             struct frame_stats *stats, usec_t *total_cost)
{
    struct screen *screen = calloc(1, sizeof(*screen));
    if (!screen)
        return NULL;
    const struct mode *mode = &player_display(player)->spec.mode;
    screen->player = player;
    screen->sources = sources;
    screen->stats = stats;
    screen->pace.total_cost = total_cost;
    screen->last_output.size = mode->kind == MODE_EXACT ? mode->size : DEFAULT_SIZE;
    screen_update_viewport(screen);
    return screen;
}

void screen_destroy(struct screen *screen)
{
    screen_set_output(screen, NULL);
    screen_set_overlays(screen, NULL, 0);
    for (size_t i = 0; i < OVERLAY_LIMIT; i++)
        overlay_view_finish(&screen->views[i]);
    step_assets_drop(screen->steps);
    free(screen);
}

static void set_drawn(struct screen *screen, const struct composition *composition)
{
    composition_ref(composition);
    composition_unref(&screen->drawn);
    screen->drawn = *composition;
}

static void set_frozen(struct screen *screen, struct asset *snapshot)
{
    source_unref(screen->frozen);
    screen->frozen = source_still(snapshot);
}

bool screen_set_output(struct screen *screen, struct output *output)
{
    set_drawn(screen, &(struct composition){0});
    set_frozen(screen, NULL);
    highlight_clear(&screen->highlight);
    pace_end(&screen->pace);
    renderer_destroy(screen->renderer);
    screen->renderer = output ? renderer_create(output->size) : NULL;
    screen->output = output;
    repaint_reset(&screen->repaint, screen->renderer != NULL);
    if (!output)
        return true;
    output->data = screen;
    screen->last_output = *output;
    screen_update_viewport(screen);
    return screen->renderer != NULL;
}

void screen_update_viewport(struct screen *screen)
{
    struct viewport viewport = display_viewport(
        player_display(screen->player), screen->last_output.size, screen->last_output.orientation);
    if (memcmp(&viewport, &screen->viewport, sizeof(viewport)) == 0)
        return;
    screen->viewport = viewport;
    highlight_clear(&screen->highlight);
    step_assets_drop(screen->steps);
}

void screen_set_overlays(struct screen *screen, const struct overlay_source *overlays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        source_ref(overlays[i].source);
    for (size_t i = 0; i < screen->overlay_count; i++)
        source_unref(screen->overlays[i].source);
    for (size_t i = 0; i < count; i++)
        screen->overlays[i] = overlays[i];
    screen->overlay_count = count;
}

usec_t screen_update_assets(struct screen *screen, const struct screen *first, usec_t now)
{
    struct asset_target target = {
        .sources = screen->sources,
        .viewport = &screen->viewport,
        .has_snapshot = screen->frozen.type != NULL,
        .is_first = screen == first,
    };
    for (const struct screen *other = first; other != screen && !target.twin; other = other->next)
        if (memcmp(&other->viewport, &screen->viewport, sizeof(screen->viewport)) == 0)
            target.twin = other->steps;
    return step_assets_update(screen->steps, screen->player, &target, now);
}

/* False while the slide that the pose leads to has not loaded. */
static bool compose(const struct screen *screen, struct pose pose, struct composition *composition)
{
    struct source current = screen->steps[STEP_CURRENT].slide;
    struct composition_inputs inputs = {
        .sides =
            {
                [POSE_CURRENT] = current,
                [POSE_INCOMING] = screen->steps[STEP_INCOMING].slide,
                [POSE_FROZEN] = screen->frozen.type ? screen->frozen : current,
                [POSE_COLOR] = source_color(player_curtain_color(screen->player)),
            },
        .transition = &player_step(screen->player, STEP_INCOMING)->transition,
        .masks = screen->steps[STEP_INCOMING].masks,
        .rotate = screen->viewport.rotate,
        .dim = screen->dim,
        .overlays = screen->overlays,
        .overlay_count = screen->overlay_count,
    };
    return composition_init(composition, &inputs, pose);
}

static enum sweep_state sweep_state(const struct screen *screen)
{
    return repaint_sweep(&screen->repaint, player_phase_serial(screen->player));
}

/* When the frame on the screen goes out of date: 0 if it is already, FOREVER for a still. */
static usec_t stale_at(const struct screen *screen, const struct composition *wanted)
{
    bool in_sweep = screen->repaint.sweep == SWEEP_RUNNING ||
                    (player_moving(screen->player) && sweep_state(screen) == SWEEP_NOT_BEGUN);
    if (in_sweep || !composition_same_sources(wanted, &screen->drawn))
        return 0;
    /*
     * A frame for a ticker alone draws a video's last picture again, into the other buffer. Where
     * that would crowd out the video's next one, the overlays wait for it.
     */
    usec_t time = screen->repaint.frame_time, slide_due = source_next_change(wanted->to, time);
    if (slide_due <= time + OVERLAY_WAIT_LIMIT && screen->slide_cost > screen_period(screen) / 2)
        return slide_due;
    return composition_next_change(wanted, time);
}

/* When to draw for the first refresh at or after `time`: just after the refresh before that one. */
static usec_t wake_time(const struct screen *screen, usec_t time)
{
    if (time == FOREVER)
        return FOREVER;
    return output_next_refresh(screen->output, time - 1) - screen_period(screen) * 15 / 16;
}

static void begin_pacing(struct screen *screen, const struct composition *composition,
                         struct pose pose)
{
    const struct transition *transition = &player_step(screen->player, STEP_INCOMING)->transition;
    const struct sweep *sweep = &transition->sweeps[pose.sweep];
    uint64_t kind = hash_mix(sweep->mask.shape, llround(sweep->edge.softness * 100));
    /* A picture that pans is drawn whole for each frame, however cheap the mask is. */
    kind += source_pans(composition->from) + source_pans(composition->to);
    pace_begin(&screen->pace, hash_bytes(kind, transition->name, strlen(transition->name)));
}

static void record_blend(struct screen *screen, usec_t cost)
{
    struct frame_stats *stats = screen->stats;
    stats->blends++;
    stats->blend_sum += cost;
    stats->blend_max = MAX_OF(stats->blend_max, cost);
    pace_record(&screen->pace, cost, screen_period(screen));
}

/* Whether the slide pans, and so fast that it would like a frame for every refresh. */
static bool glides(const struct screen *screen, const struct composition *composition, usec_t time)
{
    return source_pans(composition->to) &&
           source_next_change(composition->to, time) <= time + screen_period(screen);
}

/* Draws the frame for the refresh at `time`, and presents it unless that would be too early. */
static void draw_frame(struct screen *screen, struct blender *blender, const struct surface *buffer,
                       const struct composition *composition, struct pose pose, usec_t time)
{
    if (player_moving(screen->player) && sweep_state(screen) == SWEEP_NOT_BEGUN)
        begin_pacing(screen, composition, pose);
    uint64_t last_picture = screen->layers.base.after.id;
    usec_t began = clock_now();
    composition_layers(composition, time, &screen->layers);
    renderer_draw(screen->renderer, blender, &screen->layers, buffer, &screen->damage);
    usec_t ended = clock_now();
    if (pose.time >= 1 && screen->layers.base.after.id != last_picture)
        screen->slide_cost += (ended - began - screen->slide_cost) / 8;

    struct repaint_frame frame = {player_phase_serial(screen->player), pose.time >= 1, time,
                                  .glides = pose.time >= 1 && glides(screen, composition, time)};
    /* Like a sweep, each slide's pan gets a new chance at a higher rate. */
    if (frame.glides && !player_moving(screen->player) &&
        (sweep_state(screen) == SWEEP_NOT_BEGUN || !screen->repaint.glides))
        pace_begin(&screen->pace, PAN_PACE_KIND);
    if (frame.final && !frame.glides)
        pace_end(&screen->pace);
    else
        record_blend(screen, ended - began);
    if (repaint_drawn(&screen->repaint, frame, output_next_refresh(screen->output, ended),
                      screen_period(screen)))
        output_present(screen->output, &screen->damage);
    /* This may unmap the old slide, which takes time, so it comes after the flip is asked for. */
    set_drawn(screen, composition);
}

usec_t screen_draw(struct screen *screen, struct blender *blender, usec_t now)
{
    const struct player *player = screen->player;
    if (repaint_release(&screen->repaint, now))
        output_present(screen->output, &screen->damage);
    if (!repaint_can_draw(&screen->repaint))
        return repaint_deadline(&screen->repaint);
    if (!player_starts_from_frozen(player))
        set_frozen(screen, NULL);

    int refreshes = pace_refreshes(&screen->pace);
    usec_t time = repaint_target(&screen->repaint, player_phase_serial(player),
                                 output_next_refresh(screen->output, now),
                                 refreshes > 1 ? refreshes * screen_period(screen) : 0);
    struct pose pose = player_pose(player, time);
    if (sweep_state(screen) == SWEEP_ENDED)
        pose = pose_still(pose.to);
    struct composition composition;
    const struct surface *buffer = output_buffer(screen->output);
    if (!buffer || !compose(screen, pose, &composition))
        return FOREVER;
    highlight_compose(&screen->highlight, &composition, pose, screen->steps,
                      screen->last_output.size, time);
    usec_t due = stale_at(screen, &composition);
    if (due > time)
        return wake_time(screen, due);
    draw_frame(screen, blender, buffer, &composition, pose, time);
    return repaint_deadline(&screen->repaint);
}

void screen_shown(struct screen *screen, usec_t time)
{
    screen->stats->frames++;
    screen->stats->missed += repaint_shown(&screen->repaint, time, screen_period(screen));
}

usec_t screen_sweep_ended_at(const struct screen *screen, usec_t now)
{
    if (screen->repaint.state == REPAINT_NO_OUTPUT)
        return now;
    if (sweep_state(screen) != SWEEP_NOT_BEGUN)
        return sweep_state(screen) == SWEEP_ENDED ? screen->repaint.ended_at : FOREVER;
    struct composition composition;
    return compose(screen, player_pose(screen->player, now), &composition) ? FOREVER : now;
}

static struct asset *snapshot_of(const struct screen *screen, struct blender *blender,
                                 const struct layers *layers)
{
    return asset_snapshot(screen->sources->loader, blender, layers, screen->last_output.size);
}

void screen_freeze(struct screen *screen, struct blender *blender)
{
    /* Overlays and dimming are left out, since they go on being drawn above the snapshot. */
    struct layers base = {.base = screen->layers.base};
    set_frozen(screen,
               repaint_has_drawn(&screen->repaint) ? snapshot_of(screen, blender, &base) : NULL);
}

/* The loader's child can draw a blend of assets by itself, which costs the screen no frame. */
static bool child_can_draw(const struct screen *screen)
{
    return screen->layers.overlay_count == 0 && !composition_can_change(&screen->drawn);
}

bool screen_prepare_preview(const struct screen *screen)
{
    return child_can_draw(screen) ||
           asset_prepare_preview(screen->sources->loader, screen->last_output.size);
}

struct screenshot *screen_screenshot(const struct screen *screen, struct blender *blender,
                                     int preview, screenshot_done *done, void *data)
{
    if (child_can_draw(screen))
        return screenshot_start(screen->sources->loader, &screen->layers.base, &screen->viewport,
                                preview, done, data);

    struct layers undimmed = screen->layers;
    undimmed.dim = 0;
    struct asset *snapshot = preview
                                 ? asset_snapshot_for_preview(screen->sources->loader, blender,
                                                              &undimmed, screen->last_output.size)
                                 : snapshot_of(screen, blender, &undimmed);
    if (!snapshot)
        return NULL;
    struct blend still = blend_still(asset_picture(snapshot));
    struct screenshot *screenshot =
        screenshot_start(screen->sources->loader, &still, &screen->viewport, preview, done, data);
    asset_unref(snapshot);
    return screenshot;
}

bool screen_locate(const struct screen *screen, enum step_slot slot,
                   const struct picture_area *area, struct area *on_screen)
{
    struct picture_view view = source_view(screen->steps[slot].slide);
    return picture_view_locate(&view, &screen->viewport, area, on_screen);
}

struct screen *screen_next(const struct screen *screen)
{
    return screen->next;
}

const struct output *screen_output(const struct screen *screen)
{
    return screen->output;
}

const struct output *screen_last_output(const struct screen *screen)
{
    return &screen->last_output;
}

const struct viewport *screen_viewport(const struct screen *screen)
{
    return &screen->viewport;
}

usec_t screen_period(const struct screen *screen)
{
    return llround(SECOND / screen->last_output.refresh_hz);
}
