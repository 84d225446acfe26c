/* Configs from text, in a scratch folder that is also the working directory. */
#pragma once

#include "unit.h"

#include <string.h>

#include "config/transition.h"

#define SETTINGS(...) \
    (const struct setting[]){__VA_ARGS__}, COUNT_OF(((const struct setting[]){__VA_ARGS__}))

int fixture_setup(void **state);
int fixture_teardown(void **state);

void write_file(const char *path, const char *bytes, size_t size);
/* `path` inside the scratch folder; good until the next call. */
const char *inside(const char *path);

/* Each of these destroys the config before it. The text becomes etc/a.ini. */
const struct config *load_source(struct config_source source, const char *text);
const struct config *load(const char *text);
/* Fails on any finding. */
const struct config *load_clean(const char *text);

/* One line for each finding, "E " or "W " and then how its text starts after any "etc/a.ini:". */
void assert_findings(const struct report *report, const char *expected);
