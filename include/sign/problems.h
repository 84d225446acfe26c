/* Finds what needs a person, in the signs and in the daemon as a whole. */
#pragma once

#include "sign/sign_set.h"

/*
 * What is wrong at this moment, as an array in the form of `status`. Some states become a problem
 * by lasting: `recheck_at` is when the answer may change by itself, or FOREVER.
 */
json_t *problems_find(struct sign_set *set, struct moment at, usec_t *recheck_at);

/* The first schedule that an untrusted clock keeps from darkening the screen, or NULL. */
const struct schedule *problems_clock_schedule(const struct config *config);

#define CLOCK_PROBLEM                                                                       \
    "the clock is not trusted, so this schedule does not dim the screen or switch it off; " \
    "synchronize the clock, set it, or fit an RTC"
