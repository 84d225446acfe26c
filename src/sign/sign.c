#include "sign/sign.h"

#include <stdlib.h>

#include "control/reply.h"
#include "host.h"
#include "show_events.h"
#include "util/log.h"

/* The network often comes up after the screen, so the host's address is read again and again. */
#define HOST_INTERVAL (5 * SECOND)
#define BROKEN_CLIP_LOG_INTERVAL (3600 * SECOND)

const char *const power_words[] = {"auto", "on", "off", NULL};
const char *const sign_state_words[] = {"starting", "showing",  "transition", "covered",
                                        "off",      "released", "no-display"};

void sign_emit(const struct sign *sign, json_t *event)
{
    if (*sign_name(sign))
        json_object_set_new(event, "display", json_text(sign_name(sign)));
    context_emit(sign->context, event);
}

enum sign_state sign_state(const struct sign *sign)
{
    const struct player *player = sign->player;
    if (sign->context->lent)
        return SIGN_RELEASED;
    if (!sign->powered)
        return SIGN_OFF;
    if (!player_visible(player))
        return SIGN_NO_DISPLAY;
    if (!screen_group_has_shown(sign->screens) || !player_has_picture(player))
        return SIGN_STARTING;
    if (player_moving(player))
        return SIGN_TRANSITION;
    return player_phase(player) == PHASE_CLOSED ? SIGN_COVERED : SIGN_SHOWING;
}

void sign_announce_state(struct sign *sign, usec_t now)
{
    enum sign_state state = sign_state(sign);
    bool alert = sign_alert(sign);
    if (state == sign->announced_state && alert == sign->announced_alert)
        return;
    if (state != sign->announced_state)
        sign->state_since = now;
    sign->announced_state = state;
    sign->announced_alert = alert;
    json_t *event = event_create("state", now);
    json_object_update_new(event,
                           json_pack("{sssb}", "state", sign_state_words[state], "alert", alert));
    sign_emit(sign, event);
}

const struct change *sign_alert(const struct sign *sign)
{
    const struct change *up = player_alert(sign->player), *unread = sign->retry.change;
    return !up && unread && unread->alert ? unread : up;
}

const struct change *sign_coming_alert(const struct sign *sign)
{
    return player_alert_after_queue(sign->player, sign_alert(sign));
}

/* Tells the play log that this step's slide is up. */
static void log_arrival(struct sign *sign, const struct step *step, usec_t time)
{
    const struct playlist *playlist = step_playlist(step);
    bool is_message = step->role == ROLE_MESSAGE;
    struct played_slide slide = {
        .scene = step->name,
        .partner = step->slide.partner[0] ? step->slide.partner : NULL,
        .playlist = playlist ? playlist->name : NULL,
        .text = is_message && step->slide.text[0] ? step->slide.text : NULL,
        .alert = is_message && step->origin->alert,
    };
    bool visible = sign->powered && !sign->context->lent && player_visible(sign->player);
    play_track_arrive(&sign->play_track, &slide, visible, time);
}

/* A damaged clip keeps its turn, and so breaks off in every round. */
static void log_broken_clip(struct sign *sign, const struct step *step, const char *error,
                            usec_t now)
{
    if (now >= sign->broken_clips_until) {
        log_once_reset(&sign->broken_clips);
        sign->broken_clips_until = now + BROKEN_CLIP_LOG_INTERVAL;
    }
    log_once(&sign->broken_clips, LEVEL_WARNING, "%s stopped early: %s", step->name, error);
}

/* Passes a player's event on to the screens, the play log, the state file and the subscribers. */
static void on_show_event(void *data, enum show_event kind, usec_t time, const struct step *step,
                          const char *error)
{
    struct sign *sign = data;
    const struct sign_context *context = sign->context;
    const struct player *player = sign->player;
    const struct step *current = player_step(player, STEP_CURRENT);
    switch (kind) {
    case SHOW_TRANSITION_START:
        play_track_leave(&sign->play_track, time);
        if (step->change && step->change->alert)
            state_file_mark_dirty(context->state_file, STATE_ALERT);
        if (context->once && player_is_changing_round(player))
            sd_event_exit(context->loop, 0);
        break;
    case SHOW_INTERRUPTED:
        screen_group_freeze(sign->screens, context->blender);
        sign->transitions++;
        break;
    case SHOW_TRANSITION_END:
        sign->transitions += player_has_picture(player);
        show_event_notify_systemd(step);
        if (step == player_step(player, STEP_INCOMING))
            log_arrival(sign, step, time);
        state_file_mark_dirty(context->state_file,
                              step->role != current->role ? STATE_COMMAND : STATE_PROGRESS);
        break;
    case SHOW_SKIPPED:
        sign->skipped++;
        log_warning("skipped %s: %s", step->name, error);
        if (step == current && !player_queue_length(player) &&
            (player_alert(player) || player_lasting_message(player)) && !step->slide.live)
            message_retry_later(&sign->retry, player_message(player),
                                player_remaining(player, moment_now()), error);
        break;
    case SHOW_CLIP_BROKE:
        sign->skipped++;
        log_broken_clip(sign, step, error, time);
        break;
    default:
        break;
    }
    sign_emit(sign, show_event_json(player, kind, time, step, error));
}

