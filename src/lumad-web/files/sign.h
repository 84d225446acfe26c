/* What the daemon knows about the slides and the screen. Ask before taking the folders' lock. */
#pragma once

#include "config/config.h"
#include "request.h"

/* The replies to `status` and `settings`. Both are NULL while the daemon does not answer. */
struct sign_facts {
    json_t *status, *settings;
};

struct sign_facts sign_facts_get(void);
void sign_facts_finish(struct sign_facts *facts);

/* Upright, as the daemon has last told it; 1920x1080 before that. With `ask`, it may ask again. */
struct size sign_screen_size(bool ask);

/* The screen's shape, with the longer side of this length. */
struct size sign_screen_scaled(int longer_side, bool ask);

/* The absolute path of lumad.ini. False if the daemon has none. */
bool sign_ini_path(const struct sign_facts *facts, char path[PATH_MAX]);

/* That file, read here; without one, the defaults. NULL only when out of memory. */
struct config *sign_load_config(const struct sign_facts *facts);

/* The `keys` of a playlist in the settings, or NULL. */
json_t *sign_playlist_keys(const struct sign_facts *facts, const char *name);

/* The value of one of those keys, or NULL. */
const char *sign_key_value(const json_t *keys, const char *key);

/*
 * The name of the playlist whose `slide` line is nearest above a folder, else of the default one.
 * `*root` gets the length of that line's part of the folder's path.
 */
const char *sign_playlist_of(const struct sign_facts *facts, const char *folder, size_t *root);

/* What the daemon's health says about a file, or NULL. */
const char *sign_file_problem(const struct sign_facts *facts, const char *path);
