/*
 * GET /api/screenshot. Every client gets the same picture, for as long as the screen has presented
 * no other frame, and new ones are taken no faster than the sign can afford.
 */
#pragma once

#include "http.h"

void screenshot_get(struct http_request *request);
