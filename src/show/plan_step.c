/* Fills in a plan's step with a given slide or message. */
#include <string.h>

#include "every.h"
#include "fallback.h"
#include "planner.h"

/* Starts the plan's step afresh, at the base step's position in the playlist. */
static void begin_step(struct plan *plan, enum step_role role, struct change *origin)
{
    struct step *step = &plan->step;
    plan_drop_step(plan);
    step->role = role;
    step->origin = origin;
    step->cursor = plan->base->cursor;
    step->transition_turn = plan->base->transition_turn;
    step->transition_index = plan->base->transition_index;
    step->clip.playback.end = FOREVER;
}

/* A scene's version outside a playlist. Nothing watches its image, so each reload makes it new. */
static uint64_t scene_version(const struct player *player, const struct scene *scene,
                              uint64_t version)
{
    return scene && scene->image ? hash_mix(version, player->config->loaded_at) : version;
}

/* The listing knows which page a scene is at, and whether a file only has a name like a page's. */
static void take_page(struct step *step, const struct deck *deck, size_t index)
{
    int page = listing_page(&deck->listing, index);
    if (page) {
        step->slide.page = page;
        memcpy(step->name, step->cursor.name, sizeof(step->name));
    } else if (!deck_scene(deck, index)) {
        step->slide.page = 0;
        memcpy(step->slide.image, step->cursor.name, sizeof(step->slide.image));
    }
}

void plan_slide(struct plan *plan, size_t index, int64_t round, struct change *origin)
{
    const struct deck *deck = plan->deck;
    struct step *step = &plan->step;
    index = pairs_leader(&deck->pairs, index);
    begin_step(plan, ROLE_SLIDE, origin);
    deck_cursor_at(deck, index, round, &step->cursor);
    step->version = deck->listing.entries[index].version;
    step->cursor.tally = every_tally(deck, &plan->base->cursor, index);
    struct look file = deck_file_look(deck, index);
    step_apply_settings(step, plan->player->display, deck->playlist, &file, deck_scene(deck, index),
                        step->cursor.name);
    look_finish(&file);
    take_page(step, deck, index);
    pairs_fill_step(deck, index, plan->at, step);
}

bool plan_neighbour(struct plan *plan, int direction, struct change *origin)
{
    const struct deck *deck = plan->deck;
    struct cursor from = plan->base->cursor;
    int64_t round;
    if (from.deck != deck)
        from = (struct cursor){.round = from.deck ? from.round + 1 : 0};
    struct slide_tally tally = from.tally;
    size_t index = every_neighbour(deck, &from, direction, plan->at, &round, &tally);
    /* With no other slide, the cursor's own will do, unless that is what the screen shows. */
    if (index == NO_SLIDE && (plan->base->role != ROLE_SLIDE || plan->player->cover)) {
        index = deck_find(deck, &plan->base->cursor);
        round = from.round;
    }
    if (!deck_can_play(deck, index, plan->at))
        return false;
    plan_slide(plan, index, round, origin);
    plan->step.cursor.tally = tally;
    return true;
}

void plan_message(struct plan *plan, struct change *change, const struct scene *scene)
{
    const struct player *player = plan->player;
    begin_step(plan, ROLE_MESSAGE, change);
    step_apply_settings(&plan->step, player->display, plan->deck->playlist, NULL, scene,
                        change->path);
    plan->step.version = scene_version(player, scene, change->serial);
    plan->step.resume_spent = plan->base->resume_spent;
    plan->step.resume_position = plan->base->resume_position;
}

void plan_fallback(struct plan *plan)
{
    /* For when the display's own fallback scene has failed to load. */
    static const struct scene last_resort = {.name = "fallback", .art = ART_CALM};
    const struct player *player = plan->player;
    const struct step *base = plan->base;
    if (!plan_time_reached(plan, player->fallback_retry))
        return;
    begin_step(plan, ROLE_FALLBACK, NULL);
    const struct scene *scene =
        player->fallback_failures ? &last_resort : player->display->fallback;
    step_apply_settings(&plan->step, player->display, NULL, NULL, scene, NULL);
    if (scene != &last_resort && scene->art == ART_CALM)
        fallback_words(plan->step.slide.text, plan->deck, plan->at.wall,
                       player->has_played || (base->id && base->role != ROLE_FALLBACK),
                       &player->host);
    if (scene != &last_resort && scene->art == ART_CALM && player->notice.text[0])
        fallback_add_notice(&plan->step.slide, &player->notice);
    plan->step.version = scene_version(player, scene, 0);
    plan->step.hold = FOREVER;
    plan->step.own_hold = true;
    if (base->role == ROLE_FALLBACK && !base->failed && step_same_picture(base, &plan->step))
        plan_drop_step(plan);
}

void plan_same_picture(struct plan *plan)
{
    const struct step *base = plan->base;
    struct step *step = &plan->step;
    begin_step(plan, base->role, base->origin);
    memcpy(step->name, base->name, sizeof(step->name));
    memcpy(&step->slide, &base->slide, sizeof(step->slide));
    memcpy(step->pictures, base->pictures, sizeof(step->pictures));
    step->version = base->version;
    step->hold = plan->base_hold;
    step->own_hold = plan->base_own_hold;
    step->clip = base->clip;
    step->resume_spent = base->resume_spent;
    step->resume_position = base->resume_position;
    step->keeps_hold = true;
}

void plan_keep_clip_in_sync(struct plan *plan)
{
    struct step_clip *clip = &plan->step.clip;
    clip->synced = plan->base_synced;
    clip->wall_origin = plan->base_wall_origin;
    if (clip->synced)
        clip->playback.position = MAX_OF(plan->at.wall - clip->wall_origin, 0);
}

void plan_clip_again(struct plan *plan)
{
    plan_same_picture(plan);
    plan->step.clip = (struct step_clip){.playback.end = FOREVER};
    plan_keep_clip_in_sync(plan);
}
