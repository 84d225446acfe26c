/* [playlist NAME], and the playlists that stand in for one: paths, the demo and the default. */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layers.h"
#include "parts.h"
#include "transition_keys.h"

#define DEMO_HOLD "2s"
#define DEMO_CLIP_AFTER 2 /* the index of a slide */
#define EXTENSION_SEPARATORS ",; \t"

static bool add_source(struct playlist *playlist, const char *scene, const char *path)
{
    struct slide_source *sources =
        array_extend(playlist->sources, playlist->source_count, sizeof(*sources));
    if (!sources)
        return false;
    playlist->sources = sources;
    char *copy = NULL;
    if (path && !(copy = strdup(path)))
        return false;
    sources[playlist->source_count++] = (struct slide_source){scene, copy};
    return true;
}

static bool add_path(const struct assignment *to, struct error *error)
{
    char *path = key_parse_path(to, error);
    bool added = path && (add_source(to->field, NULL, path) || error_set(error, "out of memory"));
    free(path);
    return added;
}

static bool parse_slide(const struct assignment *to, struct error *error)
{
    if (!ini_section(to->config->ini, SECTION_SCENE, to->text))
        return add_path(to, error);
    const struct scene *scene = config_scene(to->config, to->text);
    bool left_out = !scene;
    return left_out || add_source(to->field, scene->name, scene->image) ||
           error_set(error, "out of memory");
}

static bool parse_playlist(const struct assignment *to, struct error *error)
{
    const struct playlist *playlist = config_playlist(to->config, to->text);
    if (!playlist)
        return error_no_such_section(to->config, SECTION_PLAYLIST, to->text, error);
    *(const struct playlist **)to->field = playlist;
    return true;
}

/* `no` leaves any other order as it is. */
static bool parse_shuffle(const struct assignment *to, struct error *error)
{
    enum order *order = to->field;
    bool shuffle;
    if (!value_bool(to->text, &shuffle, error))
        return false;
    if (shuffle || *order == ORDER_SHUFFLE)
        *order = shuffle ? ORDER_SHUFFLE : ORDER_NAME;
    return true;
}

static bool add_exclude(struct listing_rules *rules, const char *glob, struct error *error)
{
    struct names globs = {rules->excludes, rules->exclude_count};
    bool added = names_add(&globs, glob);
    rules->excludes = globs.at;
    rules->exclude_count = globs.count;
    return added || error_set(error, "out of memory");
}

/* Whether it is a list such as `*.mov, *.mp4` or `.mov`. Names that start with a dot never play. */
static bool is_extension_list(const char *text)
{
    while (*text) {
        text += *text == '*';
        if (*text != '.' || !isalnum((unsigned char)text[1]))
            return false;
        for (text++; isalnum((unsigned char)*text);)
            text++;
        if (*text && !strchr(EXTENSION_SEPARATORS, *text))
            return false;
        text += strspn(text, EXTENSION_SEPARATORS);
    }
    return true;
}

static bool add_extensions(struct listing_rules *rules, const char *text, struct error *error)
{
    for (; *text; text += strspn(text, EXTENSION_SEPARATORS)) {
        text += *text == '*';
        int length = (int)strcspn(text, EXTENSION_SEPARATORS);
        char glob[NAME_MAX + 2];
        snprintf(glob, sizeof(glob), "*%.*s", length, text);
        if (!add_exclude(rules, glob, error))
            return false;
        text += length;
    }
    return true;
}

static bool parse_exclude(const struct assignment *to, struct error *error)
{
    const char *text = to->text;
    if (is_extension_list(text))
        return add_extensions(to->field, text, error);
    if (!add_exclude(to->field, text, error))
        return false;
    /* A path may also be spelled as the `slide` line is, from the ini file's folder. */
    size_t first = strcspn(text, "/*?[");
    if (first == 0 || text[first] != '/' || !text[first + 1] || strncmp(text, "./", 2) == 0)
        return true;
    char *path = key_parse_path(to, error);
    bool added = path && add_exclude(to->field, path, error);
    free(path);
    return added;
}

