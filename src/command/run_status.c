/* The handlers of `status`, `health` and `stats`. */
#include <math.h>
#include <time.h>

#include "command/call.h"
#include "command/dispatcher.h"
#include "command/handlers.h"
#include "control/reply.h"
#include "overlay.h"

/* The output that a screen has or had last, or null if it never had one. */
static json_t *describe_screen(const struct screen *screen)
{
    const struct output *output = screen_last_output(screen);
    if (!output->backend)
        return json_null();
    return json_pack("{sssosisisfsi}", "backend", output->backend, "connector",
                     json_text(output->connector), "width", output->size.width, "height",
                     output->size.height, "refresh_hz", round(output->refresh_hz * 100) / 100,
                     "rotate", screen_viewport(screen)->rotate);
}

/* The word for what sort of slide a step has; NULL for no step. */
static const char *kind_of(const struct step *step)
{
    if (!step->id)
        return NULL;
    if (step->clip.info.kind != CLIP_NONE)
        return "video";
    return step->slide.page ? "page" : step->slide.image[0] || step->slide.art ? "picture" : "text";
}

/* How far a clip has got in its present pass; null for any other slide. */
static json_t *describe_position(const struct step_clip *clip, usec_t now)
{
    if (clip->info.kind == CLIP_NONE)
        return json_null();
    return json_integer(playback_position(&clip->playback, now) % clip->info.length / MSEC);
}

/* The keys `alert`, `role`, `kind`, `text` and `position_ms`, which describe the step's slide. */
static json_t *describe_content(const struct sign *sign, const struct step *step, usec_t now)
{
    static const char *const roles[] = {
        [ROLE_SLIDE] = "slide", [ROLE_MESSAGE] = "message", [ROLE_FALLBACK] = "fallback"};
    const struct slide_spec *slide = &step->slide;
    bool has_words = step->role == ROLE_MESSAGE && slide->text[0];
    return json_pack("{sbsosososo}", "alert", sign_alert(sign) != NULL, "role",
                     json_text(roles[step->role]), "kind", json_text(kind_of(step)), "text",
                     json_text(has_words ? slide->text : NULL), "position_ms",
                     describe_position(&step->clip, now));
}

/* The keys of `status` that each display has. */
static json_t *describe_sign(const struct sign *sign, struct moment at)
{
    const struct player *player = sign->player;
    const struct step *step = player_latest_step(player);
    const struct screen *first = screen_group_first(sign->screens);
    size_t number = player_slide_number(player, at.wall);
    usec_t remaining = step->id ? player_remaining(player, at) : FOREVER;
    json_t *outputs = json_array();
    for (const struct screen *screen = first; screen; screen = screen_next(screen))
        if (screen_output(screen))
            json_array_append_new(outputs, describe_screen(screen));
    json_t *described =
        json_pack("{sssbsososIsIsosssisoso}", "state", sign_state_words[sign_state(sign)], "paused",
                  player_paused(player), "scene", json_text(step->id ? step->name : NULL),
                  "playlist", json_text(player_playlist(player)->name), "index", (json_int_t)number,
                  "count", (json_int_t)player_slide_count(player, at.wall), "remaining_ms",
                  remaining == FOREVER ? json_null() : json_integer(remaining / MSEC), "power",
                  power_words[sign->power_mode], "queued", (int)player_queue_length(player),
                  "display", describe_screen(first), "outputs", outputs);
    const struct playlist *chosen = player_position(player).chosen;
    json_object_set_new(described, "chosen", json_text(chosen ? chosen->name : NULL));
    json_object_set_new(described, "total", json_integer((json_int_t)player_slide_total(player)));
    json_object_set_new(described, "tv",
                        json_string(tv_power_name(tv_control_status(&sign->tv)->power)));
    json_object_update_new(described, dimmer_describe(&sign->dimmer));
    json_object_set_new(described, "partner",
                        json_text(step->slide.partner[0] ? step->slide.partner : NULL));
    json_object_set_new(described, "overlays", overlays_describe(sign));
    json_object_update_new(described, describe_content(sign, step, at.now));
    return described;
}

