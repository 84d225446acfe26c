/* POST /api/command: one request of the socket's, on a restricted connection. */
#pragma once

#include "http.h"

void command_post(struct http_request *request);
