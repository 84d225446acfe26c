/* Where things are. main() sets these before any thread starts, and they never change. */
#pragma once

struct paths {
    const char *socket; /* the daemon's */
    const char *slides; /* absolute, with no slash at the end; it may be missing or read-only */
    const char *data;   /* private to this program: the password, sessions and the certificate */
    const char *cache;  /* an existing private folder for what can be made again */
    const char *page;   /* the files of the page */
};

extern struct paths paths;
