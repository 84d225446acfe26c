/* Lets the dates and shapes of photos outlast the process, so that they are read only once. */
#pragma once

#include "loader/loader.h"
#include "scan/facts.h"

struct saved_facts {
    const struct file_facts *table; /* sorted by key; borrowed until the next call */
    size_t count;
    bool pending; /* a table is on its way, and no photo is read until then */
};

void loader_set_saved_facts(struct loader *loader, struct saved_facts saved);

/* How many photos have been read since the loader was made. */
uint64_t loader_photos_read(const struct loader *loader);

/* Whether more files are about to be read. */
bool loader_is_inspecting(const struct loader *loader);

/* Visits each playlist's table, which is sorted by key and has unread files too. */
void loader_for_each_facts(const struct loader *loader,
                           void (*visit)(void *data, const struct file_facts *table, size_t count),
                           void *data);
