#include "touch.h"

#include <math.h>

#include "command/call.h"
#include "command/handlers.h"
#include "control/reply.h"
#include "input/trigger.h"
#include "press_action.h"
#include "util/text.h"

/* How long a button stays lit after a tap, and at most under a finger that rests on it. */
#define TAP_HIGHLIGHT (200 * MSEC)
#define REST_HIGHLIGHT (2 * SECOND)

/* A tap this soon after another in the same place is the second half of a double tap. */
#define DOUBLE_TAP_TIME (400 * MSEC)

/* What a tap would do. */
struct aim {
    struct point at;
    const struct button *button; /* NULL where it is for the tap zones */
    enum step_slot slot;         /* of the slide that the button is on */
    bool dropped;
    bool deferred; /* it waits until that slide is up */
};

/* The sign under the touch screen. */
static struct sign *touched_sign(const struct presses *presses)
{
    return presses->dispatcher->signs->at[presses_config(presses)->display];
}

static const struct screen *touched_screen(const struct presses *presses)
{
    return screen_group_first(touched_sign(presses)->screens);
}

/* Its size as the viewer sees it. */
static struct size seen_size(const struct screen *screen)
{
    struct rect window = screen_viewport(screen)->window;
    return (struct size){window.width, window.height};
}

/* Whether the button's `scene` names the step's scene or file. */
static bool names_step(const struct button *button, const struct step *step)
{
    for (size_t i = 0; i < button->slide_count; i++) {
        const struct button_slide *slide = &button->slides[i];
        if (slide->path ? button_slide_is_file(slide, step->slide.image, step->slide.page)
                        : name_equal(slide->name, step->name))
            return true;
    }
    return false;
}

/* Such a button means "touch anywhere", so it also takes the bars around its picture. */
static bool is_whole_picture(const struct picture_area *area)
{
    return area->left.value == 0 && area->top.value == 0 && area->width.is_fraction &&
           area->width.value >= 1 && area->height.is_fraction && area->height.value >= 1;
}

static bool covers(const struct screen *screen, enum step_slot slot, const struct button *button,
                   struct point at)
{
    struct area area;
    struct size size = seen_size(screen);
    double x = CLAMP_TO(at.x * size.width, 0.5, size.width - 0.5);
    double y = CLAMP_TO(at.y * size.height, 0.5, size.height - 0.5);
    return screen_locate(screen, slot, &button->area, &area) &&
           (is_whole_picture(&button->area) ||
            (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height));
}

/* The button at that place on a step's slide. The slide's own come first, and then the later. */
static const struct button *button_at(const struct presses *presses, enum step_slot slot,
                                      struct point at)
{
    const struct input_config *input = presses_config(presses);
    const struct step *step = player_step(touched_sign(presses)->player, slot);
    const struct button *general = NULL;
    for (size_t i = input->button_count; step->id && !step->failed && i-- > 0;) {
        const struct button *button = &input->buttons[i];
        bool applies = button->slide_count ? names_step(button, step) : !general;
        if (!applies || !covers(touched_screen(presses), slot, button, at))
            continue;
        if (button->slide_count)
            return button;
        general = button;
    }
    return general;
}

static bool is_double_tap(const struct presses *presses, struct point at, usec_t now)
{
    const struct touch *touch = &presses->touch;
    struct stroke between = {
        .reach = {fabs(at.x - touch->last_tap.x), fabs(at.y - touch->last_tap.y)}};
    return now < touch->double_tap_until &&
           stroke_is_tap(&between, seen_size(touched_screen(presses)));
}

static struct aim take_aim(const struct presses *presses, struct point at, usec_t now)
{
    enum sign_state state = sign_state(touched_sign(presses));
    struct aim aim = {at, .slot = STEP_INCOMING};
    /* The second half of a double tap was meant for the page that is leaving. */
    if (state == SIGN_TRANSITION && !is_double_tap(presses, at, now))
        aim.button = button_at(presses, STEP_INCOMING, at);
    if (!aim.button && (state == SIGN_TRANSITION || state == SIGN_SHOWING))
        aim = (struct aim){at, button_at(presses, STEP_CURRENT, at), .slot = STEP_CURRENT};
    if (!aim.button)
        return aim;
    const struct input_binding *binding = &aim.button->binding;
    bool blocked = press_is_dropped(presses, binding);
    aim.deferred = blocked && aim.slot == STEP_INCOMING && !presses->touch.deferred.step_id &&
                   !press_meets_alert(presses, binding);
    aim.dropped = blocked && !aim.deferred;
    return aim;
}

