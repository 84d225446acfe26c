#include "restrict.h"

#include <string.h>

#include "config/transition.h"
#include "spec/page.h"
#include "util/text.h"

#define REFUSAL "a restricted connection may "

/*
 * Whether a transition's name can never be taken for a file. It is looked up again when its change
 * plays, and a name that has gone by then counts as a path.
 */
static bool is_harmless_name(const struct config *config, const char *name)
{
    if (!looks_like_path(name))
        return true;
    for (size_t i = 0; !strchr(name, '/') && i < config_transition_count(config); i++)
        if (name_equal(config_transition_name(config, i), name))
            return true;
    return false;
}

/* Whether no item of a list of transitions is a file. Other faults are reported later. */
static bool is_harmless_list(const struct config *config, const char *list)
{
    struct look look = {0};
    struct error error;
    config_set_transitions(config, &look, list, RESTRICTED_FOLDER, &error);
    bool harmless = true;
    for (size_t i = 0; !look.random && i < look.transitions.count; i++)
        harmless &= !strchr(look.transitions.at[i], '/');
    look_finish(&look);
    return harmless;
}

/* Whether an option names no file. */
static bool is_harmless(const struct config *config, const char *key, const char *value)
{
    if (name_equal(key, "transition"))
        return is_harmless_list(config, value);
    if (name_equal(key, "base") || name_equal(key, "reveal"))
        return is_harmless_name(config, value);
    if (name_equal(key, "mask") || name_equal(key, "particle"))
        return !looks_like_path(value);
    return !name_equal(key, "folder") && !name_equal(key, "fd");
}

bool restrict_permits_request(const struct request *request, const struct config *config,
                              struct error *error)
{
    if (!(request->command->permits & PERMIT_RESTRICTED))
        return error_set(error, REFUSAL "not use %s", request->command->name);
    for (size_t i = 0; i < request->options.setting_count; i++) {
        const struct setting *option = &request->options.settings[i];
        if (!is_harmless(config, option->key, option->value))
            return error_set(error, "--%s: " REFUSAL "not name a file", option->key);
    }
    return true;
}

/* Whether an entry has this name, or is the first page of the PDF that has. */
static bool is_named(const struct listing *listing, size_t index, const char *path)
{
    const char *name = listing_name(listing, index);
    size_t length = strlen(path);
    return strncmp(name, path, length) == 0 &&
           (!name[length] ||
            (listing_page(listing, index) && strcmp(name + length, PAGE_MARK "1") == 0));
}

/* Whether that file is a slide of one of the playlists. */
static bool is_listed(const struct config_generation *generation, const char *path)
{
    for (size_t i = 0; i < generation->config->playlist_count; i++) {
        const struct listing *listing = generation->playlists[i].listing;
        const struct playlist *playlist = generation->playlists[i].playlist;
        for (size_t k = 0; listing && k < listing->count; k++)
            if (!playlist->sources[listing->entries[k].source].scene && is_named(listing, k, path))
                return true;
    }
    return false;
}

bool restrict_permits_change(const struct request *request, const struct change *change,
                             const struct config_generation *generation, struct error *error)
{
    if (!restrict_permits_request(request, generation->config, error))
        return false;
    return !change->path || is_listed(generation, change->path) ||
           error_set(error, "that is no scene and no full path of a playlist's slide, and " REFUSAL
                            "not name another file");
}
