/* Chooses a planned step's transition, and applies the keys that its command overrides. */
#include <stdlib.h>
#include <string.h>

#include "config/transition.h"
#include "planner.h"

#define COVER_TRANSITION "fade-black"

/* The scene that a step shows, or NULL for a plain file or text. */
static const struct scene *scene_of(const struct player *player, const struct step *step)
{
    if (step->role == ROLE_FALLBACK)
        return player->display->fallback;
    if (step->role == ROLE_MESSAGE)
        return change_scene(step->origin, player->config);
    /* A file's name is an absolute path, which no scene has. */
    return config_scene(player->config, step->name);
}

/*
 * Names the next transition in the scene's list, else the file's, else the playlist's, and notes
 * that in the step.
 */
static const char *pick_from_list(struct plan *plan, const struct look *file)
{
    struct step *step = &plan->step;
    const struct deck *deck = plan->deck;
    const struct scene *scene = scene_of(plan->player, step);
    bool own = scene && scene->look.transitions.count;
    const struct look *look = own                       ? &scene->look
                              : file->transitions.count ? file
                                                        : &deck->playlist->look;
    size_t count = look->transitions.count;
    if (count < 2)
        return count ? look->transitions.at[0] : DEFAULT_TRANSITION;

    uint64_t hash = hash_mix(deck->seed, step->transition_turn);
    if (!look->random)
        step->transition_index = step->transition_turn % count;
    else if (deck->playlist->sync) /* what this machine played last must not count */
        step->transition_index = hash % count;
    else
        step->transition_index = (step->transition_index + 1 + hash % (count - 1)) % count;
    /* A scene with a list of its own uses one entry each round, and leaves the playlist's turn. */
    if (own && !look->random)
        return look->transitions.at[(uint64_t)step->cursor.round % count];
    step->transition_turn++;
    return look->transitions.at[step->transition_index];
}

/*
 * Sets the step's transition to the named one, with the keys of `first` and then of `second` on
 * top. Either may be NULL. `curtain` forces that style.
 */
static bool resolve_transition(struct plan *plan, const char *name, const struct change *first,
                               const struct change *second, bool curtain)
{
    const struct config *config = plan->player->config;
    struct step *step = &plan->step;
    const struct change *changes[] = {first, second};
    size_t count = 0;
    struct setting *keys = calloc(
        (first ? first->key_count : 0) + (second ? second->key_count : 0) + 1, sizeof(*keys));
    if (!keys)
        return error_set(&plan->error, "out of memory");
    const char *folder = NULL;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        for (size_t k = 0; changes[i] && k < changes[i]->key_count; k++)
            keys[count++] = changes[i]->keys[k];
        if (changes[i] && (changes[i]->key_count || changes[i]->transition))
            folder = changes[i]->folder;
    }
    if (curtain)
        keys[count++] = (struct setting){"style", "curtain"};

    struct report report = {0};
    bool ok = config_transition(config, name, keys, count, folder, &step->transition, &report) ||
              error_set(&plan->error, "%s", report_first_error(&report));
    /* Only a curtain uses --reveal, but a file that a command names is always read. */
    if (ok && !step->transition.curtain && first && change_names_file(first, "reveal")) {
        struct transition opened;
        keys[count++] = (struct setting){"style", "curtain"};
        if (config_transition(config, name, keys, count, folder, &opened, &report))
            memcpy(&step->transition.sweeps[1], &opened.sweeps[1], sizeof(struct sweep));
    }
    report_finish(&report);
    free(keys);
    return ok;
}

bool plan_transition(struct plan *plan)
{
    struct step *step = &plan->step;
    const struct change *change = step->change;
    const char *name = change ? change->transition : NULL;
    /* An alert does not wait for the playlist's mask, nor take its time to come in. */
    if (change && change->alert && !name)
        name = change->key_count ? DEFAULT_TRANSITION : "cut";

    /* The first picture has nothing to come from, and a fade would start on a black screen. */
    if (!plan->base->id && !(change && change->kind == CHANGE_COVER)) {
        memset(&step->transition, 0, sizeof(step->transition));
        strcpy(step->transition.name, "cut");
        return true;
    }
    /* A `reveal` that names no transition opens the curtain the way that `cover` closed it. */
    if (change && (change->kind == CHANGE_COVER || change->kind == CHANGE_REVEAL)) {
        const struct change *cover = name ? NULL : plan->player->cover;
        if (cover)
            name = cover->transition;
        return resolve_transition(plan, name ? name : COVER_TRANSITION, cover, change, true);
    }
    struct look file = step_file_look(step);
    bool resolved =
        resolve_transition(plan, name ? name : pick_from_list(plan, &file), change, NULL, false);
    look_finish(&file);
    if (resolved)
        return true;
    /* Nobody is there to tell when the playlist's own transition is faulty, so the show goes on. */
    return !change && resolve_transition(plan, DEFAULT_TRANSITION, NULL, NULL, false);
}
