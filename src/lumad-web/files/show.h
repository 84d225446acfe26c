/* Keeps a file that POST /api/files/show has put up as a message true to that file. */
#pragma once

#include "../http.h"

enum show_change { SHOW_CHANGED, SHOW_GONE };

/*
 * Call it, without the folders' lock, after a file or a folder has changed or gone. If the message
 * shows that file or one below it, the message is put up afresh for the rest of its hold, or ended.
 * A failure may set the request's reply, so with SHOW_CHANGED give that afterwards.
 */
void show_follow(struct http_request *request, const char *path, enum show_change change);
