#include "discovery.h"

/* Home Assistant refuses a longer state. */
#define STATE_LIMIT 255

struct entity {
    const char *component, *key, *name;
    bool takes_commands, has_state, has_attributes, lists_playlists, shows_screen;
    struct setting fields[5]; /* up to the first without a key */
};

/* The templates are constant. What users have named reaches them only as data. */
static const struct entity entities[] = {
    {"button", "next", "Next", .takes_commands = true,
     .fields = {{"payload_press", "next"}, {"icon", "mdi:skip-next"}}},
    {"button", "previous", "Previous", .takes_commands = true,
     .fields = {{"payload_press", "prev"}, {"icon", "mdi:skip-previous"}}},
    {"switch", "pause", "Pause", .takes_commands = true, .has_state = true,
     .fields = {{"payload_on", "pause"},
                {"payload_off", "resume"},
                {"value_template", "{{ 'pause' if value_json.paused else 'resume' }}"},
                {"icon", "mdi:pause"}}},
    {"switch", "power", "Power", .takes_commands = true, .has_state = true,
     .fields = {{"payload_on", "power on"},
                {"payload_off", "power off"},
                {"value_template",
                 "{{ 'power off' if value_json.state == 'off' else 'power on' }}"},
                {"icon", "mdi:power"}}},
    {"number", "brightness", "Brightness", .takes_commands = true, .has_state = true,
     .fields = {{"command_template", "brightness {{ value | int }}%"},
                {"value_template", "{{ value_json.brightness }}"},
                {"unit_of_measurement", "%"},
                {"icon", "mdi:brightness-6"}}},
    {"select", "playlist", "Playlist", .takes_commands = true, .has_state = true,
     .lists_playlists = true,
     .fields = {{"command_template", "[\"play\", \"--\", {{ value | tojson }}]"},
                {"value_template",
                 "{{ value_json.playlist if value_json.playlist | length <= 255 else None }}"},
                {"icon", "mdi:playlist-play"}}},
    /* Of a long path, the end says most. */
    {"sensor", "scene", "Scene", .has_state = true,
     .fields = {{"value_template", "{{ value_json.scene[-255:] if value_json.scene else None }}"},
                {"icon", "mdi:image"}}},
    /* The switch, the slider and the list override the schedules for good; these hand control back.
     */
    {"button", "power-auto", "Power by schedule", .takes_commands = true,
     .fields = {{"payload_press", "power auto"}, {"icon", "mdi:calendar-clock"}}},
    {"button", "brightness-auto", "Brightness by schedule", .takes_commands = true,
     .fields = {{"payload_press", "brightness auto"}, {"icon", "mdi:calendar-clock"}}},
    {"button", "playlist-auto", "Playlist by schedule", .takes_commands = true,
     .fields = {{"payload_press", "play"}, {"icon", "mdi:calendar-clock"}}},
    {"notify", "message", "Message", .takes_commands = true,
     .fields = {{"command_template", "[\"text\", \"--\", {{ value | tojson }}]"},
                {"icon", "mdi:message-text"}}},
    {"notify", "alert", "Alert", .takes_commands = true,
     .fields = {{"command_template", "[\"text\", \"--alert\", \"--\", {{ value | tojson }}]"},
                {"icon", "mdi:alert"}}},
    {"button", "clear", "Clear message", .takes_commands = true,
     .fields = {{"payload_press", "clear"}, {"icon", "mdi:message-off"}}},
    {"binary_sensor", "alerting", "Alert showing", .has_state = true,
     .fields = {{"value_template", "{{ 'ON' if value_json.alert else 'OFF' }}"},
                {"icon", "mdi:alert"}}},
    /* Home Assistant records only 16 KiB of attributes. The worst problems come first. */
    {"binary_sensor", "problem", "Problem", .has_state = true, .has_attributes = true,
     .fields =
         {{"device_class", "problem"},
          {"value_template", "{{ 'OFF' if value_json.health == 'ok' else 'ON' }}"},
          {"json_attributes_template",
           "{{ {'health': value_json.health, 'problems': value_json.problems[:10]} | tojson }}"}}},
    {"image", "screen", "Screen", .shows_screen = true, .fields = {{"content_type", "image/jpeg"}}},
};

static json_t *options_of(const json_t *playlists)
{
    json_t *options = json_array(), *name;
    size_t index;
    json_array_foreach (playlists, index, name) {
        size_t characters = 0;
        for (const char *c = json_string_value(name); c && *c; c++)
            characters += (*c & 0xc0) != 0x80;
        if (characters <= STATE_LIMIT)
            json_array_append(options, name);
    }
    return options;
}

static void set_topic(json_t *config, const char *key, struct topic topic)
{
    json_object_set_new(config, key, json_string(topic.text));
}

static json_t *describe(const struct entity *entity, const struct settings *settings,
                        const json_t *playlists)
{
    json_t *config =
        json_pack("{ss ss++ s{s[s]ssssss} s{ssss}}", "name", entity->name, "unique_id",
                  settings->id, "-", entity->key, "device", "identifiers", settings->id, "name",
                  settings->name, "model", "lumad", "sw_version", LUMAD_VERSION, "origin", "name",
                  "lumad-mqtt", "sw_version", LUMAD_VERSION);
    set_topic(config, "availability_topic", topic_of_sign(settings, "availability"));
    if (entity->takes_commands)
        set_topic(config, "command_topic", topic_of_sign(settings, "command"));
    if (entity->has_state)
        set_topic(config, "state_topic", topic_of_sign(settings, "status"));
    if (entity->has_attributes)
        set_topic(config, "json_attributes_topic", topic_of_sign(settings, "status"));
    if (entity->shows_screen)
        set_topic(config, "image_topic", topic_of_sign(settings, "screenshot"));
    if (entity->lists_playlists)
        json_object_set_new(config, "options", options_of(playlists));
    for (const struct setting *field = entity->fields; field->key; field++)
        json_object_set_new(config, field->key, json_string(field->value));
    return config;
}

void discovery_publish(struct broker *broker, const struct settings *settings,
                       const json_t *playlists)
{
    for (const struct entity *entity = entities; entity < entities + COUNT_OF(entities); entity++) {
        struct topic topic = topic_of_entity(settings, entity->component, entity->key);
        /* An empty config removes the entity that earlier settings allowed. */
        if (entity->shows_screen && !settings->screenshot) {
            broker_publish(broker, topic, "", true);
            continue;
        }
        json_t *config = describe(entity, settings, playlists);
        broker_publish_json(broker, topic, config, true);
        json_decref(config);
    }
}
