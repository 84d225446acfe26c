/* `play-log`: one line of JSON for each slide that has reached the screen. */
#pragma once

#include "lumad/sign.h"

void playlog_add(const struct sign *sign, const struct step *step);