/* The command of the button or the tap zone that is aimed at, or NULL. */
static const struct input_binding *binding_of(const struct presses *presses, struct aim aim)
{
    const struct input_config *input = presses_config(presses);
    return aim.button ? &aim.button->binding
                      : input_binding(input, gesture_tap_trigger(aim.at, input));
}

/*
 * A cut is over before the second half of a double tap, which must not press what the new page has
 * in that place. Where that is the same button or zone, someone is leafing through pages.
 */
static bool slips_onto_next_page(const struct presses *presses, struct aim aim, usec_t now)
{
    const struct touch *touch = &presses->touch;
    return is_double_tap(presses, aim.at, now) && binding_of(presses, aim) != touch->tapped &&
           player_step(touched_sign(presses)->player, STEP_CURRENT)->id != touch->tapped_step_id;
}

/* Lights the button that takes the press. With none, nothing stays lit. */
static void light(const struct presses *presses, struct aim aim, usec_t length)
{
    struct sign *sign = touched_sign(presses);
    bool lit = aim.button && !aim.dropped;
    screen_group_highlight(sign->screens, aim.slot, lit ? &aim.button->area : NULL, aim.at, length);
    context_wake(sign->context);
    /* The next update pass may cut to another slide before it draws. */
    if (lit)
        sign_draw(sign);
}

/* Adds where the finger is to the members of an event. */
static json_t *with_place(json_t *members, struct point at)
{
    json_object_update_new(
        members, json_pack("{sfsf}", "x", round(at.x * 1e4) / 1e4, "y", round(at.y * 1e4) / 1e4));
    return members;
}

/*
 * Acts on a tap, in fractions of the screen as it is seen. `reply` gets its event's members, and is
 * NULL for a real finger. Only that can slip: a script taps the next page on purpose.
 */
static void tap(struct presses *presses, struct point at, usec_t now, json_t *reply)
{
    const struct sign *sign = touched_sign(presses);
    const struct config *config = context_config(sign->context);
    struct aim aim = take_aim(presses, at, now);
    int trigger = aim.button ? TRIGGER_TAP : gesture_tap_trigger(at, &config->input);
    const struct input_binding *binding = binding_of(presses, aim);
    if (!aim.button)
        aim.dropped = press_is_dropped(presses, binding);
    if (!reply && slips_onto_next_page(presses, aim, now)) {
        aim.dropped = true;
        aim.deferred = false;
    } else {
        presses->touch.last_tap = at;
        presses->touch.double_tap_until = now + DOUBLE_TAP_TIME;
        presses->touch.tapped_step_id = player_step(sign->player, STEP_CURRENT)->id;
        presses->touch.tapped = binding;
    }

    json_t *members = with_place(press_describe(trigger, binding, aim.dropped), at);
    json_object_set_new(members, "button", json_text(aim.button ? aim.button->name : NULL));
    json_object_set_new(members, "deferred", json_boolean(aim.deferred));
    json_object_update(reply, members);
    press_announce(presses, members, now);
    /* A tap that is dropped leaves the one before it lit. */
    if (aim.button && !aim.dropped)
        light(presses, aim, TAP_HIGHLIGHT);
    if (aim.deferred)
        presses->touch.deferred = (struct deferred_tap){
            player_step(sign->player, STEP_INCOMING)->id, aim.button, config->loaded_at, at};
    else if (!aim.dropped)
        press_run(presses, binding, true);
}

/* `tap`. It is a finger, so the command that it sets off is the ini file's, whoever has asked. */
void run_tap(struct call *call, struct targets targets)
{
    (void)targets;
    struct presses *presses = call->dispatcher->presses;
    if (call->dispatcher->signs->context.lent) {
        call_end(call, "the screen is lent to another program");
        return;
    }
    usec_t now = clock_now();
    press_note_activity(presses, now);
    tap(presses, call->operands.point, now, call->reply);
    call_end(call, NULL);
}

