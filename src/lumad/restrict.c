/* `restrict`: a connection that may name what the ini file names, and no other file. */
#include <string.h>

#include "config/transition.h"
#include "lumad/call.h"
#include "util/text.h"

#define REFUSAL "a restricted connection may "

/* A name is looked up again when its change plays, and is taken for a file if it has gone. */
static bool is_harmless_name(const struct config *config, const char *name)
{
    if (!looks_like_path(name))
        return true;
    for (size_t i = 0; !strchr(name, '/') && i < config_transition_count(config); i++)
        if (name_equal(config_transition_name(config, i), name))
            return true;
    return false;
}

/* Every item counts, not only the one that chance picks. Other faults are reported later. */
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

bool restrict_allows_request(struct call *call)
{
    const struct request *request = &call->request;
    enum command_id id = request->command->id;
    if (id == COMMAND_RELEASE || id == COMMAND_ACQUIRE || id == COMMAND_SCREENSHOT)
        return error_set(&call->error, REFUSAL "not use %s", request->command->name);
    for (size_t i = 0; i < request->options.setting_count; i++) {
        const struct setting *option = &request->options.settings[i];
        if (!is_harmless(daemon_config(call->daemon), option->key, option->value))
            return error_set(&call->error, "--%s: " REFUSAL "not name a file", option->key);
    }
    return true;
}

static bool is_listed(const struct edition *edition, const char *path)
{
    for (size_t i = 0; i < edition->config->playlist_count; i++) {
        const struct listing *listing = edition->feeds[i].listing;
        const struct playlist *playlist = edition->feeds[i].playlist;
        for (size_t k = 0; listing && k < listing->count; k++)
            if (!playlist->sources[listing->entries[k].source].scene &&
                strcmp(listing_name(listing, k), path) == 0)
                return true;
    }
    return false;
}

bool restrict_allows_change(struct call *call, const struct change *change)
{
    /* Again, since a cue may have outlived the config that it was given under. */
    if (!restrict_allows_request(call))
        return false;
    return !change->path || is_listed(call->daemon->edition, change->path) ||
           error_set(&call->error, "that is no scene and no slide of a playlist, and " REFUSAL
                                   "not name another file");
}
