/* The other end of the socket, for lumactl and other programs that drive the daemon. */
#pragma once

#include "util/base.h"

/* The socket that a daemon of this user would use if there is one, else the system's. Free it. */
char *connection_default_path(void);

/* Sends the words as one request, and `passed_fd` with it unless that is -1. It blocks. */
bool connection_send(int fd, const char *const *words, size_t count, int passed_fd,
                     struct error *error);
