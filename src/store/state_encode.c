#include "state_encode.h"

#include <inttypes.h>

#include "util/json.h"

/* A name may hold any bytes, and JSON only UTF-8. Other names become an array of their bytes. */
static json_t *encode_name(const char *name)
{
    json_t *encoded = json_string(name);
    if (encoded)
        return encoded;
    encoded = json_array();
    for (const char *byte = name; *byte; byte++)
        json_array_append_new(encoded, json_integer((unsigned char)*byte));
    return encoded;
}

/* Stores a time in milliseconds. */
static void set_time(json_t *object, const char *key, usec_t time)
{
    json_object_set_new(object, key, json_integer(time / MSEC));
}

/* Makes the object that a message or a cue then adds its own keys to. */
static json_t *encode_request(const struct saved_request *request,
                              const struct state_pictures *pictures)
{
    json_t *words = json_array();
    for (char *const *word = request->words; *word; word++)
        json_array_append_new(words, encode_name(*word));
    return json_pack("{sososs*}", "words", words, "folder",
                     encode_name(request->folder ? request->folder : ""), "picture",
                     state_pictures_name(pictures, request->picture));
}

/* Encodes a message. Only an alert has the key `last_cue`. */
static json_t *encode_message(const struct saved_message *message,
                              const struct state_pictures *pictures)
{
    json_t *object = encode_request(&message->request, pictures);
    json_object_set_new(object, "scene", json_boolean(message->is_scene));
    if (message->is_alert)
        json_object_set_new(object, "last_cue", json_integer(message->last_cue));
    if (message->remaining != FOREVER)
        set_time(object, "remaining_ms", message->remaining);
    return object;
}

/* Encodes a display's `overlays`. */
static json_t *encode_overlays(const struct saved_display *display)
{
    json_t *list = json_array();
    for (size_t i = 0; i < display->overlay_count; i++) {
        const struct saved_overlay *overlay = &display->overlays[i];
        json_array_append_new(list, json_pack("{sossso*}", "name", encode_name(overlay->name),
                                              "mode", overlay->mode, "text",
                                              overlay->text ? encode_name(overlay->text) : NULL));
    }
    return list;
}

/* Encodes one item of `displays`. */
static json_t *encode_display(const struct saved_display *display,
                              const struct state_pictures *pictures)
{
    json_t *object = json_pack("{sososssb}", "name", encode_name(display->name), "seed",
                               json_sprintf("%016" PRIx64, display->seed), "power", display->power,
                               "paused", display->paused);
    if (display->playlist)
        json_object_update_new(
            object, json_pack("{sososI}", "playlist", encode_name(display->playlist), "slide",
                              encode_name(display->slide), "round", (json_int_t)display->round));
    if (display->brightness)
        json_object_set_new(object, "brightness", json_integer(display->brightness));
    if (display->counted)
        json_object_set_new(object, "counted", json_integer(display->counted));
    if (display->chosen)
        json_object_set_new(object, "chosen", encode_name(display->chosen));
    if (display->overlay_count)
        json_object_set_new(object, "overlays", encode_overlays(display));
    if (display->message.request.words)
        json_object_set_new(object, "message", encode_message(&display->message, pictures));
    return object;
}

/* Encodes one item of `cues`. */
static json_t *encode_cue(const struct saved_cue *cue, const struct state_pictures *pictures)
{
    json_t *object = encode_request(&cue->request, pictures);
    json_object_update_new(object,
                           json_pack("{sisb}", "id", cue->id, "restricted", cue->restricted));
    set_time(object, cue->on_wall ? "due_ms" : "remaining_ms", cue->time);
    if (cue->on_wall) {
        set_time(object, "given_ms", cue->given);
        json_object_set_new(object, "untrusted", json_boolean(cue->untrusted));
    }
    return object;
}

char *state_encode(const struct saved_state *state, const struct state_pictures *pictures)
{
    json_t *displays = json_array(), *cues = json_array();
    for (size_t i = 0; i < state->display_count; i++)
        json_array_append_new(displays, encode_display(&state->displays[i], pictures));
    for (size_t i = 0; i < state->cue_count; i++)
        json_array_append_new(cues, encode_cue(&state->cues[i], pictures));
    json_t *root = json_pack("{sisIsososi}", "format", STATE_FORMAT, "saved_ms",
                             (json_int_t)(state->saved_at / MSEC), "displays", displays, "cues",
                             cues, "last_cue", state->last_cue);
    if (state->awaits_idle)
        json_object_set_new(root, "awaits_idle", json_true());
    char *text = json_line(root);
    json_decref(root);
    return text;
}
