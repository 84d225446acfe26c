/*
 * Deleted files and folders, kept for undo in the slide folder's hidden `.deleted`. Each has a
 * folder there, named by its id. Hold the folders' lock.
 */
#pragma once

#include <sys/types.h>

#include "edit/slide_path.h"

#define BIN_ITEM_LIMIT 1000
#define BIN_BYTE_LIMIT ((int64_t)1 << 30)
#define BIN_AGE_LIMIT (7 * 24 * 3600 * SECOND)
/* For this long an item stays whatever its size, so that several large videos can be undone. */
#define BIN_GRACE (600 * SECOND)

#define BIN_ID_SIZE 32

/* What undo needs to know. All of it is text, and may be empty. */
enum bin_field {
    BIN_PATH,
    BIN_PREVIOUS, /* its neighbours under `order = listed`; "/" stands for the start or the end */
    BIN_NEXT,
    BIN_SECTIONS,
    BIN_OLD_TEXT, /* of slides.ini, to go back to if that still has... */
    BIN_NEW_HASH, /* ...this hash */
    BIN_FIELDS
};

struct bin_record {
    const char *fields[BIN_FIELDS];
    char *bytes; /* what they point into, after bin_open() */
};

/* Moves the entry of `folder` that the record's path ends in. Returns 0 or an errno value. */
int bin_add(int folder, const struct bin_record *record, char id[BIN_ID_SIZE]);

/* The item's folder, in which it has its old name. -1 if it has gone. Free `record->bytes`. */
int bin_open(const char *id, struct bin_record *record);

void bin_remove(const char *id);

/* Removes what is past the limits, oldest first, except the item `keep`, which may be NULL. */
void bin_trim(const char *keep);

/* The bytes that the bin takes on a device. */
int64_t bin_bytes(dev_t device);

/* False if the bin has nothing on that device. */
bool bin_remove_oldest(dev_t device);
