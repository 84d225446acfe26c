/* Tells formats apart by their first bytes. */
#pragma once

#include "source.h"

#define FORMAT_HEAD 4096

/* NULL where nothing here decodes the file; the error then says what the file is. */
const struct decoder *format_find(const uint8_t *head, size_t size, struct error *error);
