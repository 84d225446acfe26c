#include "hash_map.h"

#include <stdlib.h>

/* The slot that has the hash, else the free one in which it would go. */
static struct hash_slot *find_slot(const struct hash_map *map, uint64_t hash)
{
    for (size_t at = (size_t)(hash >> 32);; at++) {
        struct hash_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->number || slot->hash == hash)
            return slot;
    }
}

uint32_t hash_map_get(const struct hash_map *map, uint64_t hash)
{
    return map->count ? find_slot(map, hash)->number : 0;
}

static bool grow(struct hash_map *map)
{
    struct hash_map grown = {.count = map->count, .capacity = MAX_OF(2 * map->capacity, 16)};
    if (!(grown.slots = calloc(grown.capacity, sizeof(*grown.slots))))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].number)
            *find_slot(&grown, map->slots[i].hash) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

bool hash_map_put(struct hash_map *map, uint64_t hash, uint32_t number)
{
    if (2 * map->count >= map->capacity && !grow(map))
        return false;
    struct hash_slot *slot = find_slot(map, hash);
    map->count += !slot->number;
    *slot = (struct hash_slot){hash, number};
    return true;
}
