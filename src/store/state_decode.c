#include "state_decode.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* In milliseconds: past any date that can be typed, and safe to add up. */
#define TIME_LIMIT (INT64_C(1) << 48)
#define ROUND_LIMIT (INT64_C(1) << 60)

struct decoder {
    const char *path;
    struct state_pictures *pictures;
    bool out_of_memory;
};

/* Allocates `count` zeroed items and one more. A failure is noted in the decoder. */
static void *allocate(struct decoder *decoder, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    decoder->out_of_memory |= !memory;
    return memory;
}

/* Copies a string, or a name that is stored as an array of bytes. Anything else gives "". */
static char *decode_name(struct decoder *decoder, const json_t *value)
{
    const char *text = json_string_value(value);
    size_t length = text ? json_string_length(value) : json_array_size(value);
    char *name = allocate(decoder, length, 1);
    for (size_t i = 0; name && i < length; i++)
        name[i] = (char)(text ? text[i] : json_integer_value(json_array_get(value, i)));
    return name;
}

/* Copies the name under `key`; NULL if it is missing or empty. */
static char *get_name(struct decoder *decoder, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_string_length(value) || json_array_size(value) ? decode_name(decoder, value) : NULL;
}

/* The integer under `key`, clamped to a range. */
static int64_t get_integer(const json_t *object, const char *key, int64_t low, int64_t high)
{
    int64_t value = json_integer_value(json_object_get(object, key));
    return CLAMP_TO(value, low, high);
}

/* The time under `key`, which is stored in milliseconds. */
static usec_t get_time(const json_t *object, const char *key)
{
    return get_integer(object, key, 0, TIME_LIMIT) * MSEC;
}

/* Whether `key` holds `true`. */
static bool get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* Opens `picture`. Format 1 has `true` there, and names the file by a hash of the display's name.
 */
static struct attachment *get_picture(const struct decoder *decoder, const json_t *object,
                                      const char *display)
{
    char hashed[16];
    snprintf(hashed, sizeof(hashed), "%08" PRIx32,
             (uint32_t)hash_bytes(0, display, strlen(display)));
    const char *name = get_flag(object, "picture")
                           ? hashed
                           : json_string_value(json_object_get(object, "picture"));
    return name ? state_pictures_open(decoder->pictures, decoder->path, name) : NULL;
}

/* Decodes the keys that messages and cues share. */
static struct saved_request decode_request(struct decoder *decoder, const json_t *object,
                                           const char *display)
{
    const json_t *list = json_object_get(object, "words");
    char **words = allocate(decoder, json_array_size(list), sizeof(*words));
    for (size_t i = 0; !decoder->out_of_memory && words && i < json_array_size(list); i++)
        words[i] = decode_name(decoder, json_array_get(list, i));
    return (struct saved_request){words, get_name(decoder, object, "folder"),
                                  get_picture(decoder, object, display)};
}

/* Decodes a display's `message`. */
static struct saved_message decode_message(struct decoder *decoder, const json_t *object,
                                           const char *display)
{
    bool timed = json_object_get(object, "remaining_ms");
    return (struct saved_message){
        .request = decode_request(decoder, object, display),
        .is_scene = get_flag(object, "scene"),
        .is_alert = json_object_get(object, "last_cue"),
        .last_cue = (int)get_integer(object, "last_cue", 0, INT_MAX),
        .remaining = timed ? get_time(object, "remaining_ms") : FOREVER,
    };
}

/* Decodes a display's `overlays`. An empty text is not the same as none. */
static void decode_overlays(struct decoder *decoder, const json_t *list,
                            struct saved_display *display)
{
    for (size_t i = 0; i < MIN_OF(json_array_size(list), SAVED_OVERLAY_LIMIT); i++) {
        const json_t *object = json_array_get(list, i), *text = json_object_get(object, "text");
        display->overlays[display->overlay_count++] = (struct saved_overlay){
            get_name(decoder, object, "name"), get_name(decoder, object, "mode"),
            text ? decode_name(decoder, text) : NULL};
    }
}

