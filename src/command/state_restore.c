#include "command/state_restore.h"

#include <stdlib.h>
#include <string.h>

#include "config/transition.h"
#include "deferred.h"
#include "overlay.h"
#include "press_action.h"
#include "util/log.h"
#include "util/value.h"

struct restorer {
    struct dispatcher *dispatcher;
    const struct config *config;
    const char *path;
    usec_t downtime; /* since the file was written, by the wall clock; it may be negative */
};

/* Parses a saved request. Finish the request after a failure too. */
static bool parse_request(const struct saved_request *saved, struct request *request,
                          struct error *error)
{
    size_t count = 0;
    while (saved->words[count])
        count++;
    return request_from_words(request, (const char *const *)saved->words, count, error);
}

/* Removes the transition's options. The first picture comes with a cut, and they may be stale. */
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

/* Makes the change show what it showed when it was saved: that scene, or that copy of a picture. */
static bool restore_content(const struct config *config, const struct saved_message *saved,
                            const struct request *request, struct change *change,
                            struct error *error)
{
    if (change->path && saved->is_scene) {
        /* An included file that could not be read may have the scene, and a reload bring it. */
        if (!config->report.errors)
            return error_set(error, "its scene is gone");
        free(change->path);
        change->path = NULL;
        change->scene = request_argument(request);
    }
    if (change->path)
        change->attachment = attachment_ref(saved->request.picture);
    if (change->path && !change->attachment && strcmp(change->path, "-") == 0)
        return error_set(error, "its picture could not be saved");
    return change_has_scene(change) || error_set(error, "it is not a message");
}

/* Puts a saved message up again, unless its hold has run out meanwhile. */
static void restore_message(const struct restorer *restorer, struct sign *sign,
                            const struct saved_message *saved)
{
    usec_t remaining = saved->remaining;
    if (remaining != FOREVER)
        remaining -= MAX_OF(restorer->downtime, 0);
    if (remaining <= 0)
        return;
    struct request request;
    struct error error = {"it is not a message"};
    struct change *change = NULL;
    if (parse_request(&saved->request, &request, &error) && request.command->takes & TAKES_CHANGE) {
        drop_transition(&request.options);
        change = operands_change(&request, restorer->config, saved->request.folder, &error);
    }
    if (change && restore_content(restorer->config, saved, &request, change, &error)) {
        change->kind = CHANGE_SHOW;
        change->last_cue = saved->last_cue;
        message_retry_now(&sign->retry, change, remaining);
    } else {
        log_warning("ignoring the message in %s: %s", restorer->path, error.text);
    }
    change_unref(change);
    request_finish(&request);
}

/* The playlist of that name, or NULL. Accepts NULL. */
static const struct playlist *find_playlist(const struct config *config, const char *name)
{
    return name ? config_playlist(config, name) : NULL;
}

/* Restores one sign's power, pause, position and message. */
static void restore_sign(const struct restorer *restorer, struct sign *sign,
                         const struct saved_display *saved)
{
    const struct saved_message *message = &saved->message;
    struct error ignored;
    int mode;
    if (!sign->commanded.power && saved->power &&
        value_keyword(saved->power, power_words, &mode, &ignored))
        sign->power_mode = mode;
    if (!sign->commanded.brightness && saved->brightness)
        dimmer_command(&sign->dimmer, saved->brightness);
    if (!sign->commanded.pause && saved->paused)
        player_pause(sign->player, true, clock_now());
    if (!sign->commanded.playlist)
        player_restore(sign->player, find_playlist(restorer->config, saved->chosen),
                       find_playlist(restorer->config, saved->playlist),
                       saved->slide ? saved->slide : "", saved->round, saved->counted);
    overlays_restore(sign, saved);
    /* An alert gives way only to a command that would have ended it. */
    bool superseded = message->is_alert ? sign->commanded.alert : sign->commanded.scene;
    if (message->request.words && !superseded)
        restore_message(restorer, sign, message);
}

/* Makes a call of a saved cue. Ids up to `taken` have been given out since the start. */
static void restore_cue(const struct restorer *restorer, const struct saved_cue *saved, int taken)
{
    struct call *call = call_create(restorer->dispatcher, NULL);
    if (!call)
        return;
    const char *folder = saved->request.folder;
    call->restricted = saved->restricted;
    call->attachment = attachment_ref(saved->request.picture);
    call->folder = folder ? strdup(folder) : NULL;
    bool copied = !folder || call->folder || error_set(&call->error, "out of memory");
    if (!copied || !parse_request(&saved->request, &call->request, &call->error) ||
        !deferred_restore(call, saved, saved->id > taken ? saved->id : 0, restorer->downtime)) {
        log_warning("ignoring cue %d in %s: %s", saved->id, restorer->path, call->error.text);
        call_destroy(call);
    }
}

void state_restore(struct dispatcher *dispatcher, const struct saved_state *state, const char *path)
{
    const struct sign_set *signs = dispatcher->signs;
    struct restorer restorer = {dispatcher, sign_set_config(signs), path,
                                clock_wall() - state->saved_at};
    for (size_t i = 0; i < signs->count; i++) {
        const struct saved_display *saved = saved_state_display(state, sign_name(signs->at[i]));
        if (saved)
            restore_sign(&restorer, signs->at[i], saved);
    }
    /* A page that a visitor left up has come back, and must not stay for ever. */
    if (state->awaits_idle)
        press_note_activity(dispatcher->presses, clock_now());
    int taken = dispatcher->last_cue;
    dispatcher->last_cue = MAX_OF(state->last_cue, taken);
    for (size_t i = 0; i < state->cue_count; i++)
        restore_cue(&restorer, &state->cues[i], taken);
}
