/* A folder with its slides.ini, as they are at this moment. Hold the folders' lock. */
#pragma once

#include "config/slides_ini.h"
#include "edit/ini_edit.h"
#include "folder.h"

/* Sections and keys. The daemon takes more, but they would not fit in this program's memory. */
#define INI_FILE_LINE_LIMIT 40000

struct ini_file {
    struct folder folder;
    struct ini_text text;    /* in UTF-8. Edit it, then call ini_file_parse() or ini_file_save() */
    struct slides_ini *ini;  /* what it says; its sections have the same numbers as the text's */
    struct error unreadable; /* why it is taken to be empty, and cannot be edited; or empty */

    /* Private. */
    const char *encoding;
    uint64_t version, hash; /* of the file on the disk, and of the text that it holds */
    const struct names *transitions;
};

/*
 * Reads both. It does not fail for an unreadable slides.ini. `transitions` is as for
 * slides_ini_parse(). Close it either way.
 */
bool ini_file_read(struct http_request *request, struct ini_file *file, const char *folder,
                   const struct names *transitions);

/* The same, for a change to the settings: an unreadable slides.ini fails it. */
bool ini_file_edit(struct http_request *request, struct ini_file *file, const char *folder,
                   const struct names *transitions);
void ini_file_close(struct ini_file *file);

/* Reads the folder's entries again, after one has come or gone. */
bool ini_file_refresh(struct http_request *request, struct ini_file *file);

/* Brings `ini` up to date with the text. */
bool ini_file_parse(struct http_request *request, struct ini_file *file);

/* Replaces the whole text, and parses it. */
bool ini_file_set_text(struct http_request *request, struct ini_file *file, const char *text);

/* Parses the text and, if it has changed, writes it in the encoding that the file had. */
bool ini_file_save(struct http_request *request, struct ini_file *file);

uint64_t ini_file_hash(const struct ini_file *file);

/* Replies that an edit of the text has failed. Returns false. */
bool ini_file_fail(struct http_request *request, const struct error *error);

/* The header line for just this file, with the text's line ending if `ended`. Free it. */
char *ini_file_header(const struct ini_file *file, const char *name, bool ended);

/* Whether the section is [*]. */
bool section_is_for_all(const struct slides_section *section);

/* Whether a line that slides_ini_look_up() has given stands in a section that names the file. */
bool ini_file_is_own(const struct ini_file *file, const struct entry *entry, const char *name);
