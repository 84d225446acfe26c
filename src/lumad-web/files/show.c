/* POST /api/files/show. */
#include "show.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../daemon.h"
#include "../paths.h"
#include "handlers.h"
#include "ini_chain.h"
#include "spec/page.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char last_shown[SLIDE_PATH_LIMIT]; /* as a message, which may have ended since */

static json_t *command_for(const char *command, const char *path)
{
    return json_pack("[ss++s]", command, paths.slides, "/", path, "--verify");
}

/* The daemon's `show` reads no slides.ini, so the file's look goes with it as options. */
static json_t *show_command(struct http_request *request, const char *path, const char *hold)
{
    char folder[SLIDE_PATH_LIMIT];
    slide_path_split(path, folder);
    struct sign_facts facts = sign_facts_get();
    struct ini_chain chain;
    struct slide_keys keys;
    folders_lock();
    json_t *words =
        ini_chain_open(request, &chain, folder, &facts) ? command_for("show", path) : NULL;
    if (words)
        ini_chain_look_up(&chain, path, &keys);
    for (size_t i = 0; words && slides_key_name(i); i++) {
        const char *key = slides_key_name(i);
        if (keys.given[i] && (look_option(key) != OPTION_UNKNOWN || strcmp(key, "transition") == 0))
            json_array_append_new(words, json_sprintf("--%s=%s", key, keys.given[i]->value));
    }
    ini_chain_close(&chain);
    folders_unlock();
    sign_facts_finish(&facts);
    if (words && hold)
        json_array_append_new(words, json_sprintf("--hold=%s", hold));
    return words;
}

/* Whether the daemon has carried the command out. */
static bool try_command(json_t *words)
{
    struct error error;
    json_t *reply = daemon_ask(DAEMON_UNRESTRICTED, words, &error);
    bool ok = json_is_true(json_object_get(reply, "ok"));
    json_decref(reply);
    return ok;
}

static void show_as_message(struct http_request *request, const char *path, const char *hold)
{
    json_t *words = show_command(request, path, hold);
    json_t *reply = words ? daemon_ask_for(request, DAEMON_UNRESTRICTED, words) : NULL;
    if (!reply)
        return;
    pthread_mutex_lock(&lock);
    snprintf(last_shown, sizeof(last_shown), "%s", path);
    pthread_mutex_unlock(&lock);
    json_object_set_new(reply, "role", json_string("message"));
    http_reply_json(request, MHD_HTTP_OK, reply);
}

void files_show(struct http_request *request)
{
    const char *path = body_text(request, "path");
    if (!check_path(request, path, 0))
        return;
    int fd = slide_path_open_file(paths.slides, path);
    if (fd < 0) {
        fail_on(request, path, errno);
        return;
    }
    close(fd);
    char *hold = setting_text(json_object_get(request->json, "hold"));
    /* As a slide of the playlist it follows its file, and a PDF goes on to its other pages. */
    if (!hold && try_command(command_for("goto", path)))
        http_reply_ok(request, json_pack("{ss}", "role", "slide"));
    else
        show_as_message(request, path, hold);
    free(hold);
}

/* Whether the status is that of an ordinary message which shows this file. */
static bool is_message_of(json_t *status, const char *path)
{
    const char *role = "", *scene = "";
    int alert = true;
    json_unpack(status, "{sssssb}", "role", &role, "scene", &scene, "alert", &alert);
    size_t length;
    page_from_name(scene, &length);
    char absolute[PATH_MAX + SLIDE_PATH_LIMIT];
    snprintf(absolute, sizeof(absolute), "%s/%s", paths.slides, path);
    return strcmp(role, "message") == 0 && !alert && length == strlen(absolute) &&
           strncmp(scene, absolute, length) == 0;
}

void show_follow(struct http_request *request, const char *path, enum show_change change)
{
    char shown[SLIDE_PATH_LIMIT], hold[32] = "forever";
    pthread_mutex_lock(&lock);
    memcpy(shown, last_shown, sizeof(shown));
    pthread_mutex_unlock(&lock);
    if (!shown[0] || (*path && !slide_path_below(path, shown)))
        return;
    struct error error;
    json_t *status = daemon_ask(DAEMON_UNRESTRICTED, json_pack("[s]", "status"), &error);
    json_t *left = json_object_get(status, "remaining_ms");
    if (json_is_number(left))
        snprintf(hold, sizeof(hold), "%.0fms", json_number_value(left));
    if (is_message_of(status, shown)) {
        json_t *words = change == SHOW_CHANGED ? show_command(request, shown, hold) : NULL;
        if (!words || !try_command(words))
            try_command(json_pack("[s]", "clear"));
    }
    json_decref(status);
}
