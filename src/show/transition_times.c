#include "transition_times.h"

#include "config/transition.h"
#include "spec/pose.h"

struct transition_times transition_times_of(const struct config *config, const struct names *names)
{
    struct transition_times times = {.overlap = DURATION_LIMIT};
    for (size_t i = 0; i < MAX_OF(names->count, 1); i++) {
        struct transition transition;
        struct report report = {0};
        const char *name = names->count ? names->at[i] : DEFAULT_TRANSITION;
        if (config_transition(config, name, NULL, 0, NULL, &transition, &report)) {
            times.longest = MAX_OF(times.longest, transition.duration);
            times.overlap = MIN_OF(times.overlap, transition_overlap(&transition));
        }
        report_finish(&report);
    }
    return times;
}
