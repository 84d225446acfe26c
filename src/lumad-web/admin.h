/* What the command line does to the credentials. A running server follows at once. */
#pragma once

#include "util/base.h"

/* Asks twice on a terminal, and else reads the first line of standard input. */
bool admin_set_password(struct error *error);

/* Prints the token. */
bool admin_new_token(const char *name, struct error *error);

void admin_list_tokens(void);
