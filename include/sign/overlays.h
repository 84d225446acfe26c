/* A sign's overlays: their files, what commands have set, and which of them are to be seen. */
#pragma once

#include "compose/overlays.h"
#include "config/overlay.h"
#include "loader/followed_file.h"

struct sign;

enum overlay_mode { OVERLAY_AUTO, OVERLAY_ON, OVERLAY_OFF };
extern const char *const overlay_mode_words[]; /* in that order, ending with NULL */

struct sign_overlay {
    const struct overlay_config *config;
    uint64_t id;

    enum overlay_mode mode;
    char *text; /* that a command has put in place of the config's, or NULL */
    /* Since the start. A state file that is read late leaves it so. */
    bool mode_commanded, text_commanded;

    /* Private. */
    struct followed_file *file;
    uint64_t file_version; /* that `content` was made from */
    struct overlay_content *content;
    bool is_outdated; /* `content` may be */
    bool is_on;
};

struct sign_overlays {
    struct sign_overlay at[OVERLAYS_PER_DISPLAY]; /* the lowest first */
    size_t count;
    uint64_t last_id;
};

/*
 * Follows the player to a new config, while the old one is still there. An overlay that keeps its
 * name keeps its pixels and what commands have set.
 */
void sign_overlays_configure(struct sign *sign);

void sign_overlays_finish(struct sign_overlays *overlays);

/* Call it on each pass, before the screens draw. Returns when it is next needed, or FOREVER. */
usec_t sign_overlays_update(struct sign *sign, struct moment at);

/* The overlay of that name, in any letter case, or NULL. */
struct sign_overlay *sign_overlay_find(struct sign_overlays *overlays, const char *name);

/* Copies the words; with NULL, the config's count again. False when out of memory. */
bool sign_overlay_set_text(struct sign_overlay *overlay, const char *text);

/* Whether it is on the sign's first screen. */
bool sign_overlay_is_visible(const struct sign *sign, const struct sign_overlay *overlay);

/* Sets what is wrong with it or its file, if anything is. */
bool sign_overlay_problem(const struct sign *sign, const struct sign_overlay *overlay,
                          struct error *problem);
