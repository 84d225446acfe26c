/* What Home Assistant needs to show the sign as a device. */
#pragma once

#include "broker.h"

/* Publishes each entity's config, retained. `playlists` is a JSON array of their names. */
void discovery_publish(struct broker *broker, const struct settings *settings,
                       const json_t *playlists);
