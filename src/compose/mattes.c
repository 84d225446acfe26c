#include "mattes.h"

#include "source/mask.h"

bool mattes_report_length(struct player *player, const struct screen *screens)
{
    struct source matte = screens->steps[STEP_UPCOMING].masks[0];
    return source_is_matte(matte) &&
           player_set_matte_length(player, source_status(matte).clip.length);
}

void mattes_note_faults(const struct player *player, const struct screen *screens,
                        struct mask_faults *faults, bool sweep_ended)
{
    if (!player_moving(player))
        return;
    int sweep = player_pose(player, 0).sweep;
    const struct mask_spec *spec =
        &player_step(player, STEP_INCOMING)->transition.sweeps[sweep].mask;
    bool played = sweep_ended;
    for (const struct screen *screen = screens; screen; screen = screen->next) {
        struct source matte = screen->steps[STEP_INCOMING].masks[sweep];
        struct source_status status = source_status(matte);
        if (status.state == ASSET_FAILED)
            mask_faults_add(faults, spec, status.error);
        played &= source_is_matte(matte) && screen->output;
    }
    if (played)
        mask_faults_remove(faults, spec);
}
