/* What [input] and the [button] sections need of each other. */
#pragma once

#include "parts.h"

/* Splits and checks an entry's command, and reports its warnings. The caller frees `words`. */
bool input_read_command(const struct build *build, const struct entry *entry,
                        struct input_binding *binding, struct error *error);

/* Adds the buttons to the config's `input`. False only when out of memory. */
bool buttons_build(struct build *build);
void buttons_finish(struct input_config *input);