/* The time that schedules go by, as in 2027-03-28T18:30:00. */
static json_t *describe_local_time(usec_t wall)
{
    time_t seconds = (time_t)(wall / SECOND);
    struct tm local;
    char text[32];
    bool known = localtime_r(&seconds, &local) && strftime(text, sizeof(text), "%FT%T", &local);
    return json_text(known ? text : NULL);
}

/* The keys of `status` that concern the daemon as a whole. */
static json_t *describe_daemon(const struct dispatcher *dispatcher, usec_t now)
{
    struct sign_set *signs = dispatcher->signs;
    const struct config *config = sign_set_config(signs);
    json_t *playlists = json_array();
    for (size_t i = 0; i < config->playlist_count; i++)
        json_array_append_new(playlists, json_text(config->playlists[i].name));
    return json_pack("{sosssssOsssosI}", "playlists", playlists, "simd",
                     simd_name(blender_simd(signs->context.blender)), "clock",
                     clock_status_name(clock_status(&signs->clock, now)), "errors",
                     signs->setting_errors, "version", LUMAD_VERSION, "host", json_host(),
                     "uptime_ms", (json_int_t)((now - dispatcher->started_at) / MSEC));
}

/* Looks for problems now, and adds `health` and `problems` to the reply. */
static void add_health(struct call *call, struct targets targets, struct moment at)
{
    struct health *health = call->dispatcher->health;
    health_check(health, at);
    json_object_update_new(call->reply,
                           health_describe(health, targets.count == 1 ? targets.at[0] : NULL));
}

/* `health`. */
void run_health(struct call *call, struct targets targets)
{
    add_health(call, targets, moment_now());
    call_end(call, NULL);
}

/* `status`. The top level describes the first sign; `displays` is added where signs have names. */
void run_status(struct call *call, struct targets targets)
{
    struct moment at = moment_now();
    json_object_update_new(call->reply, describe_sign(targets.at[0], at));
    json_object_update_new(call->reply, describe_daemon(call->dispatcher, at.now));
    json_object_set_new(call->reply, "local_time", describe_local_time(at.wall));
    add_health(call, targets, at);
    if (*sign_name(targets.at[0]) || targets.count > 1) {
        json_t *displays = json_array();
        for (size_t i = 0; i < targets.count; i++) {
            const struct sign *sign = targets.at[i];
            json_t *display = json_pack("{so}", "name", json_text(sign_name(sign)));
            json_object_update_new(display, describe_sign(sign, at));
            json_object_update_new(display, health_describe(call->dispatcher->health, sign));
            json_object_del(display, "problems");
            json_array_append_new(displays, display);
        }
        json_object_set_new(call->reply, "displays", displays);
    }
    call_end(call, NULL);
}

/* `stats`, added up over the signs. */
void run_stats(struct call *call, struct targets targets)
{
    struct frame_stats sum = {.refreshes_per_frame = 1};
    uint64_t transitions = 0, skipped = 0;
    for (size_t i = 0; i < targets.count; i++) {
        struct frame_stats stats = screen_group_stats(targets.at[i]->screens);
        transitions += targets.at[i]->transitions;
        skipped += targets.at[i]->skipped;
        sum.frames += stats.frames;
        sum.missed += stats.missed;
        sum.dropped += stats.dropped;
        sum.blends += stats.blends;
        sum.blend_sum += stats.blend_sum;
        sum.blend_max = MAX_OF(sum.blend_max, stats.blend_max);
        sum.refreshes_per_frame = MAX_OF(sum.refreshes_per_frame, stats.refreshes_per_frame);
    }
    json_object_update_new(
        call->reply,
        json_pack("{sIsIsIsIsIsfsfsi}", "frames", (json_int_t)sum.frames, "missed",
                  (json_int_t)sum.missed, "dropped", (json_int_t)sum.dropped, "transitions",
                  (json_int_t)transitions, "skipped", (json_int_t)skipped, "blend_ms_avg",
                  (double)sum.blend_sum / MSEC / (double)MAX_OF(sum.blends, 1), "blend_ms_max",
                  (double)sum.blend_max / MSEC, "refreshes_per_frame", sum.refreshes_per_frame));
    call_end(call, NULL);
}
