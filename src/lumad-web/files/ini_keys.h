/* Sets keys in a slides.ini, so that they take effect. Nothing here saves the file. */
#pragma once

#include "config/options.h"
#include "ini_file.h"

/* Keys by their main names. A NULL value takes the key away. */
struct key_edits {
    struct setting at[KEY_LIMIT];
    size_t count;
};

/*
 * Sets the keys for each of the named files, whose order stays as it is. Both functions fail if the
 * daemon would find a mistake that the file did not have before.
 */
bool ini_keys_set(struct http_request *request, struct ini_file *file, const char *const *names,
                  size_t count, const struct key_edits *edits);

/* Sets them in [*]. */
bool ini_keys_set_for_all(struct http_request *request, struct ini_file *file,
                          const struct key_edits *edits);
