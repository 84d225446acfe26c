/*
 * Writes files on a thread of its own, in the order given, so that a slow card or a full disk never
 * holds up a frame. Failures are logged. The thread starts with the first job.
 */
#pragma once

#include <stdbool.h>

struct writer;

struct writer *writer_create(void);

/* Waits a short while for what is still to be written. */
void writer_destroy(struct writer *writer);

/* Opens the file each time, which is what logrotate needs. Owns `text`, which may be NULL. */
void writer_append(struct writer *writer, const char *path, char *text);

/* After a power cut the file is either the old one or the new one. Owns `text` likewise. */
void writer_replace(struct writer *writer, const char *path, char *text);

/* The same with the content of a regular file. The descriptor is duplicated. */
void writer_copy(struct writer *writer, const char *path, int fd);

/* Deletes the file if it is there. */
void writer_remove(struct writer *writer, const char *path);
