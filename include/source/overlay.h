/* A sheet as a source: a picture that stands still, a clock's faces, or a ticker that moves. */
#pragma once

#include "loader/overlay.h"
#include "source/source.h"

/* Where a ticker is, and how it goes on. It stops at either end of its sheet. */
struct ticker_motion {
    double position; /* see struct sheet_layout */
    usec_t time;     /* at which it is there */
    double speed;    /* pixels a second */
    /* Unless it is 0, the ticker moves by exactly `step` pixels with each refresh. */
    int step;
    usec_t period;
};

/* A ticker at `position`, which takes whole steps if its speed is within 1% of that. */
struct ticker_motion ticker_motion_at(double position, usec_t time, double speed, usec_t period);

/* Moves it on to `time`, unless it is there already. */
void ticker_motion_advance(struct ticker_motion *motion, usec_t time);

/* Which of a clock's faces is right at `wall`. Past the last one, it is their count. */
int clock_face_at(const struct sheet *sheet, usec_t wall);

/* Takes a reference to the sheet, which is ready. No source without memory. */
struct source source_overlay(struct sheet *sheet);

/* For a ticker. Each frame that is drawn updates it, and the caller may too. */
struct ticker_motion *source_ticker_motion(struct source source);

/* For a clock: how far the wall clock is ahead of the monotonic one. */
void source_set_wall_offset(struct source source, usec_t offset);
