/* What passes between the broker and the daemon. */
#pragma once

#include "settings.h"

/* Runs until SIGTERM or SIGINT. Returns the exit status. */
int bridge_run(const struct settings *settings);
