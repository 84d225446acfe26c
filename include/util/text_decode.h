/* A text file as editors save it. */
#pragma once

#include "util/base.h"

/*
 * The bytes as UTF-8, with their lines as they are and no byte order mark. They may be UTF-8,
 * UTF-16 or Windows-1252; the last sets `*guessed`. Free it. NULL with the error.
 */
char *text_decode(const void *bytes, size_t size, bool *guessed, struct error *error);
