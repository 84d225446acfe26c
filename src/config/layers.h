/* The two layers of ini files, and the one document that a config is built from. See web_ini.h. */
#pragma once

#include "config/config.h"
#include "config/document.h"

struct ini_layers {
    struct ini *fixed; /* the main file and its includes */
    struct ini *web;
    char *web_path;   /* absolute, or NULL */
    char *trial_text; /* what stands for the file in a trial, which borrows `fixed`; or NULL */
    char *trial_folder;
};

/* Reads both layers. Faults go into the report: it is NULL only when out of memory. */
struct ini_layers *layers_load(const char *file, bool optional, struct snapshot snapshot,
                               struct report *report);

/* The fixed layer of `base`, with `text` as the other. NULL when out of memory. */
struct ini_layers *layers_try(const struct ini_layers *base, const char *text,
                              struct report *report);

/* Both layers as one document, which borrows their text. NULL when out of memory. */
struct ini *layers_merge(const struct ini_layers *layers, const struct config_source *source,
                         struct report *report);

void layers_destroy(struct ini_layers *layers);

/* Whether lumad-web.ini may have sections of this kind. */
bool web_may_have(enum section_kind kind);

/* Whether a section of that kind takes keys from both layers. Else it is whole in one of them. */
static inline bool kind_merges(enum section_kind kind)
{
    return kind == SECTION_DISPLAY || kind == SECTION_PLAYLIST;
}

/* Whether a section of lumad-web.ini adds to `to`. A plain [display] adds to every display. */
bool web_section_adds_to(const struct section *web, const struct section *to);
