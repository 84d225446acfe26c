/* Members of JSON objects that may be missing, or of another type. */
#pragma once

#include <jansson.h>

/* A member that is a string, or "". */
static inline const char *member_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}