/* Acts on a swipe or a long press, which no button takes. */
static void run_gesture(const struct presses *presses, int trigger, const struct point *at,
                        usec_t now)
{
    const struct input_binding *binding = input_binding(presses_config(presses), trigger);
    bool dropped = press_is_dropped(presses, binding);
    json_t *members = press_describe(trigger, binding, dropped);
    press_announce(presses, at ? with_place(members, *at) : members, now);
    if (!dropped)
        press_run(presses, binding, true);
}

/* The finger is no longer on its way to a tap or a long press. */
static void end_rest(struct presses *presses)
{
    if (presses->touch.lights_button)
        light(presses, (struct aim){0}, 0);
    presses->touch.lights_button = presses->touch.rests = false;
}

void touch_follow(struct presses *presses, const struct press *press, usec_t now)
{
    struct touch *touch = &presses->touch;
    const struct input_config *input = presses_config(presses);
    /* A touch that also came as a click must not run two commands. */
    if (press->clicked && input_binding(input, BTN_LEFT))
        return;
    const struct screen *screen = touched_screen(presses);
    struct size panel = screen_last_output(screen)->size;
    int rotate = screen_viewport(screen)->rotate;
    struct point at = gesture_upright(press->stroke.start, rotate);
    bool is_tap = stroke_is_tap(&press->stroke, panel);
    if (press->finger != FINGER_MOVED || !is_tap)
        end_rest(presses);

    if (press->finger == FINGER_DOWN) {
        struct aim aim = take_aim(presses, at, now);
        touch->rests = true;
        touch->was_long_press = false;
        touch->down = at;
        touch->down_at = now;
        touch->lights_button =
            aim.button && !aim.dropped && !slips_onto_next_page(presses, aim, now);
        if (touch->lights_button)
            light(presses, aim, REST_HIGHLIGHT);
        context_wake(&presses->dispatcher->signs->context);
    } else if (press->finger == FINGER_UP && !touch->was_long_press) {
        int trigger = gesture_trigger(&press->stroke, panel, rotate, input);
        if (is_tap)
            tap(presses, at, now, NULL);
        else if (trigger)
            run_gesture(presses, trigger, NULL, now);
    }
}

/* Runs the tap that waits for its page, once that is up. It lapses if anything else comes first. */
static void run_deferred(struct presses *presses)
{
    const struct sign *sign = touched_sign(presses);
    struct deferred_tap waiting = presses->touch.deferred;
    if (!waiting.step_id || player_step(sign->player, STEP_INCOMING)->id == waiting.step_id)
        return;
    presses->touch.deferred = (struct deferred_tap){0};
    bool is_up = player_step(sign->player, STEP_CURRENT)->id == waiting.step_id &&
                 player_phase(sign->player) != PHASE_CLOSED &&
                 !player_starts_from_frozen(sign->player);
    if (!is_up || sign->context->lent ||
        context_config(sign->context)->loaded_at != waiting.config_loaded_at ||
        press_meets_alert(presses, &waiting.button->binding))
        return;
    light(presses, (struct aim){waiting.at, waiting.button, .slot = STEP_CURRENT}, TAP_HIGHLIGHT);
    press_run(presses, &waiting.button->binding, true);
}

usec_t touch_update(struct presses *presses, usec_t now)
{
    struct touch *touch = &presses->touch;
    run_deferred(presses);
    const struct input_config *input = presses_config(presses);
    if (!presses->seat)
        end_rest(presses);
    if (!touch->rests || !input_binding(input, TRIGGER_LONG_PRESS))
        return FOREVER;
    if (now < touch->down_at + input->long_press_time)
        return touch->down_at + input->long_press_time;
    end_rest(presses);
    touch->was_long_press = true;
    press_note_activity(presses, now);
    run_gesture(presses, TRIGGER_LONG_PRESS, &touch->down, now);
    return FOREVER;
}
