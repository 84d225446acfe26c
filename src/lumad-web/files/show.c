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

/* The last file that was put up as a message, which may have ended since. */
struct message {
    char path[SLIDE_PATH_LIMIT];
    char hold[64]; /* empty for the file's own */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct message last;

static json_t *command_for(const char *command, const char *path)
{
    return json_pack("[ss++s]", command, paths.slides, "/", path, "--verify");
}

/* The daemon's `show` reads no slides.ini, so the file's look goes with it as options. */
static json_t *show_command(struct http_request *request, const struct message *message)
{
    char folder[SLIDE_PATH_LIMIT];
    slide_path_split(message->path, folder);
    struct sign_facts facts = sign_facts_get();
    struct ini_chain chain;
    struct slide_keys keys;
    folders_lock();
    json_t *words =
        ini_chain_open(request, &chain, folder, &facts) ? command_for("show", message->path) : NULL;
    if (words)
        ini_chain_look_up(&chain, message->path, &keys);
    for (size_t i = 0; words && slides_key_name(i); i++) {
        const char *key = slides_key_name(i);
        if (keys.given[i] && (look_option(key) != OPTION_UNKNOWN || strcmp(key, "transition") == 0))
            json_array_append_new(words, json_sprintf("--%s=%s", key, keys.given[i]->value));
    }
    ini_chain_close(&chain);
    folders_unlock();
    sign_facts_finish(&facts);
    if (words && message->hold[0])
        json_array_append_new(words, json_sprintf("--hold=%s", message->hold));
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

static void show_as_message(struct http_request *request, const struct message *message)
{
    json_t *words = show_command(request, message);
    json_t *reply = words ? daemon_ask_for(request, DAEMON_UNRESTRICTED, words) : NULL;
    if (!reply)
        return;
    pthread_mutex_lock(&lock);
    last = *message;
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
    struct message message = {0};
    char *hold = setting_text(json_object_get(request->json, "hold"));
    snprintf(message.path, sizeof(message.path), "%s", path);
    if (hold &&
        snprintf(message.hold, sizeof(message.hold), "%s", hold) >= (int)sizeof(message.hold))
        http_fail(request, MHD_HTTP_BAD_REQUEST, "hold: that is no duration");
    /* As a slide of the playlist it follows its file, and a PDF goes on to its other pages. */
    else if (!hold && try_command(command_for("goto", path)))
        http_reply_ok(request, json_pack("{ss}", "role", "slide"));
    else
        show_as_message(request, &message);
    free(hold);
}

static bool is_up(const struct message *message)
{
    struct error error;
    json_t *status = daemon_ask(DAEMON_UNRESTRICTED, json_pack("[s]", "status"), &error);
    const char *role = "", *scene = "";
    int alert = true;
    json_unpack(status, "{sssssb}", "role", &role, "scene", &scene, "alert", &alert);
    char path[PATH_MAX + SLIDE_PATH_LIMIT];
    size_t length;
    page_from_name(scene, &length);
    snprintf(path, sizeof(path), "%s/%s", paths.slides, message->path);
    bool up = strcmp(role, "message") == 0 && !alert && length == strlen(path) &&
              strncmp(scene, path, length) == 0;
    json_decref(status);
    return up;
}

void show_follow(struct http_request *request, const char *path, enum show_change change)
{
    pthread_mutex_lock(&lock);
    struct message message = last;
    pthread_mutex_unlock(&lock);
    if (!message.path[0] || (*path && !slide_path_below(path, message.path)) || !is_up(&message))
        return;
    json_t *words = change == SHOW_CHANGED ? show_command(request, &message) : NULL;
    if (!words || !try_command(words))
        try_command(json_pack("[s]", "clear"));
}
