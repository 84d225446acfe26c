/* Which scenes take the place of their pictures in a playlist's folders, and which hide them. */
#include <stdlib.h>
#include <string.h>

#include "config/overlay.h"
#include "parts.h"

/* Takes `path`, which is NULL when out of memory. */
static bool add_image(struct listing_rules *rules, const char *scene, char *path)
{
    struct slide_source *images =
        path ? array_extend(rules->images, rules->image_count, sizeof(*images)) : NULL;
    if (!images) {
        free(path);
        return false;
    }
    rules->images = images;
    images[rules->image_count++] = (struct slide_source){scene, path};
    return true;
}

static bool add_stand_in(struct playlist *playlist, const struct scene *scene)
{
    struct scene *all = array_extend(playlist->stand_ins, playlist->stand_in_count, sizeof(*all));
    if (!all)
        return false;
    playlist->stand_ins = all;
    struct scene *copy = &all[playlist->stand_in_count++];
    *copy = *scene;
    /* `hold = forever` is meant for `show`. In a folder it would stop the playlist. */
    if (copy->look.hold == FOREVER)
        look_drop_hold(&copy->look);
    return add_image(&playlist->rules, scene->name, strdup(scene->image));
}

/* A scene with text or a caption only borrows the picture, so the file still plays by itself. */
static bool can_stand_in(const struct scene *scene)
{
    return scene->image && !scene->text && !(scene->look.caption && scene->look.caption[0]);
}

/* A dated scene that was left out for its errors must not come back as a picture without dates. */
static bool hide_if_left_out(struct playlist *playlist, const struct section *section)
{
    if (section->kind != SECTION_SCENE || section->slot)
        return true;
    const struct entry *image = section_entry(section, "image");
    return !image || !image->value || !image->value[0] ||
           add_image(&playlist->rules, NULL, path_absolute(image->origin.folder, image->value));
}

bool stand_ins_build(const struct config *config, struct playlist *playlist)
{
    bool has_files = false, ok = true;
    for (size_t i = 0; i < playlist->source_count; i++)
        has_files |= !playlist->sources[i].scene;
    if (!has_files)
        return true;

    /*
     * The first of a file's scenes whose calendar is on plays, so those with a calendar go first.
     */
    for (int dated = 1; dated >= 0; dated--)
        for (size_t i = 0; ok && i < config->scene_count; i++)
            if (can_stand_in(&config->scenes[i]) && config->scenes[i].calendar.limited == dated)
                ok = add_stand_in(playlist, &config->scenes[i]);

    /* A scene that the playlist lists plays at its own line, and nowhere else. */
    for (size_t i = 0; ok && i < playlist->source_count; i++)
        if (playlist->sources[i].scene && playlist->sources[i].path)
            ok = add_image(&playlist->rules, NULL, strdup(playlist->sources[i].path));
    for (size_t i = 0; ok && i < config->ini->count; i++)
        ok = hide_if_left_out(playlist, &config->ini->sections[i]);
    /* A logo that lies among the slides is none of them. */
    for (size_t i = 0; ok && i < config->overlay_count; i++)
        if (overlay_path(&config->overlays[i]))
            ok = add_image(&playlist->rules, NULL, strdup(overlay_path(&config->overlays[i])));
    return ok;
}

void stand_ins_finish(struct playlist *playlist)
{
    for (size_t i = 0; i < playlist->rules.image_count; i++)
        free((char *)playlist->rules.images[i].path);
    free(playlist->rules.images);
    free(playlist->stand_ins);
}
