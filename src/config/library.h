/* The transitions that have a name. */
#pragma once

#include "parts.h"
#include "transition_keys.h"

struct library_entry {
    const char *name, *summary;
    const struct section *section; /* the user's, else `builtin` */
    struct section builtin;        /* without entries where there is none of this name */
};

struct transition_library {
    struct library_entry *members;
    size_t count;
    struct section overrides; /* with its own copy of the text */
};

/* The transition of that name, or NULL. */
const struct library_entry *library_find(const struct config *config, const char *name);
/* Whether `name` is a transition or can be a mask file. */
bool library_check_name(const struct config *config, const char *name, struct error *error);

/* The built-in transition that other players call by this name, or else the name itself. */
const char *transition_alias(const char *name);

/* The error for an unknown name, once all known ones have been offered. Returns false. */
bool error_no_such_transition(const struct nearest *nearest, struct error *error);

/* Reports what is wrong with a user's section, or does nothing in it. */
void transition_check(const struct config *config, const struct section *section,
                      struct report *report);
