#include "sign/config_generation.h"

#include <stdlib.h>
#include <string.h>

#include "util/log.h"

static bool has_note(const struct listing *listing, const char *text)
{
    for (size_t i = 0; listing && i < listing->note_count; i++)
        if (strcmp(listing->texts + listing->notes[i].text, text) == 0)
            return true;
    return false;
}

/* Whether one of the first `count` playlists has this note about a slides.ini. */
static bool is_noted(const struct config_generation *generation, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (has_note(generation->playlists[i].listing, text))
            return true;
    return false;
}

void config_generation_for_each_note(const struct config_generation *generation,
                                     void (*visit)(void *data, bool warning, const char *text),
                                     void *data)
{
    for (size_t p = 0; p < generation->config->playlist_count; p++) {
        const struct listing *listing = generation->playlists[p].listing;
        for (size_t i = 0; listing && i < listing->note_count; i++)
            if (!is_noted(generation, p, listing->texts + listing->notes[i].text))
                visit(data, listing->notes[i].is_warning, listing->texts + listing->notes[i].text);
    }
}

static void log_new_notes(const struct config_generation *generation, const struct listing *listing)
{
    for (size_t i = 0; i < listing->note_count; i++) {
        const char *text = listing->texts + listing->notes[i].text;
        if (!is_noted(generation, generation->config->playlist_count, text))
            log_line(listing->notes[i].is_warning ? LEVEL_WARNING : LEVEL_ERROR, "%s", text);
    }
}

/* A playlist's watch has a new listing. */
static void on_listing(void *data, const struct listing *listing)
{
    struct watched_playlist *watched = data;
    /* Without a listener, as for --check, the caller reports them. */
    if (watched->generation->listed)
        log_new_notes(watched->generation, listing);
    watched->listing = listing;
    if (watched->generation->listed)
        watched->generation->listed(watched->generation->data, watched);
}

struct config_generation *config_generation_create(struct config *config, struct loader *loader,
                                                   config_generation_listed *listed, void *data)
{
    struct config_generation *generation = malloc(sizeof(*generation));
    struct watched_playlist *playlists = calloc(config->playlist_count, sizeof(*playlists));
    if (!generation || !playlists) {
        free(generation);
        free(playlists);
        config_destroy(config);
        return NULL;
    }
    *generation = (struct config_generation){config, playlists, listed, data};
    for (size_t i = 0; i < config->playlist_count; i++) {
        const struct playlist *playlist = &config->playlists[i];
        playlists[i] = (struct watched_playlist){.generation = generation, .playlist = playlist};
        playlists[i].watch = watch_create(loader, playlist->sources, playlist->source_count,
                                          &playlist->rules, on_listing, &playlists[i]);
        if (!playlists[i].watch) {
            config_generation_destroy(generation);
            return NULL;
        }
    }
    return generation;
}

void config_generation_destroy(struct config_generation *generation)
{
    if (!generation)
        return;
    for (size_t i = 0; i < generation->config->playlist_count; i++)
        watch_destroy(generation->playlists[i].watch);
    config_destroy(generation->config);
    free(generation->playlists);
    free(generation);
}

bool config_generation_is_listed(const struct config_generation *generation)
{
    for (size_t i = 0; i < generation->config->playlist_count; i++)
        if (!generation->playlists[i].listing)
            return false;
    return true;
}
