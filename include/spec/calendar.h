/* When something is on, and how often a slide has its turn. */
#pragma once

#include "util/value.h"

/* In local time. */
struct calendar {
    bool limited;    /* any of the keys was given */
    uint8_t days;    /* bit 0 is Sunday, as in tm_wday */
    int from, until; /* seconds into the day; until <= from runs past midnight */
    struct date_range dates;
};

#define CALENDAR_ALWAYS \
    ((struct calendar){ \
        .days = 0x7f, .until = DAY_SECONDS, .dates = {false, DAY_EARLIEST, DAY_LATEST}})

#define EVERY_LIMIT 1000

/* The keys `enabled` and `every`. Zeroed, a slide plays once in each round. */
struct turns {
    bool disabled;
    int every; /* it is out of the round, and comes after each this many slides; or 0 */
};
