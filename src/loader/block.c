#include "block.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "huge_page.h"
#include "protocol.h"

static struct block *map(int fd, size_t size, int protection, int flags)
{
    struct block *block = malloc(sizeof(*block));
    uint8_t *start =
        block ? map_huge_aligned(PAYLOAD_OFFSET + size, protection, flags, fd) : MAP_FAILED;
    if (start == MAP_FAILED) {
        free(block);
        close(fd);
        return NULL;
    }
    *block = (struct block){1, fd, start + PAYLOAD_OFFSET, size};
    return block;
}

struct block *block_map(int fd, size_t size)
{
    /* Before Linux 6.7 a sealed memfd refuses MAP_SHARED even for reading. Nothing is copied. */
    return map(fd, size, PROT_READ, MAP_PRIVATE);
}

static struct block *create(size_t size, bool sparse)
{
    int fd = memfd_create("lumad-snapshot", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return NULL;
    off_t length = (off_t)(PAYLOAD_OFFSET + size);
    if ((sparse ? ftruncate(fd, length) : fallocate(fd, 0, 0, length)) < 0) {
        close(fd);
        return NULL;
    }
    struct block *block =
        map(fd, size, PROT_READ | PROT_WRITE, MAP_SHARED | (sparse ? 0 : MAP_POPULATE));
    /* A screenshot's child gets this descriptor, and must not change what is on the screen. */
    if (block)
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_FUTURE_WRITE);
    return block;
}

struct block *block_create(size_t size)
{
    return create(size, false);
}

struct block *block_create_sparse(size_t size)
{
    return create(size, true);
}

bool block_fill(const struct block *block, size_t from, size_t to)
{
    if (fallocate(block->fd, 0, (off_t)(PAYLOAD_OFFSET + from), (off_t)(to - from)) < 0)
        return false;
    for (size_t at = from; at < to; at += 4096)
        (void)((const volatile uint8_t *)block->payload)[at];
    return true;
}

struct block *block_ref(struct block *block)
{
    if (block)
        block->references++;
    return block;
}

void block_unref(struct block *block)
{
    if (!block || --block->references > 0)
        return;
    munmap(block->payload - PAYLOAD_OFFSET, PAYLOAD_OFFSET + block->size);
    /* The last close gives the pages back, one by one. */
    if (block->size > 1 << 20)
        close_async(block->fd);
    else
        close(block->fd);
    free(block);
}
