#include "sign.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "../daemon.h"
#include "../member.h"
#include "../paths.h"
#include "spec/page.h"

#define SIZE_LIFETIME (10 * SECOND)

static struct {
    pthread_mutex_t lock;
    struct size size;
    usec_t expires;
} screen = {PTHREAD_MUTEX_INITIALIZER, {1920, 1080}, 0};

static json_t *ask_for(const char *command)
{
    struct error error;
    return daemon_ask(DAEMON_UNRESTRICTED, json_pack("[s]", command), &error);
}

static json_t *ask_for_status(void)
{
    json_t *status = ask_for("status");
    struct size size;
    int rotate;
    bool known = json_unpack(status, "{s{sisisi}}", "display", "width", &size.width, "height",
                             &size.height, "rotate", &rotate) == 0;
    pthread_mutex_lock(&screen.lock);
    if (known && size.width > 0 && size.height > 0)
        screen.size = size_turned(size, rotate);
    screen.expires = clock_now() + SIZE_LIFETIME;
    pthread_mutex_unlock(&screen.lock);
    return status;
}

struct sign_facts sign_facts_get(void)
{
    json_t *status = ask_for_status();
    return (struct sign_facts){status, status ? ask_for("settings") : NULL};
}

void sign_facts_finish(struct sign_facts *facts)
{
    json_decref(facts->status);
    json_decref(facts->settings);
}

struct size sign_screen_size(bool ask)
{
    pthread_mutex_lock(&screen.lock);
    bool stale = clock_now() >= screen.expires;
    pthread_mutex_unlock(&screen.lock);
    if (ask && stale)
        json_decref(ask_for_status());
    pthread_mutex_lock(&screen.lock);
    struct size size = screen.size;
    pthread_mutex_unlock(&screen.lock);
    return size;
}

struct size sign_screen_scaled(int longer_side, bool ask)
{
    struct size size = sign_screen_size(ask);
    int longer = MAX_OF(size.width, size.height);
    return (struct size){MAX_OF(size.width * longer_side / longer, 1),
                         MAX_OF(size.height * longer_side / longer, 1)};
}

bool sign_ini_path(const struct sign_facts *facts, char path[PATH_MAX])
{
    /* Unlike `ini`, this is absolute. */
    const char *beside = member_text(facts->settings, "file");
    int length = (int)(basename(beside) - beside);
    snprintf(path, PATH_MAX, "%.*s%s", length, beside,
             basename(member_text(facts->settings, "ini")));
    return length > 0;
}

struct config *sign_load_config(const struct sign_facts *facts)
{
    char path[PATH_MAX];
    return config_load(&(struct config_source){.file = sign_ini_path(facts, path) ? path : NULL,
                                               .file_optional = true});
}

static bool is_playlist(const json_t *section)
{
    return strcmp(member_text(section, "kind"), "playlist") == 0;
}

json_t *sign_playlist_keys(const struct sign_facts *facts, const char *name)
{
    size_t i;
    json_t *section;
    json_array_foreach (json_object_get(facts->settings, "sections"), i, section)
        if (name && is_playlist(section) && name_equal(member_text(section, "name"), name))
            return json_object_get(section, "keys");
    return NULL;
}

static json_t *values_of(const json_t *keys, const char *key)
{
    return json_object_get(json_object_get(keys, key), "values");
}

const char *sign_key_value(const json_t *keys, const char *key)
{
    return json_string_value(json_array_get(values_of(keys, key), 0));
}

/* The length of the longest `slide` line that is a subfolder and has `folder` in it, or 0. */
static size_t nearest_line(const json_t *keys, const char *folder)
{
    size_t i, nearest = 0;
    json_t *line;
    json_array_foreach (values_of(keys, "slide"), i, line) {
        const char *below =
            json_is_string(line) ? paths_below_slides(json_string_value(line)) : NULL;
        if (below && slide_path_below(below, folder))
            nearest = MAX_OF(nearest, strlen(below));
    }
    return nearest;
}

const char *sign_playlist_of(const struct sign_facts *facts, const char *folder, size_t *root)
{
    const char *best = member_text(facts->settings, "playlist");
    json_t *section;
    size_t i;
    *root = 0;
    json_array_foreach (json_object_get(facts->settings, "sections"), i, section) {
        json_t *keys = json_object_get(section, "keys");
        size_t length = is_playlist(section) ? nearest_line(keys, folder) : 0;
        if (length > *root) {
            *root = length;
            best = member_text(section, "name");
        }
    }
    return best;
}

const char *sign_file_problem(const struct sign_facts *facts, const char *path)
{
    size_t i, length;
    json_t *problem;
    json_array_foreach (json_object_get(facts->status, "problems"), i, problem) {
        const char *below = paths_below_slides(member_text(problem, "subject"));
        if (!below || strcmp(member_text(problem, "kind"), "file") != 0)
            continue;
        page_from_name(below, &length);
        if (length == strlen(path) && strncmp(below, path, length) == 0)
            return member_text(problem, "message");
    }
    return NULL;
}
