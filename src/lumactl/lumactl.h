#pragma once

#include <jansson.h>

#include "control/request.h"

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2, EXIT_NO_DAEMON = 3 };

/*
 * Sends the request, with what the daemon needs to act for this process: its folder, and the file
 * to show, opened here. Returns 0 or an exit status.
 */
int send_request(int socket, const struct request *request, bool lease);

/* A successful reply, or an event, for a person. */
void print_reply(enum command_id command, json_t *reply);
void print_event(json_t *event);

/* Writes the reply's PNG to a file, or to standard output for `-`. */
bool save_screenshot(const json_t *reply, const char *path);
