/* What a screen_group needs of its screens. */
#pragma once

#include "compose/screen.h"
#include "highlight.h"
#include "overlay_view.h"
#include "pace.h"
#include "repaint.h"
#include "step_assets.h"

struct screen {
    struct screen *next;
    const struct player *player;
    const struct source_context *sources;
    struct frame_stats *stats; /* the group's */

    struct output *output; /* NULL while the screen cannot be seen */
    struct output last_output;
    struct viewport viewport;
    struct renderer *renderer;

    struct step_assets steps[STEP_SLOT_COUNT];
    struct source frozen; /* the snapshot for POSE_FROZEN, if there is one */
    struct overlay_source overlays[OVERLAY_LIMIT];
    size_t overlay_count;
    struct overlay_view views[OVERLAY_LIMIT]; /* what they come from, in no order */
    uint8_t dim;
    struct highlight highlight;

    struct repaint repaint;
    struct pace pace;
    usec_t slide_cost; /* a running mean, of the frames in which a slide has a new picture */

    /* The last frame that was drawn. `drawn` holds the references that keep its pixels alive. */
    struct composition drawn;
    struct layers layers;
    struct damage damage;
};

/* NULL when out of memory. For `total_cost`, see struct pace. */
struct screen *screen_create(const struct player *player, const struct source_context *sources,
                             struct frame_stats *stats, usec_t *total_cost);
void screen_destroy(struct screen *screen);

/* `output` is NULL when it has gone. False when out of memory; the screen then draws nothing. */
bool screen_set_output(struct screen *screen, struct output *output);

/* Recomputes the viewport from the player's config and the output's size. */
void screen_update_viewport(struct screen *screen);

/*
 * Loads what the player's steps need, or shares it with a screen before this one in the list that
 * starts at `first`. Returns when to call again at the latest, or FOREVER.
 */
usec_t screen_update_assets(struct screen *screen, const struct screen *first, usec_t now);

/* Draws and presents a frame if one is due. Returns when to call again at the latest, or FOREVER.
 */
usec_t screen_draw(struct screen *screen, struct blender *blender, usec_t now);

void screen_shown(struct screen *screen, usec_t time);

/* Keeps a snapshot of the last frame, for the next sweep to start from. */
void screen_freeze(struct screen *screen, struct blender *blender);

/*
 * When the player's sweep ended on this screen, or FOREVER if it has not. A screen that cannot draw
 * the sweep gives `now`, so that it does not hold up the others.
 */
usec_t screen_sweep_ended_at(const struct screen *screen, usec_t now);

usec_t screen_period(const struct screen *screen);
