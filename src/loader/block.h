/* Shared memory in the parent: a child's result, or a snapshot. Counted references. */
#pragma once

#include "util/base.h"
#include "util/descriptor.h"

struct block {
    int references, fd;
    uint8_t *payload;
    size_t size;
};

/* Maps `size` bytes of payload for reading. Takes `fd`, also where it fails. */
struct block *block_map(int fd, size_t size);

/* A new writable block with every page present, or NULL. */
struct block *block_create(size_t size);

/* The same with no page yet. All of it has to go through block_fill() before it is used. */
struct block *block_create_sparse(size_t size);

/* Gives a part of the payload its pages. False without memory. */
bool block_fill(const struct block *block, size_t from, size_t to);

/* Takes a reference. Accepts NULL. */
struct block *block_ref(struct block *block);

/* Drops a reference. Accepts NULL. */
void block_unref(struct block *block);
