/* A screen group with a real player and loader, but with simulated outputs and a simulated clock.
 */
#pragma once

#include "../loader/fixture.h"

#include "compose/screen_group.h"
#include "counter.h"

#define WIDTH 70
#define HEIGHT 45
#define PERIOD (20 * MSEC) /* of the first output */

/* The slides "/a" and "/b" open as these moving sources; any other path is a file. */
#define COUNTER_A ((struct counter_spec){{WIDTH, HEIGHT}, 100 * MSEC, 'a', false})
#define COUNTER_B ((struct counter_spec){{WIDTH, HEIGHT}, 40 * MSEC, 'b', false})

struct fake_output {
    struct output output;
    usec_t period;
    uint32_t buffers[2][HEIGHT][WIDTH];
    struct surface surfaces[2];
    int back;
    usec_t flip_at; /* FOREVER while no frame is on its way */

    uint32_t screen[HEIGHT][WIDTH]; /* what a viewer sees */
    int frames;
};

struct rig {
    struct config *config;
    struct player *player;
    struct blender *blender;
    struct screen_group *group;
    usec_t total_cost;
    struct fake_output outputs[2];
    size_t output_count;

    usec_t (*before_draw)(void); /* optional: a part of each pass, which returns its deadline */

    usec_t now, deadline;
    int passes;      /* of the event loop */
    int allocations; /* by the project's own code */
    int transitions_ended;
};

extern struct rig rig;

/* It starts with one output. The teardown fails a test that leaks a source. */
int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

void rig_add_output(usec_t period);

/* One pass of the event loop, as after any event. */
void rig_pass(void);

/* Lets time go by. As in the daemon, a pass runs only at a flip or a deadline. */
void rig_run(usec_t duration);

/* Starts a transition to a slide that then stays. No time goes by while it loads. */
void rig_show(const char *path, const char *transition, bool now);
