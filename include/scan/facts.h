/*
 * What a listing needs to know of a file's content. A scan reads no file. It is given the facts
 * that are known, and returns one record for each file that it needs them of, read or not.
 */
#pragma once

#include "util/base.h"

enum facts_state {
    FACTS_UNREAD, /* the values are those of the file's previous version, or zero */
    FACTS_READ,
    FACTS_FAILED, /* as unread, but reading has been tried, and will be again */
};

/* What is asked of a file beyond its pages. */
enum { ASK_LENGTH = 1, ASK_LIVE_PHOTO = 2, ASK_DATE = 4, ASK_SHAPE = 8 };
#define ASK_PHOTO (ASK_DATE | ASK_SHAPE) /* either has every file read */

/* What kind of time `taken` is. It is TAKEN_UNREAD until some version of the file has been tried.
 */
enum taken_kind { TAKEN_UNREAD, TAKEN_UNKNOWN, TAKEN_LOCAL, TAKEN_UTC };

/* A table of these is sorted by key. */
struct file_facts {
    uint64_t key;     /* a hash of the path and of `asks` */
    uint64_t version; /* as in the file's listing entries */
    usec_t length;    /* of a clip, or 0 */
    int64_t taken;    /* seconds since 1970 */
    uint32_t path;    /* offset into the paths of the scan that returned it */
    uint32_t pages;   /* of a PDF that can be shown, or 0 */
    uint16_t aspect;  /* as in `struct listing_detail` */
    uint8_t date;     /* an enum taken_kind */
    uint8_t asks;
    uint8_t state;      /* an enum facts_state */
    uint8_t kind;       /* an enum clip_kind; CLIP_NONE where the length is 0 */
    uint8_t live_photo; /* it is marked as the clip of a Live Photo */
    uint8_t unmeasured; /* while unread: it is a clip, and only its length is still to be found */
};

/* The record with this key, or NULL. */
struct file_facts *facts_find(const struct file_facts *table, size_t count, uint64_t key);
