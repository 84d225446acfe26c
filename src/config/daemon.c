/* [daemon] */
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "parts.h"
#include "util/socket.h"

#define THREAD_LIMIT 64

/* Does nothing: ini_load() has followed the `include` already. */
static bool parse_include(const struct assignment *to, struct error *error)
{
    (void)to;
    (void)error;
    return true;
}

static bool parse_socket(const struct assignment *to, struct error *error)
{
    const size_t room = sizeof((struct sockaddr_un){0}.sun_path);
    if (!*to->text)
        return error_set(error, "the path is empty");
    char *path = key_parse_path(to, error);
    if (!path)
        return false;
    if (strlen(path) >= room) {
        error_set(error, "'%.200s' is longer than the %zu bytes that a socket's path may have",
                  path, room - 1);
        free(path);
        return false;
    }
    key_free_text(to->field);
    *(char **)to->field = path;
    return true;
}

static bool parse_threads(const struct assignment *to, struct error *error)
{
    if (name_equal(to->text, "auto")) {
        *(int *)to->field = 0;
        return true;
    }
    return value_int(to->text, 1, THREAD_LIMIT, to->field, error) ||
           error_set(error, "%s, nor auto", error->text);
}

/* The field stays NULL only while the key has not been given, so `none` is kept as "". */
static bool parse_state_file(const struct assignment *to, struct error *error)
{
    bool none = !*to->text || name_equal(to->text, "none");
    char *path = none ? strdup("") : key_parse_path(to, error);
    if (!path)
        return none && error_set(error, "out of memory");
    key_free_text(to->field);
    *(char **)to->field = path;
    return true;
}

static const struct key_type key_state_file = {"PATH|none", .parse = parse_state_file,
                                               .release = key_free_text};
static const struct key_type key_include = {
    .parse = parse_include, .repeats = true, .file_only = true};
static const struct key_type key_socket = {"PATH", .parse = parse_socket, .release = key_free_text};
static const struct key_type key_threads = {"N|auto", .parse = parse_threads};

#define AT(field) offsetof(struct daemon_config, field)

static const struct key keys[] = {
    {"include", &key_include, 0, NULL, .help = "more ini files; repeat the key"},
    {"socket", &key_socket, AT(socket), NULL, .help = "the control socket; also $LUMAD_SOCKET"},
    {"simd", &key_word, AT(simd), "auto", "the blender's instruction set",
     WORDS("auto", "none", "sse2", "avx2", "neon")},
    {"threads", &key_threads, AT(threads), "auto", .help = "the blender's threads"},
    {"decoder", &key_word, AT(decoder), "auto", "what decodes videos",
     WORDS("auto", "software", "hardware")},
    {"state-file", &key_state_file, AT(state_file), NULL,
     .help = "resume from here after a restart"},
    {"cache-file", &key_state_file, AT(cache_file), NULL,
     .help = "keep the dates and shapes of photos here"},
    {"play-log", &key_path, AT(play_log), NULL, .help = "append a JSON line for each slide shown"},
};

const struct key_table daemon_table = {keys, COUNT_OF(keys)};

/* systemd lists a service's state directories with colons between them. */
static void resolve_state_file(char **path)
{
    const char *folders = getenv("STATE_DIRECTORY");
    if (*path && !**path) {
        free(*path);
        *path = NULL;
    } else if (!*path && folders && *folders == '/' &&
               asprintf(path, "%.*s/state", (int)strcspn(folders, ":"), folders) < 0) {
        *path = NULL;
    }
}

/* By default it is in the service's cache folder, or else in the user's. */
static void resolve_cache_file(char **path)
{
    static const char *const places[][2] = {{"CACHE_DIRECTORY", "photos"},
                                            {"XDG_CACHE_HOME", "lumad/photos"},
                                            {"HOME", ".cache/lumad/photos"}};
    for (size_t i = 0; !*path && i < COUNT_OF(places); i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && *folder == '/' &&
            asprintf(path, "%.*s/%s", (int)strcspn(folder, ":"), folder, places[i][1]) < 0)
            *path = NULL;
    }
    if (*path && !**path) {
        free(*path);
        *path = NULL;
    }
}

/* Warns at the first section of each kind that belongs to another program. */
static void warn_of_companions(struct config *config)
{
    for (size_t i = 0; i < config->ini->count; i++) {
        const struct section *section = &config->ini->sections[i];
        const char *word = section_word(section->kind);
        if (section->kind >= SECTION_COMPANION &&
            section == ini_section(config->ini, section->kind, ""))
            report_warning(&config->report, &section->origin, NULL,
                           "[%s] has no effect on lumad; lumad-%s reads it from %s/%s.ini", word,
                           word, LUMAD_CONFIG_FOLDER, word);
    }
}

bool daemon_build(struct build *build)
{
    struct config *config = build->config;
    struct table_binding binding = {&daemon_table, .target = &config->daemon};
    table_set_defaults(&daemon_table, &config->daemon);
    for (size_t i = 0; i < config->ini->count; i++)
        if (config->ini->sections[i].kind == SECTION_DAEMON)
            build_apply(build, &config->ini->sections[i], &binding, 1);
    warn_of_companions(config);
    build_override(build, &binding, 1);
    resolve_state_file(&config->daemon.state_file);
    resolve_cache_file(&config->daemon.cache_file);
    return config->daemon.socket || (config->daemon.socket = socket_default_path());
}
