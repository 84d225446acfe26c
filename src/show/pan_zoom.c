#include "pan_zoom.h"

#include "transition_times.h"

bool step_pans(const struct step *step)
{
    return step->slide.motion != MOTION_NONE && step->clip.info.kind == CLIP_NONE;
}

/*
 * The way out is not planned yet, so the length has room for the playlist's longest. The way in
 * counts likewise, since a sign that joins others in sync comes in with a cut.
 */
static usec_t length_of(const struct player *player, const struct step *step)
{
    const struct playlist *playlist = player->deck->playlist;
    const struct scene *scene = config_scene(player->config, step->name);
    struct look file = step_file_look(step);
    const struct look *own = scene && scene->look.transitions.count ? &scene->look : &file;
    usec_t out = transition_times_of(player->config, &playlist->look.transitions).longest;
    usec_t in = own->transitions.count
                    ? transition_times_of(player->config, &own->transitions).longest
                    : out;
    /* What slides.ini gives this file it may well give the next. */
    if (file.transitions.count)
        out = MAX_OF(out, in);
    look_finish(&file);
    return pan_zoom_length(step->hold, MAX_OF(in, step->transition.duration) + out);
}

void pan_zoom_begin(struct player *player, usec_t now)
{
    struct step *step = &player->incoming;
    struct step_clip *clip = &step->clip;
    const struct step_clip *before = &player->current.clip;
    if (!step_pans(step) || clip->id == before->id)
        return;
    /* A fresh copy of the slide, as with a new caption, comes in on the same path. */
    bool goes_on = step->keeps_hold && step_pans(&player->current);
    clip->pan_length = goes_on ? before->pan_length : length_of(player, step);
    clip->pan_turn = goes_on ? before->pan_turn : player->pan_turns++;
    if (goes_on)
        clip->playback = before->playback;
    else if (!clip->synced)
        clip->playback = (struct playback){false, step->hold_spent, now, FOREVER};
}

struct pan_zoom_timing step_pan_zoom(const struct step *step, usec_t wall)
{
    const struct step_clip *clip = &step->clip;
    struct pan_zoom_timing timing = {clip->playback, clip->pan_length, clip->pan_turn};
    if (!clip->synced)
        return timing;
    /* Signs cannot agree on when a lone slide began, so they all show the end of the first path. */
    const struct deck *deck = step->cursor.deck;
    if (deck && deck_count_before(deck, deck->listing.count, wall) == 1) {
        timing.playback = (struct playback){.position = FOREVER / 2, .end = FOREVER};
        timing.turn = 0;
    }
    return timing;
}
