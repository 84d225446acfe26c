/*
 * Reads the files that a scan wants facts of, and keeps those facts for the next scan. Pages are
 * counted in jobs and clips are measured by their decoders, so a bad file cannot fail a listing.
 */
#pragma once

#include "job.h"
#include "scan/facts.h"

struct inspector;

/* Photos for one child. Only their headers are read, which takes less than to start it. */
#define PHOTO_BATCH 256

/*
 * `finished` is called when something has been learnt and no file is left to read. Among many
 * photos it is also called on the way: after the first batch, and then ever more rarely.
 */
struct inspector *inspector_create(struct loader *loader, void (*finished)(void *data), void *data);

/* Accepts NULL. */
void inspector_destroy(struct inspector *inspector);

/* Takes on the files of a scan's result, and forgets all others. False when out of memory. */
bool inspector_update(struct inspector *inspector, struct block *scan);

/* The table for a scan that is about to start. It is valid until the next update. */
const struct file_facts *inspector_hand_over(struct inspector *inspector, size_t *count);
