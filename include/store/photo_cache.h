/* `cache-file`: the dates and shapes of photos. Losing it costs only the time to read them again.
 */
#pragma once

#include "config/config.h"
#include "loader/loader.h"

struct photo_cache;

/* NULL when out of memory. `wake` asks for a call of photo_cache_update(). */
struct photo_cache *photo_cache_create(sd_event *loop, struct loader *loader,
                                       void (*wake)(void *data), void *data);

/* Call it before the loader is destroyed. Accepts NULL. */
void photo_cache_destroy(struct photo_cache *cache);

/*
 * Reads the file once a playlist has use for it, and writes it when that is due. Returns when it is
 * next needed, or FOREVER.
 */
usec_t photo_cache_update(struct photo_cache *cache, const struct config *config, usec_t now);

/* After the loop has ended: writes what is new, and waits a short while for the disk. */
void photo_cache_flush(struct photo_cache *cache);
