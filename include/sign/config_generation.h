/* A config together with the live listings of its playlists: what a reload swaps. */
#pragma once

#include "config/config.h"
#include "loader/watch.h"

struct watched_playlist {
    struct config_generation *generation;
    const struct playlist *playlist;
    struct watch *watch;
    const struct listing *listing; /* NULL until the first scan has answered */
};

/* Called whenever a playlist has a new listing. */
typedef void config_generation_listed(void *data, const struct watched_playlist *watched);

struct config_generation {
    struct config *config;
    struct watched_playlist *playlists; /* one for each playlist */
    config_generation_listed *listed;
    void *data;
};

/* Starts to watch the playlists. Owns the config, even if it fails. `listed` may be NULL. */
struct config_generation *config_generation_create(struct config *config, struct loader *loader,
                                                   config_generation_listed *listed, void *data);

/* Stops the watches, and frees the config. Accepts NULL. */
void config_generation_destroy(struct config_generation *generation);

/* Whether every playlist has had its first listing. */
bool config_generation_is_listed(const struct config_generation *generation);

/* Visits each error and warning about a slides.ini once, also if playlists share its folder. */
void config_generation_for_each_note(const struct config_generation *generation,
                                     void (*visit)(void *data, bool warning, const char *text),
                                     void *data);