static const struct key_type key_exclude = {"GLOB", .parse = parse_exclude, .repeats = true};
static const struct key_type key_shuffle = {.parse = parse_shuffle, .flag = true};
const struct key_type key_playlist = {"NAME", .parse = parse_playlist};
static const struct key_type key_slide = {.parse = parse_slide, .repeats = true, .file_only = true};

static const struct key keys[] = {
    {"slide", &key_slide, 0, NULL, .help = "a folder, file, glob or scene; repeat the key"},
    {"exclude", &key_exclude, offsetof(struct playlist, rules), NULL,
     .help = "files and folders to leave out; may be repeated"},
    {"order", &key_word, offsetof(struct playlist, rules.order), "name", "the order of the slides",
     WORDS("name", "newest", "shuffle", "taken")},
    {"shuffle", &key_shuffle, offsetof(struct playlist, rules.order), NULL,
     .help = "short for order = shuffle"},
    {"pair", &key_bool, offsetof(struct playlist, rules.pair), "no",
     .help = "two portraits share a slide"},
    {"sync", &key_bool, offsetof(struct playlist, sync), "no",
     .help = "the position follows the wall clock"},
};

const struct key_table playlist_table = {keys, COUNT_OF(keys)};

void playlist_finish(struct playlist *playlist)
{
    for (size_t i = 0; i < playlist->source_count; i++)
        free((char *)playlist->sources[i].path);
    free(playlist->sources);
    names_finish(&(struct names){playlist->rules.excludes, playlist->rules.exclude_count});
    free(playlist->rules.transitions);
    stand_ins_finish(playlist);
    free(playlist->name);
    look_finish(&playlist->look);
}

/* `section` may be NULL. The overrides go on top. */
static struct playlist *playlist_add(struct build *build, const char *name,
                                     const struct section *section)
{
    struct playlist *playlist = &build->config->playlists[build->config->playlist_count++];
    struct table_binding bindings[] = {
        {&playlist_table, .target = playlist},
        {&look_table, .target = &playlist->look},
    };
    table_set_defaults(&playlist_table, playlist);
    if (section)
        build_apply(build, section, bindings, COUNT_OF(bindings));
    build_override(build, bindings, COUNT_OF(bindings));
    look_mark_given(&bindings[1]);
    playlist->rules.lengths = playlist->sync;
    return (playlist->name = strdup(name)) ? playlist : NULL;
}

static bool add_demo_scene(struct config *config, struct playlist *playlist, const char *title,
                           int art, const char *transition)
{
    char name[128];
    snprintf(name, sizeof(name), "demo-%s", title);
    struct scene *scene = scene_add(config, name);
    if (!scene)
        return false;
    scene->art = art;
    scene->text = text_valid_utf8(title);
    return scene->text && names_add(&scene->look.transitions, transition) &&
           add_source(playlist, scene->name, NULL);
}

static bool add_command_line(struct build *build)
{
    const struct config_source *source = build->source;
    struct entry hold = {"hold", .value = DEMO_HOLD};
    struct section demo = {.entries = &hold, .count = 1};
    struct playlist *playlist = source->demo ? playlist_add(build, "demo", &demo)
                                             : playlist_add(build, "command-line", NULL);
    if (!playlist)
        return false;
    for (size_t i = 0; i < source->path_count; i++) {
        struct assignment to = {.text = source->paths[i], .field = playlist};
        struct error error;
        if (*to.text ? add_path(&to, &error) : error_set(&error, "a path is empty"))
            continue;
        report_error(&build->config->report, &build->overrides->origin, NULL, "%s", error.text);
        build->config->bad_overrides = true;
    }
    if (!source->demo)
        return true;

    struct names *transitions = &playlist->look.transitions;
    bool whole_demo = transitions->count == 0;
    for (size_t i = 0; whole_demo && i < builtin_count; i++)
        if (!names_add(transitions, builtins[i].name))
            return false;
    for (size_t i = 0; source->path_count == 0 && i < transitions->count; i++) {
        const char *name = transitions->at[i];
        if (!add_demo_scene(build->config, playlist, basename(name), ART_DEMO_FIRST + (int)i, name))
            return false;
        if (whole_demo && i == DEMO_CLIP_AFTER &&
            !add_demo_scene(build->config, playlist, "video", ART_DEMO_CLIP, "brush"))
            return false;
    }
    return true;
}

