/*
 * The screens that show one player: more than one where outputs mirror each other. The group loads
 * what the player's steps need, tells the player when that is ready and when a sweep has ended on
 * every screen, and has the screens draw.
 */
#pragma once

#include "compose/mask_faults.h"
#include "compose/screen.h"

struct screen_group;

/*
 * The player, the loader and the media outlive the group. All the groups of one event loop share
 * `total_cost`, which starts at 0; see struct pace. NULL when out of memory.
 */
struct screen_group *screen_group_create(struct player *player,
                                         const struct source_context *sources, usec_t *total_cost);
void screen_group_destroy(struct screen_group *group);

/* Where the clips of its first screen are heard; without one, nowhere. It outlives the group. */
void screen_group_set_speaker(struct screen_group *group, struct speaker *speaker);

/* Call this after player_configure(). It recomputes the viewports and forgets the faulty masks. */
void screen_group_configure(struct screen_group *group);

/* One for each function of struct display_listener. They use `output->data`. */
void screen_group_add_output(struct screen_group *group, struct output *output);
void screen_group_remove_output(struct screen_group *group, struct output *output);
void screen_group_shown(struct output *output, usec_t time);

/* Call this before display_destroy(), which tells the listener nothing. */
void screen_group_remove_all_outputs(struct screen_group *group);

/*
 * Each pass of the event loop calls these two, in this order. The first advances the player and
 * loads; the second draws on the screens that are due. Both return when they need the next pass,
 * or FOREVER. A pass is also needed after each of the calls above, and when an asset settles or a
 * clip changes.
 */
usec_t screen_group_update(struct screen_group *group, struct moment at);
usec_t screen_group_draw(struct screen_group *group, struct blender *blender);

/* Dims one of its screens in its pixels, as `dim` in struct layers. Screenshots ignore it. */
void screen_set_dim(struct screen *screen, uint8_t dim);

/* Call this on SHOW_INTERRUPTED: the next sweep starts from a snapshot of each screen. */
void screen_group_freeze(struct screen_group *group, struct blender *blender);

/*
 * Lights an area of a step's picture for `length`, as a pressed button. With NULL, nothing is lit.
 * `finger` is where it was pressed, in fractions of the screen that the viewer sees.
 */
void screen_group_highlight(struct screen_group *group, enum step_slot slot,
                            const struct picture_area *area, struct point finger, usec_t length);

/*
 * The first screen; screen_next() gives the others. There is always one: when the last output goes
 * its screen stays, with the slides that were loaded for it.
 */
struct screen *screen_group_first(const struct screen_group *group);

/* The first screen on which a frame has been drawn, or NULL: the one to take a screenshot of. */
const struct screen *screen_group_first_drawn(const struct screen_group *group);

/* Whether a frame has reached any output that is still there. */
bool screen_group_has_shown(const struct screen_group *group);

struct frame_stats screen_group_stats(const struct screen_group *group);
void screen_group_reset_stats(struct screen_group *group);

const struct mask_faults *screen_group_mask_faults(const struct screen_group *group);
