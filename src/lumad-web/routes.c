#include "routes.h"

#include <stdio.h>
#include <string.h>

#include "command.h"
#include "events.h"
#include "files/handlers.h"
#include "login.h"
#include "metrics.h"
#include "page.h"
#include "screenshot.h"
#include "settings.h"

static const struct route routes[] = {
    {"GET", "/api/session", .handle = login_get_session, .is_public = true},
    {"POST", "/api/setup", .handle = login_set_up, .body = BODY_JSON, .is_public = true},
    {"POST", "/api/login", .handle = login_sign_in, .body = BODY_JSON, .is_public = true},
    {"POST", "/api/logout", .handle = login_sign_out},
    {"POST", "/api/password", .handle = login_change_password, .body = BODY_JSON},
    {"GET", "/api/sessions", .handle = login_list_sessions},
    {"DELETE", "/api/sessions", .handle = login_end_other_sessions},
    {"DELETE", "/api/sessions/*", .handle = login_end_session},
    {"POST", "/api/tokens", .handle = login_new_token, .body = BODY_JSON},

    {"POST", "/api/command", .handle = command_post, .body = BODY_TEXT},
    {"GET", "/api/events", .handle = events_get},
    {"GET", "/api/screenshot", .handle = screenshot_get},
    {"GET", "/metrics", .handle = metrics_get},

    {"GET", "/api/settings", .handle = settings_get},
    {"POST", "/api/settings", .handle = settings_post, .body = BODY_JSON},

    {"GET", "/api/slides", .handle = slides_get},
    {"GET", "/api/slides/", .handle = slides_get},
    {"PUT", "/api/slides/*", .handle = upload_put, .sink = &slide_sink},
    {"DELETE", "/api/slides/*", .handle = slides_delete},
    {"GET", "/api/folders", .handle = folders_get},
    {"PUT", "/api/folders/*", .handle = folders_put},
    {"DELETE", "/api/folders/*", .handle = folders_delete},
    {"POST", "/api/files/check", .handle = files_check, .body = BODY_JSON},
    {"POST", "/api/files/undo", .handle = files_undo, .body = BODY_JSON},
    {"POST", "/api/files/set", .handle = files_set, .body = BODY_JSON},
    {"POST", "/api/files/order", .handle = files_order, .body = BODY_JSON},
    {"POST", "/api/files/move", .handle = files_move, .body = BODY_JSON},
    {"POST", "/api/files/show", .handle = files_show, .body = BODY_JSON},
    {"GET", "/api/thumbnails/*", .handle = thumbnails_get},
    {"GET", "/api/transitions", .handle = transitions_get},
    {"GET", "/api/transitions/*", .handle = transitions_get_preview},
    {"POST", "/api/preview", .handle = preview_post, .body = BODY_JSON},
    {"GET", "/api/masks", .handle = masks_get},
    {"PUT", "/api/masks/*", .handle = upload_put, .sink = &mask_sink},
    {"DELETE", "/api/masks/*", .handle = masks_delete},
    {"GET", "/api/logos", .handle = logos_get},
    {"PUT", "/api/logos/*", .handle = upload_put, .sink = &logo_sink},
    {"DELETE", "/api/logos/*", .handle = logos_delete},
};

/* For whatever else is asked for outside /api. */
static const struct route page_route = {"GET", "/*", .handle = page_get, .is_public = true};

static const char *match(const struct route *route, const char *path)
{
    size_t length = strcspn(route->path, "*");
    bool fits = strncmp(route->path, path, length) == 0 && (route->path[length] || !path[length]);
    return fits ? path + length : NULL;
}

const struct route *routes_find(const char *method, const char *path, const char **rest,
                                struct methods *allowed)
{
    if (strcmp(method, "HEAD") == 0)
        method = "GET";
    *allowed = (struct methods){""};
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        *rest = match(route, path);
        if (*rest && strcmp(route->method, method) == 0)
            return route;
        size_t length = strlen(allowed->text);
        if (*rest)
            snprintf(allowed->text + length, sizeof(allowed->text) - length, "%s%s",
                     length ? ", " : "", route->method);
    }
    *rest = match(&page_route, path);
    bool is_page = *rest && strcmp(method, "GET") == 0 && strncmp(path, "/api/", 5) != 0;
    return is_page ? &page_route : NULL;
}

bool routes_is_page(const struct route *route)
{
    return route == &page_route;
}
