/* A map from hashes to numbers other than 0. */
#pragma once

#include "util/base.h"

/* Starts zeroed. Free `slots`. */
struct hash_map {
    struct hash_slot {
        uint64_t hash;
        uint32_t number;
    } * slots;
    size_t count, capacity;
};

/* The hash's number, or 0. */
uint32_t hash_map_get(const struct hash_map *map, uint64_t hash);

/* Sets the hash's number. False when out of memory. */
bool hash_map_put(struct hash_map *map, uint64_t hash, uint32_t number);
