/* A config together with the live listings of its playlists: what a reload swaps. */
#pragma once

#include "config/config.h"
#include "loader/watch.h"

struct feed {
    struct edition *edition;
    const struct playlist *playlist;
    struct watch *watch;
    const struct listing *listing; /* NULL until the first scan has answered */
};

typedef void edition_listed(void *data, const struct feed *feed);

struct edition {
    struct config *config;
    struct feed *feeds; /* one for each playlist */
    edition_listed *listed;
    void *data;
};

/* Owns the config, even if it fails. `listed` may be NULL. */
struct edition *edition_create(struct config *config, struct loader *loader, edition_listed *listed,
                               void *data);
void edition_destroy(struct edition *edition);
bool edition_is_listed(const struct edition *edition);
