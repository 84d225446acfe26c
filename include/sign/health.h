/* Whether the signs do their job: keeps the list of problems, and announces its changes. */
#pragma once

#include "sign/sign_set.h"

/* Its owner sets `signs`, and zeroes the rest. */
struct health {
    struct sign_set *signs;
    json_t *problems;  /* as last announced; NULL before the first check */
    usec_t allowed_at; /* the earliest time for health_update() to check again */
    usec_t recheck_at;
};

/* Looks for problems now, and sends the `health` event if they have changed. */
void health_check(struct health *health, struct moment at);

/* Calls health_check() about twice a second at most. Returns when it is next needed. */
usec_t health_update(struct health *health, struct moment at);

/* `health` and `problems` as of the last check: of one sign and the daemon, or with NULL of all. */
json_t *health_describe(const struct health *health, const struct sign *sign);

/* Frees the list of problems. */
void health_finish(struct health *health);
