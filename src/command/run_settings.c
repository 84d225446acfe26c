/* The handler of `settings`, through which lumad-web reads the settings and tries out new ones. */
#include <string.h>

#include "command/call.h"
#include "command/dispatcher.h"
#include "command/handlers.h"
#include "config/web_ini.h"
#include "util/json.h"

static void add_section(void *sections, const char *kind, const char *name, bool fixed)
{
    json_array_append_new(sections, json_pack("{sssosbs{}}", "kind", kind, "name", json_text(name),
                                              "fixed", fixed, "keys"));
}

/* Each key has a list of `values`, which is longer than one only where lines add up. */
static void add_key(void *sections, const char *key, const char *value, bool fixed, bool adds)
{
    json_t *keys = json_object_get(json_array_get(sections, json_array_size(sections) - 1), "keys");
    json_t *before = json_object_get(keys, key);
    if (adds && before && json_is_true(json_object_get(before, "fixed")) == fixed)
        json_array_append_new(json_object_get(before, "values"), json_text(value));
    else
        json_object_set_new(keys, key,
                            json_pack("{s[o]sb}", "values", json_text(value), "fixed", fixed));
}

static void describe(struct call *call, const struct config *config)
{
    json_t *sections = json_array();
    config_visit_settings(config, call->dispatcher->source,
                          &(struct settings_visitor){add_section, add_key, sections});
    json_object_update_new(call->reply,
                           json_pack("{sosososo}", "ini", json_text(call->dispatcher->source->file),
                                     "file", json_text(config_web_ini(config)), "playlist",
                                     json_text(config->displays[0].playlist->name), "sections",
                                     sections));
    call_end(call, NULL);
}

/* `settings`, and with an argument the same as they would be with that text in lumad-web.ini. */
void run_settings(struct call *call, struct targets targets)
{
    (void)targets;
    const struct config *config = sign_set_config(call->dispatcher->signs);
    if (!call->request.options.argument_count) {
        describe(call, config);
        return;
    }
    struct config *trial =
        config_try_web_ini(config, call->dispatcher->source, call->request.options.arguments[0]);
    const char *error = trial ? report_first_error(&trial->report) : "out of memory";
    if (error)
        call_end(call, error);
    else
        describe(call, trial);
    config_destroy(trial);
}