static bool add_playlists(struct build *build)
{
    struct config *config = build->config;
    const struct ini *ini = config->ini;
    config->playlists = calloc(ini_count(ini, SECTION_PLAYLIST) + 1, sizeof(*config->playlists));
    if (!config->playlists)
        return false;
    if ((build->source->demo || build->source->path_count) && !add_command_line(build))
        return false;

    for (size_t i = 0; i < ini->count; i++) {
        const struct section *section = &ini->sections[i];
        if (section->kind != SECTION_PLAYLIST)
            continue;
        struct playlist *playlist = playlist_add(build, section->name, section);
        if (!playlist)
            return false;
        if (section_entry(section, "slide"))
            continue;
        if (playlist != config->playlists)
            report_warning(&config->report, &section->origin, NULL, "[playlist %s] has no slide",
                           section->name);
        else if (!add_source(playlist, NULL, DEFAULT_FOLDER))
            return false;
    }
    if (config->playlist_count)
        return true;
    struct playlist *playlist = playlist_add(build, "main", NULL);
    return playlist && add_source(playlist, NULL, DEFAULT_FOLDER);
}

static bool name_transitions(const struct config *config, struct listing_rules *rules)
{
    size_t count = config_transition_count(config);
    if (!(rules->transitions = calloc(count, sizeof(*rules->transitions))))
        return false;
    for (rules->transition_count = 0; rules->transition_count < count; rules->transition_count++)
        rules->transitions[rules->transition_count] =
            config_transition_name(config, rules->transition_count);
    return true;
}

bool playlists_build(struct build *build)
{
    struct config *config = build->config;
    bool built = add_playlists(build);
    for (size_t i = 0; built && i < config->playlist_count; i++)
        built = stand_ins_build(config, &config->playlists[i]) &&
                name_transitions(config, &config->playlists[i].rules);
    return built;
}

/* Whether `path` lies inside a folder that the playlist names. */
static bool plays_below(const struct playlist *playlist, const char *path)
{
    for (size_t i = 0; i < playlist->source_count; i++) {
        const char *folder = playlist->sources[i].scene ? NULL : playlist->sources[i].path;
        size_t length = folder ? strlen(folder) : 0;
        while (length && folder[length - 1] == '/')
            length--;
        if (length && strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1])
            return true;
    }
    return false;
}

/* Leaves the folders of `other` out of `playlist`, where they are its subfolders. */
static bool leave_out(struct playlist *playlist, const struct playlist *other)
{
    struct error error;
    bool ok = true;
    for (size_t i = 0; ok && i < other->source_count; i++) {
        if (other->sources[i].scene || !plays_below(playlist, other->sources[i].path))
            continue;
        char *glob = text_escape_glob(other->sources[i].path);
        ok = glob && add_exclude(&playlist->rules, glob, &error);
        free(glob);
    }
    return ok;
}

/* A subfolder that lumad-web.ini makes a playlist no longer plays in the default playlist. */
bool web_playlists_build(struct build *build)
{
    struct config *config = build->config;
    struct playlist *usual = &config->playlists[config->displays[0].playlist - config->playlists];
    for (size_t i = 0; i < config->playlist_count; i++) {
        const struct playlist *other = &config->playlists[i];
        if (ini_section(config->layers->web, SECTION_PLAYLIST, other->name) && other != usual &&
            !ini_section(config->layers->fixed, SECTION_PLAYLIST, other->name) &&
            !leave_out(usual, other))
            return false;
    }
    return true;
}

const struct playlist *config_playlist(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->playlist_count; i++)
        if (name_equal(config->playlists[i].name, name))
            return &config->playlists[i];
    return NULL;
}
