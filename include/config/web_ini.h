/*
 * lumad-web.ini holds what was set on the web page. It lies beside the main ini file and is a layer
 * below it: whatever that file, its includes or the command line set is fixed, and wins.
 */
#pragma once

#include "config/config.h"

#define WEB_INI_NAME "lumad-web.ini"

/* The path of the config's lumad-web.ini, which need not exist. NULL where it has no ini file. */
const char *config_web_ini(const struct config *config);

/*
 * The config as it would be with `text` in lumad-web.ini. It opens no file, and must be destroyed
 * before `config`, which `source` gave. NULL when out of memory.
 */
struct config *config_try_web_ini(const struct config *config, const struct config_source *source,
                                  const char *text);

struct settings_visitor {
    void (*section)(void *data, const char *kind, const char *name, bool fixed);
    /* A key of the last section, under its proper name. A later one replaces it or `adds` to it. */
    void (*key)(void *data, const char *key, const char *value, bool fixed, bool adds);
    void *data;
};

/*
 * Visits the sections of the kinds that lumad-web.ini may have, in the order in which they count.
 * Of a fixed transition it visits no keys. Paths are absolute.
 */
void config_visit_settings(const struct config *config, const struct config_source *source,
                           const struct settings_visitor *visitor);
