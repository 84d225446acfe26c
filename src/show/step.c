#include "show/step.h"

#include <stdio.h>
#include <string.h>

#include "deck.h"
#include "spec/page.h"

#define COPY(to, text) snprintf(to, sizeof(to), "%s", (text) ? (text) : "")

void step_apply_settings(struct step *step, const struct display_config *display,
                         const struct playlist *playlist, const struct look *file,
                         const struct scene *scene, const char *path)
{
    struct slide_spec *slide = &step->slide;
    const struct change *origin = step->origin;
    const char *text = origin ? origin->text : NULL;
    memset(slide, 0, sizeof(*slide));
    slide->background = display->background;
    slide->has_background = display->has_background;
    slide->caption_position = POSITION_BOTTOM;
    step->hold = DEFAULT_HOLD;

    if (playlist)
        look_apply(&playlist->look, slide, &step->hold);
    /* A message is fitted and timed like the playlist's slides, but does not get their caption. */
    if (step->role == ROLE_MESSAGE) {
        memset(slide->caption, 0, sizeof(slide->caption));
        slide->caption_from = (struct caption_from){0};
    }
    if (file)
        look_apply(file, slide, &step->hold);
    if (scene) {
        look_apply(&scene->look, slide, &step->hold);
        slide->art = scene->art;
        path = scene->image;
        text = scene->text;
        slide->menu = scene->menu;
    }
    if (origin)
        look_apply(&origin->look, slide, &step->hold);
    step->own_hold = (file && look_has_hold(file)) || (scene && look_has_hold(&scene->look)) ||
                     (origin && look_has_hold(&origin->look));
    slide->live = step->role == ROLE_MESSAGE && origin && change_is_live(origin);

    slide_set_image(slide, path);
    COPY(slide->text, text);
    bool has_words = slide->text[0] || slide->caption[0] || slide->caption_from.parts[0] ||
                     step->role == ROLE_FALLBACK;
    if (has_words && !step_hides_overlays(step))
        memcpy(&slide->reserved, &display->reserved, sizeof(slide->reserved));
    memset(step->name, 0, sizeof(step->name));
    COPY(step->name, scene ? scene->name : path ? path : "text");
}

const struct playlist *step_playlist(const struct step *step)
{
    return step->role == ROLE_SLIDE && step->cursor.deck ? step->cursor.deck->playlist : NULL;
}

struct look step_file_look(const struct step *step)
{
    const struct deck *deck = step_playlist(step) ? step->cursor.deck : NULL;
    if (!deck || !deck->listing.settings_count)
        return (struct look){0};
    return deck_file_look(deck, deck_find(deck, &step->cursor));
}

bool step_hides_overlays(const struct step *step)
{
    return step->slide.hides_overlays ||
           (step->role == ROLE_MESSAGE && step->origin && step->origin->alert);
}

bool step_same_picture(const struct step *a, const struct step *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): specs are zeroed, padding and all */
    return a->version == b->version && memcmp(&a->slide, &b->slide, sizeof(a->slide)) == 0;
}

void step_clear(struct step *step)
{
    change_unref(step->origin);
    change_unref(step->change);
    memset(step, 0, sizeof(*step));
}

void step_copy(struct step *to, const struct step *from)
{
    memcpy(to, from, sizeof(*to));
    change_ref(to->origin);
    change_ref(to->change);
}

void step_move(struct step *to, struct step *from)
{
    step_clear(to);
    memcpy(to, from, sizeof(*to));
    memset(from, 0, sizeof(*from));
}
