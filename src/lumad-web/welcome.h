/*
 * What a new sign's fallback screen says: the page's address with a one-time code until a password
 * is set, and then the address alone until there are slides.
 */
#pragma once

#include "address.h"

/* Call it before any thread starts. */
void welcome_make_code(void);

/* Prints the page's address and the code on standard output. */
void welcome_start(const union address *bound, bool self_made_certificate);

/* Keeps the notice up to date: with the address, the daemon's restarts, password and slides. */
void welcome_update(void);

/* Takes the notice down. */
void welcome_stop(void);

/* Whether this is the code. Spaces and dashes do not count. Any thread may ask. */
bool welcome_is_code(const char *typed);
