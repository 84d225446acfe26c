/*
 * slides.ini, which has settings for the files in its folder and below. Nothing here touches a
 * file. The `?` of a glob stands for one character only if LC_CTYPE is C.UTF-8.
 */
#pragma once

#include "config/keys.h"
#include "config/look.h"
#include "spec/calendar.h"

#define SLIDES_INI "slides.ini"

/* A file that goes past one of these is not used at all. */
#define SLIDES_INI_BYTE_LIMIT (8 << 20)
#define SLIDES_INI_LINE_LIMIT 250000 /* sections and keys */
#define SLIDES_INI_GLOB_LIMIT 1000

enum slides_ini_name {
    SLIDES_INI_NO,
    SLIDES_INI_YES,     /* in any letter case, and also with the .txt that Notepad adds */
    SLIDES_INI_MISNAMED /* such as slides.ini.rtf, which is not read */
};

/* Whether a file of this name is a slides.ini, or was meant to be one. */
enum slides_ini_name slides_ini_name(const char *name);

/* Whether a folder that has both reads `name` rather than `other`, which may be empty. */
bool slides_ini_name_wins(const char *name, const char *other);

#define SLIDES_FOLDED_SIZE (2 * PATH_MAX)

/* Writes the form in which names are compared: lower case, composed, and with no look-alikes. */
void slides_fold_name(char folded[SLIDES_FOLDED_SIZE], const char *name);

struct slides_section {
    const char *name; /* without its quotes and escapes */
    bool is_glob;
    int line;              /* of its header, from 1. LF, CRLF and CR each end a line */
    struct entry *entries; /* every key line as it was typed, with its line, faulty or not */
    size_t count;

    struct slides_values *values; /* private */
};

/* Whether a mistake in it leaves unclear when its files should play. */
bool slides_section_is_withheld(const struct slides_section *section);

struct slides_ini {
    struct slides_section *sections;
    size_t count;
    bool listed;          /* [*] has order = listed */
    bool unusable;        /* it is no text, or past a limit; it then has no sections */
    struct report report; /* each is "PATH:LINE: key: what is wrong" */

    /* Private. */
    char *path, *text;
    struct slides_index *index;
};

/*
 * Parses a file's bytes. `path` is only for the messages. `transitions` are the names that
 * `transition` may use; with NULL, any name that is no path passes. NULL when out of memory.
 */
struct slides_ini *slides_ini_parse(const void *bytes, size_t size, const char *path,
                                    const struct names *transitions);
void slides_ini_destroy(struct slides_ini *ini);

/*
 * Notes a file or subfolder that is in the folder. Call it for each before any look-up: a section
 * that spells one exactly then no longer applies to others, such as A.png beside a.png. Returns
 * whether a section names it.
 */
bool slides_ini_note_file(struct slides_ini *ini, const char *name);

/*
 * After that, reports each section that names none of the noted files. Its file may have been
 * deleted, so that is only a warning, unless it looks like a slip for one of the `unnamed` slides.
 */
void slides_ini_report_unmatched(struct slides_ini *ini, const struct names *unnamed);

/* Whether a section's name is a page or a path, which that leaves to be checked with these. */
bool slides_is_path(const char *name);

/* The file that a typed name stands for, also without its ending if `by_stem`; or NULL. */
const char *slides_name_among(const char *typed, const struct names *files, bool by_stem);

/* A file whose name differs from the typed one only by its ending or a letter or two; or NULL. */
const char *slides_name_meant(const char *typed, const struct names *files);

/* Reports a section that names no file: as a mistake if there is one that it has `meant`. */
void slides_report_no_file(struct slides_ini *ini, const struct slides_section *section,
                           const char *meant);

/* Reports a section as a mistake. */
void slides_report_no_effect(struct slides_ini *ini, const struct slides_section *section,
                             const char *why);

/* What the sections say about one file. It borrows from them. */
struct slide_keys {
    const struct entry *given[KEY_LIMIT]; /* by slides_key_name(): the valid line that wins */
    struct calendar calendar;
    struct turns turns;
    bool withheld; /* a mistake concerns when it plays, so it plays only if nothing else can */
};

/* The keys' names, from 0 up to the first NULL. */
const char *slides_key_name(size_t index);

/* How many of them are look keys, which come first. */
size_t slides_look_key_count(void);

/* The key that a typed name stands for, as `dates` for `Date`; or NULL. */
const char *slides_key_meant(const char *typed);

/* Sets keys that say nothing. */
void slide_keys_init(struct slide_keys *keys);

/*
 * Puts the keys of the sections that match `path` on top of `keys`. The path is from the ini file's
 * folder; `page` is that of a PDF, or 0. For a file in a subfolder, call it for each slides.ini on
 * the way there, the outermost first.
 */
void slides_ini_look_up(const struct slides_ini *ini, const char *path, int page,
                        struct slide_keys *keys);

#define SLIDES_UNLISTED SIZE_MAX

/*
 * The section that gives a file or subfolder its place under `order = listed`: the first that names
 * it, else the first glob but [*] that matches it. SLIDES_UNLISTED without one, or without that
 * order. A folder plays by rising place, and by natural_compare() within one.
 */
size_t slides_ini_place(const struct slides_ini *ini, const char *name);

/* Whether the section names this file or subfolder and no other: [a.png], or [a] for the only one.
 */
bool slides_ini_names(const struct slides_ini *ini, size_t section, const char *name);

/*
 * The file's text in UTF-8, with its lines as they are and no byte order mark. `*guessed` is set if
 * it was read as Windows-1252. Free it. NULL with the error.
 */
char *slides_ini_decode(const void *bytes, size_t size, bool *guessed, struct error *error);

/*
 * Whether a line, which ends with the text or at a line end, starts a section. One that has lost
 * its brackets does too, since its keys must not go to the section before.
 */
bool slides_is_header(const char *line);

/* What goes between the brackets of a section for just this file, whatever its name. Free it. */
char *slides_ini_spell_name(const char *name);

/* What goes after `key = ` to give this value. Free it. NULL if no line can hold it. */
char *slides_ini_spell_value(const char *value);
