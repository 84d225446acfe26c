/*
 * Edits the text of an ini file, and leaves everything else as it is: other lines, comments, line
 * endings, a byte order mark, and bytes that are not UTF-8. Lines are read by the daemon's parser.
 *
 * A section is given by its number: every line that starts with `[` counts, from 0. After a
 * failure the text may be half edited, and is good only for ini_text_finish().
 */
#pragma once

#include "config/document.h"

/* As a section's number: none was found, or the end of the file. */
#define INI_NO_SECTION SIZE_MAX

struct ini_text {
    char *bytes; /* never NULL, and ended by a NUL */
    size_t length;
    bool lax_headers; /* as in slides.ini, a line such as `a.png]` starts a section too */
};

/* Copies the bytes. Fails if they are not text, or more than the daemon would read. */
bool ini_text_init(struct ini_text *text, const char *bytes, size_t length, struct error *error);

/* The same for an open file, which it closes. With -1 and an errno of ENOENT the text is empty. */
bool ini_text_read(struct ini_text *text, int fd, struct error *error);

void ini_text_finish(struct ini_text *text);

/* The line ending that the text uses first. */
const char *ini_newline(const struct ini_text *text);

size_t ini_edit_count(const struct ini_text *text);

/* The first section from number `from` on that the daemon reads as [KIND NAME]. */
size_t ini_edit_find(const struct ini_text *text, enum section_kind kind, const char *name,
                     size_t from);

/* Adds an empty [KIND NAME] at the end, and returns its number. INI_NO_SECTION on failure. */
size_t ini_edit_add(struct ini_text *text, enum section_kind kind, const char *name,
                    struct error *error);

/* Inserts whole sections, as they are, before a section and the comments right above it. */
bool ini_edit_insert(struct ini_text *text, size_t before, const char *lines, struct error *error);

/* Replaces the line of a section's header. A comment on it moves to a line of its own. */
bool ini_edit_set_header(struct ini_text *text, size_t section, const char *header,
                         struct error *error);

/*
 * Gives a key one value, or with NULL none. Lines that use another name for the key count as its
 * own. The value is quoted where it has to be, and refused if it would not read back the same.
 */
bool ini_edit_set(struct ini_text *text, size_t section, const char *key, const char *value,
                  struct error *error);

/* The same for a key that adds up, such as `text`: each line of the value becomes an entry. */
bool ini_edit_set_lines(struct ini_text *text, size_t section, const char *key, const char *value,
                        struct error *error);

/* The same for one value that the caller has already quoted, by other rules than lumad.ini's. */
bool ini_edit_set_spelled(struct ini_text *text, size_t section, const char *key,
                          const char *spelled, struct error *error);

/* Removes a section's header and entries. Its comments stay. */
bool ini_edit_remove(struct ini_text *text, size_t section, struct error *error);

/* Moves a section, with the comments right above it, before another. */
bool ini_edit_move(struct ini_text *text, size_t section, size_t before, struct error *error);

/* Puts all the sections in a new order, in one pass. `order` has each one's number once. */
bool ini_edit_arrange(struct ini_text *text, const uint32_t *order, struct error *error);

/* A section's header and entries, without comments. Free it. NULL when out of memory. */
char *ini_edit_copy(const struct ini_text *text, size_t section);
