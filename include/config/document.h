/* An ini file and those that it includes, as sections of entries whose values are still text. */
#pragma once

#include <stdio.h>

#include "config/options.h"
#include "config/report.h"

#define INI_BYTE_LIMIT (1 << 20) /* all files together */
#define INI_FILE_LIMIT 1024
#define INI_SECTION_LIMIT 4096

struct origin {
    const char *file;   /* NULL for an option */
    const char *folder; /* where relative paths start; NULL for the working directory */
    int line;           /* 0 for the whole file */
    unsigned order;
};

/* Adds an error. `key` may be NULL. It does nothing if `report` is NULL. */
PRINTF_LIKE(4)
void report_error(struct report *report, const struct origin *origin, const char *key,
                  const char *format, ...);
PRINTF_LIKE(4)

/* As report_error(), for a warning. */
void report_warning(struct report *report, const struct origin *origin, const char *key,
                    const char *format, ...);

struct entry {
    const char *key;
    const char *value;   /* NULL on a line that could not be read, which has been reported */
    const char *comment; /* what follows the value's `;` or `#`, or NULL */
    struct origin origin;
};

enum section_kind {
    SECTION_FILES = -1, /* of a slides.ini, which is no part of a config */
    SECTION_BUTTON,
    SECTION_DAEMON,
    SECTION_DISPLAY,
    SECTION_INPUT,
    SECTION_OVERLAY,
    SECTION_PLAYLIST,
    SECTION_SCENE,
    SECTION_SCHEDULE,
    SECTION_TRANSITION,
    /* This and the numbers after it: the sections of the `companions` in meson.build. */
    SECTION_COMPANION,
};

struct section {
    enum section_kind kind;
    const char *name; /* unique within its kind, unless it is empty */
    struct origin origin;
    struct entry *entries;
    size_t count;
    size_t slot; /* 1 + the index of the scene or transition that it became; 0 for none */
};

/* The word in the section's header, such as "playlist". */
const char *section_word(enum section_kind kind);
/* The last entry for `key`, or NULL. */
const struct entry *section_entry(const struct section *section, const char *key);
/* Options as a section, which borrows their text. Free its `entries`, NULL if out of memory. */
struct section section_of_settings(const struct setting *settings, size_t count,
                                   const char *folder);

struct ini {
    struct section *sections; /* a file's own come before those that it includes */
    size_t count;
    struct ini_file *files;
    uint16_t by_name[2 * INI_SECTION_LIMIT]; /* a hash table of 1 + the section's index */
};

/* With no `path` it is empty. Faults go into the report: it is NULL only when out of memory. */
struct ini *ini_load(const char *path, bool optional, struct report *report);

/* A record of what was read from the file system, in order. It is either written or replayed. */
struct snapshot {
    FILE *file; /* NULL for none */
    bool replay;
};

struct ini_reading {
    bool optional; /* a missing file is no fault */
    struct snapshot snapshot;
    bool alone;              /* its `include` lines are not followed */
    const char *passed_over; /* an absolute path that no `include` reads, or NULL */
};

/* As ini_load(), with more to say about how. */
struct ini *ini_load_with(const char *path, const struct ini_reading *reading,
                          struct report *report);
void ini_destroy(struct ini *ini);

/* Adds a copy of the section, below INI_SECTION_LIMIT. NULL when out of memory. */
struct section *ini_add_section(struct ini *ini, const struct section *section);
/* The first of that kind and name, or NULL. */
const struct section *ini_section(const struct ini *ini, enum section_kind kind, const char *name);

/* The number of sections of that kind. */
size_t ini_count(const struct ini *ini, enum section_kind kind);

/* Adds the sections in `text`, which they then point into. False when out of memory. */
bool ini_add_text(struct ini *ini, char *text, struct origin origin, struct report *report);

/* Cuts the next line off `*text`, in place and trimmed; NULL at the end. */
char *ini_next_line(char **text);

/* Reads `KEY = VALUE` in place. If it fails, the entry has the line's first word as its key. */
bool ini_split_entry(char *line, struct entry *entry, struct error *error);

/* Cuts the next item off a list with commas, in place and without its quotes; NULL at the end. */
char *ini_next_item(char **list);
/*
 * Splits a command at white space, but not inside quotes that open a word or follow `--key=`. The
 * result is one allocation; NULL with the error.
 */
char **ini_split_words(const char *text, size_t *count, struct error *error);
/* Writes the value so that it reads back the same. */
void ini_print_value(FILE *file, const char *value);

/* Makes room for one more item in an array that has only ever grown through this function. */
void *array_extend(void *array, size_t count, size_t item_size);
