/* `lumad --check`. */
#pragma once

#include "config/config.h"

/* Logs every fault of the config and of what it names, and prints the week. Owns the config. */
bool check_run(struct config *config);

/* What each display will play in the seven days from `wall`. */
struct edition;
void forecast_print(const struct edition *edition, usec_t wall);
