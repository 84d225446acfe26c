/*
 * The order that a slides.ini gives its folder. An order has the number of each of the folder's
 * entries once, subfolders included.
 */
#pragma once

#include "ini_file.h"

/* Sorts the entries by rising rank, and by name within one. It frees `ranks`. Free the order. */
uint32_t *order_by_ranks(struct http_request *request, const struct folder *folder, int64_t *ranks);

/* Where an entry stands in an order. */
size_t order_position(const uint32_t *order, size_t entry);

/* Takes the entry at `from` out, and puts it before the one that is at `before`, or at the end. */
void order_move(uint32_t *order, size_t from, size_t before);

/* The order under `order = listed`, and without that by name. Free it. */
uint32_t *ini_order_get(struct http_request *request, const struct ini_file *file);

/* Edits the text so that the folder plays in this order, and each file keeps its settings. */
bool ini_order_set(struct http_request *request, struct ini_file *file, const uint32_t *order);
