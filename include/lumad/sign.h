/* One [display] section at work: a player, and the screens that show it. */
#pragma once

#include <jansson.h>

#include "lumad/screen.h"
#include "show/cues.h"

enum power_mode { POWER_AUTO, POWER_ON, POWER_OFF };
extern const char *const power_words[]; /* in that order, ending with NULL */

struct sign {
    struct daemon *daemon;
    struct player *player;
    struct screen *screens; /* never empty */
    struct stats stats;
    struct cues cues;     /* on this show's clock */
    usec_t clock_counted; /* how far the daemon's shared clock has followed that one */
    enum power_mode power_mode;
    bool powered;
    bool paused_by_press;
    bool unlogged;              /* the slide came while no screen could be seen */
    uint64_t missing_masks[32]; /* hashes of the files that have been logged as such */
};

struct sign *sign_create(struct daemon *daemon, const struct display_config *config, uint64_t seed);
void sign_destroy(struct sign *sign);

static inline const char *sign_name(const struct sign *sign)
{
    return sign->player->display->name;
}

void sign_add_output(struct sign *sign, struct output *output);
void sign_remove_screen(struct sign *sign, struct screen *screen);

/* The first runs the player and prepares. Each returns when it is next needed, or FOREVER. */
usec_t sign_update(struct sign *sign, struct moment at);
usec_t sign_draw(struct sign *sign);

/* Sends an event, which it steals, in this sign's name. */
void sign_announce(const struct sign *sign, json_t *event);