/* The player has ended or failed a change. */
static void on_change_done(void *data, const struct change *change, const char *error)
{
    struct sign *sign = data;
    const struct sign_context *context = sign->context;
    message_retry_change_done(&sign->retry, change, error);
    if (!error) {
        bool clears = change->kind == CHANGE_CLEAR;
        sign->commanded.scene = true;
        sign->commanded.playlist |= change->kind == CHANGE_PLAY;
        sign->commanded.alert |= change->alert || clears;
        state_file_mark_dirty(context->state_file, clears ? STATE_ALERT : STATE_COMMAND);
    }
    context->listener->change_done(context->data, change, error);
}

struct sign *sign_create(struct sign_context *context, const struct display_config *display,
                         uint64_t seed)
{
    static const struct player_listener listener = {on_show_event, on_change_done};
    struct sign *sign = malloc(sizeof(*sign));
    if (!sign)
        return NULL;
    *sign = (struct sign){
        .context = context,
        .play_track = {.log = context->play_log, .display = display->name},
        .powered = true,
        .state_since = clock_now(),
    };
    sign->player =
        player_create(context_config(context), display, seed, &listener, sign, clock_now());
    sign->retry = (struct message_retry){.context = context, .player = sign->player};
    sign->speaker = speaker_create(context->loop, context->listener->wake, context->data);
    if (sign->player && sign->speaker)
        sign->screens = screen_group_create(sign->player, &context->sources, &context->frame_cost);
    if (sign->screens) {
        screen_group_set_speaker(sign->screens, sign->speaker);
        sign_overlays_configure(sign);
        return sign;
    }
    speaker_destroy(sign->speaker);
    player_destroy(sign->player);
    free(sign);
    return NULL;
}

void sign_destroy(struct sign *sign)
{
    screen_group_destroy(sign->screens);
    sign_overlays_finish(&sign->overlays);
    speaker_destroy(sign->speaker);
    sign->context->listener->removing(sign->context->data, sign);
    play_track_finish(&sign->play_track);
    tv_control_finish(&sign->tv);
    dimmer_close(&sign->dimmer);
    player_destroy(sign->player);
    message_retry_clear(&sign->retry);
    free(sign);
}

bool sign_configure(struct sign *sign, const struct display_config *display)
{
    if (!player_configure(sign->player, context_config(sign->context), display, clock_now()))
        return false;
    sign->play_track.display = display->name;
    screen_group_configure(sign->screens);
    sign_overlays_configure(sign);
    speaker_forget_fault(sign->speaker);
    return true;
}

/* Gives the player the host's name and address, while its built-in fallback would show them. */
static void refresh_host(struct sign *sign, usec_t now)
{
    if (!player_wants_host(sign->player) || now < sign->host_due)
        return;
    struct host_label host = host_label_read();
    player_set_host(sign->player, &host);
    sign->host_due = now + HOST_INTERVAL;
}

usec_t sign_update(struct sign *sign, struct moment at)
{
    usec_t retry_due = message_retry_update(&sign->retry, at.now);
    refresh_host(sign, at.now);
    player_set_notice(sign->player, &sign->context->notice);
    const struct output *output = screen_output(screen_group_first(sign->screens));
    speaker_set_output(sign->speaker, player_display(sign->player)->audio_device,
                       output ? output->connector : NULL);
    usec_t deadline = screen_group_update(sign->screens, at);
    /* With --once, a playlist that has no second slide has had its round. */
    if (sign->context->once && player_is_idle(sign->player) &&
        player_clip_has_played(sign->player, at.now))
        sd_event_exit(sign->context->loop,
                      player_step(sign->player, STEP_CURRENT)->role == ROLE_FALLBACK);
    if (player_wants_host(sign->player))
        deadline = MIN_OF(deadline, sign->host_due);
    return MIN_OF(deadline, retry_due);
}

usec_t sign_draw(struct sign *sign)
{
    /* A frame that is begun while the loop exits would only flash, or be cut short in a recording.
     */
    int code;
    if (!sign->powered || sd_event_get_exit_code(sign->context->loop, &code) >= 0)
        return FOREVER;
    return screen_group_draw(sign->screens, sign->context->blender);
}
