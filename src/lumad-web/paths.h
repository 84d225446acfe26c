/* Where things are. main() sets these before any thread starts, and they never change. */
#pragma once

#include "edit/slide_path.h"

struct paths {
    const char *socket; /* the daemon's */
    const char *slides; /* absolute, with no slash at the end; it may be missing or read-only */
    const char *real_slides; /* the same without links, as they were at the start */
    const char *data;  /* private to this program: the password, sessions and the certificate */
    const char *cache; /* an existing private folder for what can be made again */
    const char *page;  /* the files of the page */
};

extern struct paths paths;

/* The part of one of the daemon's absolute paths that is below the slide folder, or NULL. */
static inline const char *paths_below_slides(const char *absolute)
{
    const char *below = slide_path_below(paths.slides, absolute);
    return below ? below : slide_path_below(paths.real_slides, absolute);
}
