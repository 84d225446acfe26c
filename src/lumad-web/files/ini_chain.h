/* The slides.ini keys that are in force for the files in a folder, with those from above it. */
#pragma once

#include "ini_file.h"
#include "sign.h"

/* The slides.ini of each folder from the playlist's down to this one, which comes last. */
struct ini_chain {
    struct ini_file *files[SLIDE_DEPTH_LIMIT + 1];
    size_t count;
};

/* Hold the folders' lock. Close it either way. */
bool ini_chain_open(struct http_request *request, struct ini_chain *chain, const char *folder,
                    const struct sign_facts *facts);
void ini_chain_close(struct ini_chain *chain);

static inline const struct ini_file *ini_chain_last(const struct ini_chain *chain)
{
    return chain->files[chain->count - 1];
}

/* `path` is that of a file in the last folder. */
void ini_chain_look_up(const struct ini_chain *chain, const char *path, struct slide_keys *keys);
