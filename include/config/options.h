/* Long options, on a command line or on the socket. They share names and parsers with ini keys. */
#pragma once

#include "util/base.h"

/* `key` has no dashes in front. Names match as ini keys do: in any case, with `_` as `-`. */
struct setting {
    const char *key, *value;
};

enum option_kind {
    OPTION_UNKNOWN,
    OPTION_FLAG, /* a yes/no: on its own it means yes, and it takes a value only after `=` */
    OPTION_VALUE,
};

struct options {
    struct setting *settings; /* keys in lower case with `-` */
    size_t setting_count;
    const char **arguments;
    size_t argument_count;
};

/*
 * Sorts words into `--key value`, `--key=value` and arguments; `--` ends the options. `shorts` maps
 * letters to keys, as in {{"c", "config"}, {0}}; with NULL, `-x` is an argument. Values point into
 * `words`. Call options_finish() after a failure too.
 */
bool options_parse(struct options *options, const char *const *words, size_t count,
                   enum option_kind (*kind_of)(const char *key, const void *data), const void *data,
                   const struct setting *shorts, struct error *error);
void options_finish(struct options *options);

/* The last value given for `key`, or NULL. */
const char *options_get(const struct options *options, const char *key);

/* Reads a yes/no option, and leaves `flag` alone if it is not given. */
bool options_flag(const struct options *options, const char *key, bool *flag, struct error *error);
