/* What lumafx has drawn, or why it could not, by a key that changes whenever the result would. */
#pragma once

#include "lumafx.h"

#define PICTURE_CACHE_LIMIT ((int64_t)48 << 20)

/* The query of a picture's URL, by which a browser may keep it for good. */
struct version_query {
    char text[32];
};

struct version_query picture_cache_query(uint64_t key);

/* Replies with the picture, which the run draws unless the cache has it. */
void picture_cache_reply(struct http_request *request, uint64_t key, struct lumafx_run *run);

/* Whether the file was refused when it was last drawn, and why. */
bool picture_cache_refusal(uint64_t key, struct error *refusal);
