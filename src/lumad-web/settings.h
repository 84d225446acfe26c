/* The sign's settings, which the page keeps in lumad-web.ini. The files are in settings/. */
#pragma once

#include "http.h"

/* GET and POST /api/settings. */
void settings_get(struct http_request *request);
void settings_post(struct http_request *request);

/*
 * Ask this before a folder, mask or logo is moved or deleted. Returns false if it has replied: the
 * daemon does not answer, or lumad.ini names that path or one inside it.
 */
bool settings_can_follow(struct http_request *request, const char *path);

/*
 * Makes the settings follow a folder, mask or logo that has moved within the slide folder. With
 * NULL for `to` it is gone, and so are the sections that need it. A failure is logged.
 */
void settings_follow_move(const char *from, const char *to);

/* The same for a deleted folder. The last few can be undone by their id, until the program ends. */
void settings_follow_deletion(const char *folder, const char *id);
void settings_undo_deletion(const char *id);

/* The value of a calendar key, `hold` or a yes/no key in its one spelling; any other as it is. */
json_t *settings_spell(const char *key, const char *value);
