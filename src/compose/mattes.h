/* What the player and `health` have to know of the track mattes that a group's screens hold. */
#pragma once

#include "compose/mask_faults.h"
#include "screen_private.h"

/* Tells the player how long the upcoming step's matte is. True if that is news. */
bool mattes_report_length(struct player *player, const struct screen *screens);

/*
 * Records the mattes of the running transition that have failed. `sweep_ended` says that its sweep
 * is over on every screen: only a matte that has played well to there loses its fault.
 */
void mattes_note_faults(const struct player *player, const struct screen *screens,
                        struct mask_faults *faults, bool sweep_ended);
