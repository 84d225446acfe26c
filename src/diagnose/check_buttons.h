/* `lumad --check`, for the buttons: whether their files exist, and their areas lie in those. */
#pragma once

#include "check_files.h"
#include "sign/config_generation.h"

/* Checks the `scene` and the `area` of one button. */
void check_button(const struct check *check, const struct config_generation *generation,
                  const struct button *button);
