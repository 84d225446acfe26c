/*
 * Slows the guessing of the password and of the setup code. An address that keeps failing has to
 * wait, up to a minute for each try. When many fail, all tries take turns, one a second. No
 * wait outlasts the guessing by more than a minute, and sessions and tokens are never held up.
 */
#pragma once

#include "address.h"

/*
 * Counts a try as failed, and waits for its turn. Returns 0, or for a try that is refused, the
 * seconds until the next may be made.
 */
int throttle_try(const union address *address);

/* The try was right after all. */
void throttle_succeeded(const union address *address);
