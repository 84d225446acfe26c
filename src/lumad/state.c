#include "lumad/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/transition.h"
#include "control/reply.h"
#include "control/request.h"
#include "lumad/writer.h"
#include "util/log.h"

#define STATE_FORMAT 1

/* Flash wears out. The show's own progress is saved this often at most. */
#define SAVE_EVERY (60 * SECOND)
/* Commands are saved at once, but a stream of them only every few seconds. */
#define COMMAND_BURST 5
#define COMMAND_EVERY (5 * SECOND)

struct state {
    struct daemon *daemon;
    json_t *loaded; /* the file's displays */
    bool dirty, commanded;
    usec_t saved_at, busy_until;
    uint64_t copied; /* which messages' pictures lie beside the file */
};

struct state *state_create(struct daemon *daemon)
{
    struct state *state = malloc(sizeof(*state));
    if (state)
        *state = (struct state){.daemon = daemon, .saved_at = clock_now()};
    return state;
}

void state_destroy(struct state *state)
{
    if (state)
        json_decref(state->loaded);
    free(state);
}

static const char *state_path(const struct state *state)
{
    return daemon_config(state->daemon)->daemon.state_file;
}

/* A name may hold any bytes, and JSON only UTF-8: such a name is kept as an array of its bytes. */
static json_t *pack_name(const char *name)
{
    json_t *packed = json_string(name);
    if (packed)
        return packed;
    packed = json_array();
    for (const char *byte = name; *byte; byte++)
        json_array_append_new(packed, json_integer((unsigned char)*byte));
    return packed;
}

/* Empty for what is no name. Free it. */
static char *unpack_name(const json_t *packed)
{
    if (json_is_string(packed))
        return strdup(json_string_value(packed));
    char *name = calloc(json_array_size(packed) + 1, 1);
    for (size_t i = 0; name && i < json_array_size(packed); i++)
        name[i] = (char)json_integer_value(json_array_get(packed, i));
    return name;
}

void state_load(struct state *state)
{
    const char *path = state_path(state);
    /* A FIFO in its place must not keep the sign from coming up. */
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    if (!file) {
        if (path && errno != ENOENT)
            log_warning("ignoring the state file %s: %s", path, strerror(errno));
        if (fd >= 0)
            close(fd);
        return;
    }
    json_error_t fault;
    json_t *root = json_loadf(file, 0, &fault), *displays = NULL;
    int format = 0;
    fclose(file);
    if (!root ||
        json_unpack_ex(root, &fault, 0, "{siso}", "format", &format, "displays", &displays))
        log_warning("ignoring the damaged state file %s: %s", path, fault.text);
    else if (format != STATE_FORMAT)
        log_warning("ignoring the state file %s: its format, %d, is not known", path, format);
    else
        state->loaded = json_incref(displays);
    json_decref(root);
}

static const json_t *saved_display(const struct state *state, const char *name)
{
    size_t index;
    const json_t *display, *found = NULL;
    json_t *wanted = pack_name(name);
    json_array_foreach (state->loaded, index, display)
        if (json_equal(json_object_get(display, "name"), wanted))
            found = display;
    json_decref(wanted);
    return found;
}

uint64_t state_seed(const struct state *state, const char *display, uint64_t fresh)
{
    const char *seed = json_string_value(json_object_get(saved_display(state, display), "seed"));
    return seed ? strtoull(seed, NULL, 16) : fresh;
}

/* The daemon may not be able to open a message's picture by its name, so it keeps a copy. */
static void picture_path(const struct state *state, const struct sign *sign, char path[PATH_MAX])
{
    const char *name = sign_name(sign);
    snprintf(path, PATH_MAX, "%s.picture-%08" PRIx32, state_path(state),
             (uint32_t)hash_bytes(0, name, strlen(name)));
}

/* The first picture comes with a cut, so a transition that has gone since need not cost it. */
static void drop_transition(struct options *options)
{
    size_t kept = 0;
    for (size_t i = 0; i < options->setting_count; i++) {
        struct setting setting = options->settings[i];
        if (strcmp(setting.key, "transition") == 0 ||
            transition_option(setting.key) != OPTION_UNKNOWN)
            free((char *)setting.key);
        else
            options->settings[kept++] = setting;
    }
    options->setting_count = kept;
}

