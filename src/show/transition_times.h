/* How long the transitions of a list take. */
#pragma once

#include "config/config.h"

struct transition_times {
    usec_t longest;
    usec_t overlap; /* the least time for which one of them still shows the slide before */
};

/* An empty list stands for the default transition. */
struct transition_times transition_times_of(const struct config *config, const struct names *names);