/* Decodes one item of `displays`. An item with no name keeps NULL there, and matches no display. */
static struct saved_display decode_display(struct decoder *decoder, const json_t *object)
{
    const json_t *name = json_object_get(object, "name");
    const json_t *message = json_object_get(object, "message");
    const char *seed = json_string_value(json_object_get(object, "seed"));
    struct saved_display display = {
        .name = json_is_string(name) || json_is_array(name) ? decode_name(decoder, name) : NULL,
        .has_seed = seed,
        .seed = seed ? strtoull(seed, NULL, 16) : 0,
        .power = get_name(decoder, object, "power"),
        .brightness = (int)get_integer(object, "brightness", 0, 100),
        .paused = get_flag(object, "paused"),
        .chosen = get_name(decoder, object, "chosen"),
        .playlist = get_name(decoder, object, "playlist"),
        .slide = get_name(decoder, object, "slide"),
        .round = get_integer(object, "round", -ROUND_LIMIT, ROUND_LIMIT),
        .counted = get_integer(object, "counted", -ROUND_LIMIT, ROUND_LIMIT),
    };
    decode_overlays(decoder, json_object_get(object, "overlays"), &display);
    if (message && display.name)
        display.message = decode_message(decoder, message, display.name);
    return display;
}

/* Decodes one item of `cues`. */
static struct saved_cue decode_cue(struct decoder *decoder, const json_t *object)
{
    bool on_wall = json_object_get(object, "due_ms");
    return (struct saved_cue){
        .request = decode_request(decoder, object, ""),
        .id = (int)get_integer(object, "id", 0, INT_MAX),
        .restricted = get_flag(object, "restricted"),
        .on_wall = on_wall,
        .time = get_time(object, on_wall ? "due_ms" : "remaining_ms"),
        .given = get_time(object, "given_ms"),
        .untrusted = get_flag(object, "untrusted"),
    };
}

struct saved_state *state_decode(const json_t *root, const char *path,
                                 struct state_pictures *pictures)
{
    struct decoder decoder = {.path = path, .pictures = pictures};
    const json_t *displays = json_object_get(root, "displays");
    const json_t *cues = json_object_get(root, "cues");
    struct saved_state *state = malloc(sizeof(*state));
    if (!state)
        return NULL;
    *state = (struct saved_state){
        .saved_at = get_time(root, "saved_ms"),
        .displays = allocate(&decoder, json_array_size(displays), sizeof(*state->displays)),
        .cues = allocate(&decoder, json_array_size(cues), sizeof(*state->cues)),
        .last_cue = (int)get_integer(root, "last_cue", 0, INT_MAX),
        .awaits_idle = get_flag(root, "awaits_idle"),
    };
    for (size_t i = 0; state->displays && i < json_array_size(displays); i++)
        state->displays[state->display_count++] =
            decode_display(&decoder, json_array_get(displays, i));
    for (size_t i = 0; state->cues && i < json_array_size(cues); i++)
        state->cues[state->cue_count++] = decode_cue(&decoder, json_array_get(cues, i));
    if (!decoder.out_of_memory)
        return state;
    state_decoded_free(state);
    return NULL;
}

/* Frees what decode_request() has allocated. */
static void free_request(const struct saved_request *request)
{
    for (char *const *word = request->words; word && *word; word++)
        free(*word);
    free((void *)request->words);
    free((void *)request->folder);
    attachment_unref(request->picture);
}

void state_decoded_free(struct saved_state *state)
{
    if (!state)
        return;
    for (size_t i = 0; i < state->display_count; i++) {
        const struct saved_display *display = &state->displays[i];
        const char *names[] = {display->name, display->power, display->chosen, display->playlist,
                               display->slide};
        for (size_t k = 0; k < COUNT_OF(names); k++)
            free((void *)names[k]);
        free_request(&display->message.request);
        for (size_t k = 0; k < display->overlay_count; k++) {
            free((void *)display->overlays[k].name);
            free((void *)display->overlays[k].mode);
            free((void *)display->overlays[k].text);
        }
    }
    for (size_t i = 0; i < state->cue_count; i++)
        free_request(&state->cues[i].request);
    free(state->displays);
    free(state->cues);
    free(state);
}

const struct saved_display *saved_state_display(const struct saved_state *state, const char *name)
{
    for (size_t i = state ? state->display_count : 0; i-- > 0;)
        if (state->displays[i].name && strcmp(state->displays[i].name, name) == 0)
            return &state->displays[i];
    return NULL;
}
