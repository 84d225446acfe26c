#include "rig.h"

#include <stdlib.h>
#include <string.h>

static const char ini[] =
    "[playlist]\nslide = /nothing\n"
    "[transition across]\nmask = wipe\nduration = 1s\n"
    "[transition blackout]\nstyle = curtain\ncolor = #102030\nduration = 1s\n";

struct rig rig;

/* The loader keeps the real time, since its children are real. */
static bool clock_is_simulated;

/* The linker's --wrap sends calls to these. */
__typeof__(clock_now) __real_clock_now, __wrap_clock_now;
__typeof__(source_open) __real_source_open, __wrap_source_open;
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);

usec_t __wrap_clock_now(void)
{
    return clock_is_simulated ? rig.now : __real_clock_now();
}

struct source __wrap_source_open(const struct source_context *context,
                                 const struct slide_request *request)
{
    const struct slide_spec *spec = request->spec;
    if (strcmp(spec->image, "/a") == 0)
        return counter_create(COUNTER_A);
    if (strcmp(spec->image, "/b") == 0)
        return counter_create(COUNTER_B);
    return __real_source_open(context, request);
}

void *__wrap_malloc(size_t size)
{
    rig.allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    rig.allocations++;
    return __real_calloc(count, size);
}

const struct surface *output_buffer(struct output *output)
{
    struct fake_output *fake = (struct fake_output *)output;
    return fake->flip_at == FOREVER ? &fake->surfaces[fake->back] : NULL;
}

usec_t output_next_refresh(const struct output *output, usec_t time)
{
    const struct fake_output *fake = (const struct fake_output *)output;
    return (time / fake->period + 1) * fake->period;
}

void output_present(struct output *output, const struct damage *damage)
{
    (void)damage;
    struct fake_output *fake = (struct fake_output *)output;
    assert_true(fake->flip_at == FOREVER);
    fake->flip_at = output_next_refresh(output, rig.now);
}

static void flip(struct fake_output *fake)
{
    memcpy(fake->screen, fake->buffers[fake->back], sizeof(fake->screen));
    fake->back = !fake->back;
    fake->flip_at = FOREVER;
    fake->frames++;
    screen_group_shown(&fake->output, rig.now);
}

void rig_add_output(usec_t period)
{
    struct fake_output *fake = &rig.outputs[rig.output_count++];
    fake->output =
        (struct output){.size = {WIDTH, HEIGHT}, .refresh_hz = (double)SECOND / (double)period};
    fake->period = period;
    fake->flip_at = FOREVER;
    for (int i = 0; i < 2; i++)
        fake->surfaces[i] =
            surface_of(&(struct frame){fake->buffers[i][0], {WIDTH, HEIGHT}, WIDTH});
    clock_is_simulated = true;
    screen_group_add_output(rig.group, &fake->output);
    clock_is_simulated = false;
}

void rig_pass(void)
{
    usec_t update_due = screen_group_update(rig.group, (struct moment){rig.now, rig.now});
    if (rig.before_draw)
        update_due = sooner(update_due, rig.before_draw());
    clock_is_simulated = true;
    usec_t draw_due = screen_group_draw(rig.group, rig.blender);
    clock_is_simulated = false;
    rig.deadline = MIN_OF(update_due, draw_due);
    assert_true(rig.deadline > rig.now); /* or the daemon would spin */
    rig.passes++;
}

void rig_run(usec_t duration)
{
    usec_t end = rig.now + duration;
    for (;;) {
        usec_t next = rig.deadline;
        for (size_t i = 0; i < rig.output_count; i++)
            next = MIN_OF(next, rig.outputs[i].flip_at);
        rig.now = MIN_OF(next, end);
        if (next > end)
            return;
        for (size_t i = 0; i < rig.output_count; i++)
            if (rig.outputs[i].flip_at == rig.now)
                flip(&rig.outputs[i]);
        rig_pass();
    }
}

void rig_show(const char *path, const char *transition, bool now)
{
    struct error error;
    struct change *change = change_create(CHANGE_SHOW);
    change->path = strdup(path);
    change->transition = strdup(transition);
    change->now = now;
    assert_true(look_set(&change->look, "hold", "forever", &error));
    assert_true(player_enqueue(rig.player, change));
    RUN_UNTIL((rig_pass(), player_change_is_ready(rig.player, change)));
    change_unref(change);
}

static void on_event(void *data, enum show_event event, usec_t time, const struct step *step,
                     const char *error)
{
    (void)data, (void)time, (void)step;
    assert_null(error);
    rig.transitions_ended += event == SHOW_TRANSITION_END;
    if (event == SHOW_INTERRUPTED)
        screen_group_freeze(rig.group, rig.blender);
}

static void on_done(void *data, const struct change *change, const char *error)
{
    (void)data, (void)change, (void)error;
}

int rig_setup(void **state)
{
    static const struct player_listener listener = {on_event, on_done};
    if (fixture_setup(state) != 0)
        return -1;
    struct error error;
    write_file("lumad.ini", ini);
    rig = (struct rig){.now = 1000 * SECOND, .deadline = FOREVER};
    rig.config = config_load(&(struct config_source){.file = in_folder("lumad.ini")});
    report_log(&rig.config->report);
    assert_int_equal(rig.config->report.errors, 0);
    /* Made a minute ago, so that its timeouts for the playlist's first listing are over. */
    rig.player =
        player_create(rig.config, rig.config->displays, 1, &listener, NULL, rig.now - 60 * SECOND);
    rig.blender = blender_create(SIMD_AUTO, 1, &error);
    rig.group = screen_group_create(rig.player, &(struct source_context){.loader = fix.loader},
                                    &rig.total_cost);
    rig_add_output(PERIOD);
    return 0;
}

int rig_teardown(void **state)
{
    screen_group_destroy(rig.group);
    player_destroy(rig.player);
    blender_destroy(rig.blender);
    config_destroy(rig.config);
    return fixture_teardown(state) || counters_alive;
}
