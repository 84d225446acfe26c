/* /api/settings: the daemon's account of its settings in the page's form, and edits of them. */
#include <string.h>

#include "../daemon.h"
#include "../settings.h"
#include "edit/slide_path.h"
#include "edits.h"
#include "util/json.h"
#include "util/log.h"

#define EDIT_LIMIT 100

/* A key's values as one text, a line each. A path is from the slide folder, or else in full. */
static json_t *join_values(const char *key, const json_t *values)
{
    json_t *joined = NULL, *value;
    size_t index;
    json_array_foreach (values, index, value) {
        const char *path = edit_relative_path(key, json_string_value(value));
        json_t *line = path ? json_text(path) : settings_spell(key, json_string_value(value));
        json_t *longer = joined && line ? json_sprintf("%s\n%s", json_string_value(joined),
                                                       json_string_value(line))
                                        : json_incref(line);
        json_decref(joined);
        json_decref(line);
        joined = longer;
    }
    return joined;
}

/* Sends the daemon's reply to `settings` on. It changes that. */
static void reply_with_settings(struct http_request *request, json_t *reply)
{
    size_t index;
    const char *name;
    json_t *sections = json_object_get(reply, "sections"), *section, *key;
    json_array_foreach (sections, index, section) {
        json_object_foreach (json_object_get(section, "keys"), name, key) {
            json_object_set_new(key, "value", join_values(name, json_object_get(key, "values")));
            json_object_del(key, "values");
        }
    }
    const char *problem = settings_file_problem(reply);
    http_reply_ok(request,
                  json_pack("{sbss*sOsO}", "writable", !problem, "reason", problem, "playlist",
                            json_object_get(reply, "playlist"), "sections", sections));
}

void settings_get(struct http_request *request)
{
    json_t *reply = daemon_ask_for(request, DAEMON_UNRESTRICTED, json_pack("[s]", "settings"));
    if (reply)
        reply_with_settings(request, reply);
    json_decref(reply);
}

void settings_post(struct http_request *request)
{
    json_t *edits = json_object_get(request->json, "edits");
    size_t count = json_array_size(edits);
    if (!count || count > EDIT_LIMIT) {
        http_fail(request, MHD_HTTP_BAD_REQUEST, "`edits` is a list of 1 to %d edits.", EDIT_LIMIT);
        return;
    }
    struct draft draft;
    bool ok = draft_begin(&draft);
    for (size_t i = 0; ok && i < count; i++)
        ok = edit_apply(&draft, json_array_get(edits, i));
    if (ok && draft_save(&draft))
        reply_with_settings(request, draft.after);
    else
        http_fail(request, draft.status, "%s", draft.error.text);
    draft_finish(&draft);
}

/* Whether a fixed key of the section names `path`, or something inside it. */
static bool fixes_path(const json_t *section, const char *path)
{
    bool found = false;
    size_t index;
    const char *name;
    json_t *key, *value;
    json_object_foreach (json_object_get(section, "keys"), name, key) {
        if (!json_is_true(json_object_get(key, "fixed")))
            continue;
        json_array_foreach (json_object_get(key, "values"), index, value) {
            const char *named = edit_relative_path(name, json_string_value(value));
            found |= named && slide_path_below(path, named);
        }
    }
    return found;
}

bool settings_can_follow(struct http_request *request, const char *path)
{
    json_t *reply = daemon_ask_for(request, DAEMON_UNRESTRICTED, json_pack("[s]", "settings"));
    bool can = reply;
    size_t index;
    json_t *section;
    json_array_foreach (json_object_get(reply, "sections"), index, section)
        if (can && fixes_path(section, path))
            can = http_fail(request, MHD_HTTP_CONFLICT,
                            "“%.200s” has to stay: the %s “%.200s” needs it, and was fixed when "
                            "the sign was set up, in lumad.ini.",
                            basename(path), member_text(section, "kind"),
                            member_text(section, "name"));
    json_decref(reply);
    return can;
}

void settings_follow_move(const char *from, const char *to)
{
    struct draft draft;
    bool ok = draft_begin(&draft) && edit_follow_move(&draft, from, to) &&
              (strcmp(draft.text.bytes, draft.original.bytes) == 0 || draft_save(&draft));
    if (!ok && draft.status != MHD_HTTP_FORBIDDEN)
        log_warning("%s: the settings do not follow it: %s", from, draft.error.text);
    draft_finish(&draft);
}
