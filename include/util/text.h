/* Names, paths and text. Nothing here depends on the locale or touches a file. */
#pragma once

#include "util/base.h"

#define SPACES " \t\r\n\v\f"

/* A name's character in its normal form: names ignore ASCII letter case, and `_` equals `-`. */
char name_fold(char c);

/* As strcmp(), on the normal forms. */
int name_compare(const char *a, const char *b);

/* Whether the normal forms are the same. */
bool name_equal(const char *a, const char *b);

/* Finds what a mistyped name may have meant: set `typed`, offer each candidate, read `best`. */
struct nearest {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    int distance;
};

/* Makes the candidate `best` if it is the closest so far, and close enough. */
void nearest_offer(struct nearest *nearest, const char *candidate);
/* Adds "; did you mean ...?" to the error if there is a best. Returns false. */
bool nearest_suggest(const struct nearest *nearest, struct error *error);

/* `path` as seen from `folder`, or from the working directory if that is NULL. Free it. */
char *path_absolute(const char *folder, const char *path);

/* All of a path up to and with its last slash. Free it. */
char *path_folder(const char *path);

/* A glob that matches only this text. Free it. */
char *text_escape_glob(const char *text);

/* Skips white space, including the no-break spaces that come with text from a web page. */
const char *text_skip_spaces(const char *text);
/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* The length in bytes of the character at `text`; 0 at the end or where it is not UTF-8. */
size_t text_character_size(const char *text);
bool text_is_utf8(const char *text);
/* A copy in which each byte that is not UTF-8 has become U+FFFD. Free it. */
char *text_valid_utf8(const char *text);
