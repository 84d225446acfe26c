/* GET /api/transitions and their previews, and POST /api/preview of a message. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "config/transition.h"
#include "handlers.h"
#include "picture_cache.h"
#include "scan/scan.h"
#include "sign.h"
#include "util/json.h"

#define TRANSITION_SIDE 256
#define MESSAGE_SIDE 640
#define LONGEST_TRANSITION (4 * SECOND)

/* Has lumafx read the daemon's ini file, as the daemon does. */
static void add_config(struct lumafx_run *run, const struct sign_facts *facts)
{
    char path[PATH_MAX];
    if (sign_ini_path(facts, path)) {
        lumafx_add(run, "--config=%s", path);
        lumafx_add(run, "--ignore-errors");
    }
}

/* Builds a transition by its name. Returns the key of its previews, or 0 if it is faulty. */
static uint64_t build(const struct config *config, const char *name, struct transition *transition)
{
    struct report report = {0};
    memset(transition, 0, sizeof(*transition));
    bool good = config_transition(config, name, NULL, 0, NULL, transition, &report);
    report_finish(&report);
    struct size size = sign_screen_scaled(TRANSITION_SIDE, false);
    uint64_t key = hash_bytes(0, LUMAD_VERSION, strlen(LUMAD_VERSION));
    key = hash_bytes(hash_bytes(key, &size, sizeof(size)), transition, sizeof(*transition));
    struct stat status;
    for (size_t i = 0; i < COUNT_OF(transition->sweeps); i++)
        if (stat(transition->sweeps[i].mask.file, &status) == 0)
            key = hash_mix(key, file_version(&status, false));
    return good ? key | 1 : 0;
}

static json_t *describe_transition(const struct config *config, size_t index)
{
    const char *name = config_transition_name(config, index);
    const char *summary = config_transition_summary(config, index);
    struct transition transition;
    struct version_query query = picture_cache_query(build(config, name, &transition));
    char still[sizeof(query.text) + 16];
    snprintf(still, sizeof(still), "%s&still=1", query.text);
    return json_pack("{sososbsoso}", "name", json_text(name), "summary", json_text(summary),
                     "builtin", summary != NULL, "preview",
                     json_url("/api/transitions/", name, query.text), "still",
                     json_url("/api/transitions/", name, still));
}

static void list_transitions(struct http_request *request, const struct sign_facts *facts,
                             const struct config *config)
{
    (void)facts;
    json_t *transitions = json_array();
    for (size_t i = 0; i < config_transition_count(config); i++)
        json_array_append_new(transitions, describe_transition(config, i));
    http_reply_ok(request, json_pack("{so}", "transitions", transitions));
}

static void add_timing(struct lumafx_run *run, const struct transition *transition)
{
    lumafx_add(run, "--fps=20");
    lumafx_add(run, "--hold=600ms");
    lumafx_add(run, "--quality=60");
    /* Without a duration, a track matte would take as long as its clip. */
    if (transition->duration > LONGEST_TRANSITION ||
        (transition->default_duration && *transition->sweeps[0].mask.file))
        lumafx_add(run, "--duration=%dms",
                   (int)(MIN_OF(transition->duration, LONGEST_TRANSITION) / MSEC));
}

static void preview_transition(struct http_request *request, const struct sign_facts *facts,
                               const struct config *config)
{
    /* Any other name would be taken for a mask file. */
    size_t index = 0, count = config_transition_count(config);
    while (index < count && strcmp(config_transition_name(config, index), request->path) != 0)
        index++;
    struct transition transition;
    uint64_t key = index < count ? build(config, request->path, &transition) : 0;
    bool still;
    if (!key) {
        http_fail(request, MHD_HTTP_NOT_FOUND, "there is no transition '%s'", request->path);
        return;
    }
    if (!query_flag(request, "still", &still))
        return;
    still |= !LUMAFX_HAS_WEBP;
    struct size size = sign_screen_scaled(TRANSITION_SIDE, false);
    struct lumafx_run run = {still ? ".png" : ".webp", .input = -1, .subject = "mask: "};
    lumafx_add(&run, "render");
    lumafx_add(&run, "--transition=%s", request->path);
    lumafx_add(&run, "--size=%dx%d", size.width, size.height);
    add_config(&run, facts);
    if (still)
        lumafx_add(&run, "--progress=%s", transition.curtain ? "0.25" : "0.5");
    else
        add_timing(&run, &transition);
    picture_cache_reply(request, key, &run);
    lumafx_finish(&run);
}

static void with_config(struct http_request *request,
                        void (*handle)(struct http_request *request, const struct sign_facts *facts,
                                       const struct config *config))
{
    struct sign_facts facts = sign_facts_get();
    struct config *config = sign_load_config(&facts);
    if (config)
        handle(request, &facts, config);
    else
        fail_on(request, "lumad.ini", ENOMEM);
    config_destroy(config);
    sign_facts_finish(&facts);
}

void transitions_get(struct http_request *request)
{
    with_config(request, list_transitions);
}

void transitions_get_preview(struct http_request *request)
{
    with_config(request, preview_transition);
}

/* A message looks like the slides of the playlist that is on, but does not get their captions. */
static void add_playlist_look(struct lumafx_run *run, const struct sign_facts *facts)
{
    const char *key, *name = json_string_value(json_object_get(facts->status, "playlist"));
    json_t *keys = sign_playlist_keys(facts, name), *unused;
    json_object_foreach (keys, key, unused) {
        const char *value = sign_key_value(keys, key);
        struct look look = {0};
        struct error error;
        if (value && strcmp(key, "caption") != 0 && strcmp(key, "caption-from") != 0 &&
            look_set(&look, key, value, &error))
            lumafx_add(run, "--%s=%s", key, value);
        look_finish(&look);
    }
}

static bool add_own_look(struct http_request *request, struct lumafx_run *run)
{
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(request->json, "keys"), key, value) {
        if (look_option(key) == OPTION_UNKNOWN && strcmp(key, "transition") != 0)
            return http_fail(request, MHD_HTTP_BAD_REQUEST, "%s is no look key", key);
        char *text = setting_text(value);
        if (text && *text && strcmp(key, "transition") != 0)
            lumafx_add(run, "--%s=%s", key, text);
        free(text);
    }
    return true;
}

static void preview_message(struct http_request *request, struct lumafx_run *run)
{
    const char *text = body_text(request, "text");
    struct sign_facts facts = sign_facts_get();
    struct size size = sign_screen_size(false);
    lumafx_add(run, "still");
    if (run->input >= 0)
        lumafx_add(run, "-");
    lumafx_add(run, "--text=%s", text ? text : "");
    lumafx_add(run, "--size=%dx%d", size.width, size.height);
    lumafx_add(run, "--shrink=%d",
               (MAX_OF(size.width, size.height) + MESSAGE_SIDE - 1) / MESSAGE_SIDE);
    lumafx_add(run, "--quality=90");
    add_config(run, &facts);
    add_playlist_look(run, &facts);
    sign_facts_finish(&facts);
    int picture = add_own_look(request, run) ? lumafx_run_once(request, run) : -1;
    if (picture >= 0)
        http_reply_file(request, "image/jpeg", picture);
}

void preview_post(struct http_request *request)
{
    const char *path = body_text(request, "path");
    struct lumafx_run run = {".jpg", .input = -1, .subject = "-: "};
    if (path && !check_path(request, path, 0))
        return;
    if (path && (run.input = slide_path_open_file(paths.slides, path)) < 0) {
        fail_on(request, path, errno);
        return;
    }
    preview_message(request, &run);
    lumafx_finish(&run);
    if (run.input >= 0)
        close(run.input);
}
