/* The order in which a folder plays: its slides.ini's, else its playlist's. */
#pragma once

#include "ini_order.h"
#include "sign.h"

/* "listed", or the playlist's `order`. */
const char *play_order_name(const struct ini_file *file, const struct sign_facts *facts);

/* An order as in ini_order.h. A shuffled folder is sorted by name. Free it. */
uint32_t *play_order(struct http_request *request, const struct ini_file *file,
                     const struct sign_facts *facts);
