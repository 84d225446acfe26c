/* Replies that run to megabytes, and so are sent in parts between frames. */
#pragma once

#include "control/server.h"
#include "loader/screenshot.h"
#include "show/player.h"

/* Makes the reply to `list`, from a copy of the slides' names. False when out of memory. */
bool streamed_reply_list(struct stream *stream, const struct player *player, usec_t wall);

/* Makes the reply to `screenshot`. If it succeeds, it takes over `owner`, which holds `base64`. */
bool streamed_reply_picture(struct stream *stream, struct screenshot *owner, const char *base64,
                            size_t length, bool jpeg, bool shows_notice);
