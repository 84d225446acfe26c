/*
 * The sections that belong to one file or subfolder, for when it moves or goes: those that name it,
 * one of its pages or something in it. Each function leaves the text parsed, and not saved.
 */
#pragma once

#include "ini_file.h"

/* The first that has keys, or NULL. With `only_parts`, the first for a page or something in it. */
const struct slides_section *ini_sections_find(const struct slides_ini *ini, const char *path,
                                               bool only_parts);

/* Those that have keys, without their comments. Free it. */
char *ini_sections_copy(struct http_request *request, const struct ini_file *file,
                        const char *name);

/* Appends such a copy, which was made for `old_name`, as the sections of `name`. */
bool ini_sections_add(struct http_request *request, struct ini_file *file, const char *copy,
                      const char *old_name, const char *name);

bool ini_sections_rename(struct http_request *request, struct ini_file *file, const char *old_name,
                         const char *name);

bool ini_sections_remove(struct http_request *request, struct ini_file *file, const char *name);