static void restore_message(const struct state *state, struct sign *sign, const json_t *message)
{
    const json_t *saved = json_object_get(message, "words");
    size_t count = json_array_size(saved);
    char **words = calloc(count + 1, sizeof(*words));
    char *folder = unpack_name(json_object_get(message, "folder"));
    struct request request = {0};
    struct report report = {0};
    struct error error = {"it is not a message"};
    struct change *change = NULL;
    bool ok = words && folder;
    for (size_t i = 0; ok && i < count; i++)
        ok = (words[i] = unpack_name(json_array_get(saved, i)));
    if (ok && request_from_words(&request, (const char *const *)words, count, &error) &&
        request.command->takes & TAKES_CHANGE) {
        drop_transition(&request.options);
        change = request_change(&request, daemon_config(state->daemon), *folder ? folder : NULL,
                                &report, &error);
    }
    /* The name of a scene that has been removed does not become that of a file. */
    if (change && change->path && json_is_true(json_object_get(message, "scene"))) {
        log_warning("ignoring the message in %s: its scene is gone", state_path(state));
    } else if (change && change_has_scene(change)) {
        char path[PATH_MAX];
        picture_path(state, sign, path);
        change->kind = CHANGE_SHOW;
        if (json_is_true(json_object_get(message, "picture")))
            change->fd = open(path, O_RDONLY | O_CLOEXEC);
        player_request(sign->player, change);
    } else {
        log_warning("ignoring the message in %s: %s", state_path(state), error.text);
    }
    change_unref(change);
    report_finish(&report);
    request_finish(&request);
    for (size_t i = 0; words && i < count; i++)
        free(words[i]);
    free(words);
    free(folder);
}

void state_restore(const struct state *state, struct sign *sign)
{
    const struct config *config = daemon_config(state->daemon);
    const json_t *saved = saved_display(state, sign_name(sign));
    char *name = unpack_name(json_object_get(saved, "playlist"));
    char *chosen = unpack_name(json_object_get(saved, "chosen"));
    char *slide = unpack_name(json_object_get(saved, "slide"));
    int64_t round = json_integer_value(json_object_get(saved, "round"));
    if (saved && name && chosen && slide)
        player_restore(sign->player, config_playlist(config, chosen), config_playlist(config, name),
                       slide, CLAMP_TO(round, -(INT64_C(1) << 60), INT64_C(1) << 60));
    free(name);
    free(chosen);
    free(slide);
    if (json_object_get(saved, "message"))
        restore_message(state, sign, json_object_get(saved, "message"));
}

static json_t *pack_message(const struct change *message)
{
    json_t *words = json_array();
    for (char **word = message->words; *word; word++)
        json_array_append_new(words, pack_name(*word));
    return json_pack("{sososbsb}", "words", words, "folder",
                     pack_name(message->folder ? message->folder : ""), "picture", message->fd >= 0,
                     "scene", message->scene != NULL);
}

static json_t *pack_sign(const struct sign *sign)
{
    const struct player *player = sign->player;
    const struct place *place = &player_latest(player)->place;
    const struct change *message = player_lasting_message(player);
    json_t *saved = json_pack("{soso}", "name", pack_name(sign_name(sign)), "seed",
                              json_sprintf("%016" PRIx64, player->seed));
    if (place->deck)
        json_object_update_new(
            saved, json_pack("{sososI}", "playlist", pack_name(place->deck->playlist->name),
                             "slide", pack_name(place->name), "round", (json_int_t)place->round));
    if (player->chosen)
        json_object_set_new(saved, "chosen", pack_name(player->chosen->playlist->name));
    if (message)
        json_object_set_new(saved, "message", pack_message(message));
    return saved;
}

static void save_pictures(struct state *state)
{
    struct daemon *daemon = state->daemon;
    uint64_t copied = 0;
    for (size_t i = 0; i < daemon->sign_count; i++) {
        const struct change *message = player_lasting_message(daemon->signs[i]->player);
        if (message && message->fd >= 0)
            copied += hash_mix(message->stamp, i);
    }
    for (size_t i = 0; copied != state->copied && i < daemon->sign_count; i++) {
        const struct change *message = player_lasting_message(daemon->signs[i]->player);
        char path[PATH_MAX];
        picture_path(state, daemon->signs[i], path);
        if (message && message->fd >= 0)
            writer_copy(daemon->writer, path, message->fd);
        else
            writer_remove(daemon->writer, path);
    }
    state->copied = copied;
}

void state_flush(struct state *state)
{
    if (!state || !state->dirty || !state_path(state))
        return;
    struct daemon *daemon = state->daemon;
    json_t *displays = json_array();
    for (size_t i = 0; i < daemon->sign_count; i++)
        json_array_append_new(displays, pack_sign(daemon->signs[i]));
    json_t *root = json_pack("{siso}", "format", STATE_FORMAT, "displays", displays);
    save_pictures(state);
    writer_replace(daemon->writer, state_path(state), json_line(root));
    json_decref(root);
    state->dirty = state->commanded = false;
}

void state_note(struct state *state, bool commanded)
{
    state->dirty = true;
    state->commanded |= commanded;
}

void state_moved(struct state *state)
{
    state->copied = 0;
    state_note(state, true);
}

usec_t state_update(struct state *state, usec_t now)
{
    if (!state->dirty || !state_path(state))
        return FOREVER;
    usec_t due = state->commanded ? state->busy_until - (COMMAND_BURST - 1) * COMMAND_EVERY
                                  : state->saved_at + SAVE_EVERY;
    if (now < due)
        return due;
    state_flush(state);
    state->saved_at = now;
    state->busy_until = MAX_OF(state->busy_until, now) + COMMAND_EVERY;
    return FOREVER;
}
