/* How the files of this folder put a config together. */
#pragma once

#include "config/keys.h"
#include "config/transition.h"

/* The functions that take this return false only when out of memory. */
struct build {
    struct config *config;
    const struct config_source *source;
    const struct section *overrides;
    bool *refused; /* by override */
};

extern const struct key_table look_table, calendar_table, daemon_table, display_table,
    playlist_table, scene_table, overlay_table, action_table;

extern const struct key_table turns_table;

/* Whether a faulty line of the section may have been meant to keep a slide from playing. */
bool turns_are_unclear(const struct section *section, const struct table_binding *turns);

/* Whether the value is a date or a time of day, as in `expires = 2027-01-31`. */
bool entry_holds_date(const struct entry *entry);

/* Refuses a look key, other than `transition`, by which slides.ini would name a file. */
bool look_key_names_no_file(const struct key *key, const char *value, struct error *error);

/* Applies a section to the bindings, with the config's report. */
bool build_apply(struct build *build, const struct section *section, struct table_binding *bindings,
                 size_t count);
/* Applies the overrides. A faulty one is reported the first time, then passed over. */
void build_override(struct build *build, struct table_binding *bindings, size_t count);

/* Records in the look which keys the binding has set. */
void look_mark_given(const struct table_binding *binding);

/* Sets a calendar that is always on. */
void calendar_init(struct calendar *calendar);
/* An empty scene at the end of the config's, which may move. NULL when out of memory. */
struct scene *scene_add(struct config *config, const char *name);

/* An error that there is no section of that kind and name. Returns false. */
bool error_no_such_section(const struct config *config, enum section_kind kind, const char *name,
                           struct error *error);
/* A pointer to the playlist that it names. */
extern const struct key_type key_playlist;

/* In this order, since each refers to those before it. */
bool transitions_build(struct build *build);
bool scenes_build(struct build *build);
bool overlays_build(struct build *build);
bool playlists_build(struct build *build);
bool stand_ins_build(const struct config *config, struct playlist *playlist);
bool schedules_build(struct build *build);
bool displays_build(struct build *build);
bool web_playlists_build(struct build *build);
bool daemon_build(struct build *build);
/* After them: the transition keys among the overrides, on what the playlists use. */
bool transitions_override(struct build *build);
/* Last, since its commands may name anything. */
bool input_build(struct build *build);

void transitions_destroy(struct transition_library *library);
void input_finish(struct input_config *input);
void overlay_finish(struct overlay_config *overlay);
void scene_finish(struct scene *scene);
void stand_ins_finish(struct playlist *playlist);
void playlist_finish(struct playlist *playlist);
