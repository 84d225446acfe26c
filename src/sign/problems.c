#include "sign/problems.h"

#include <string.h>

#include "control/reply.h"

/* Of one kind; a folder of broken files must not swell every reply and event. */
#define PROBLEM_LIMIT 20
#define FIRST_PICTURE_TIMEOUT (15 * SECOND)
/* Nothing signals that the clock has become synchronized. */
#define CLOCK_POLL (10 * SECOND)

enum kind {
    KIND_DISPLAY,
    KIND_PLAYLIST,
    KIND_MESSAGE,
    KIND_FOLDER,
    KIND_FILE,
    KIND_MASK,
    KIND_OVERLAY,
    KIND_SETTING,
    KIND_CLOCK,
    KIND_STATE_FILE,
    KIND_PLAY_LOG,
    KIND_CEC,
    KIND_SOUND,
    KIND_COUNT,
};

static const char *const kind_words[KIND_COUNT] = {
    "display", "playlist", "message",    "folder",   "file", "mask", "overlay",
    "setting", "clock",    "state-file", "play-log", "cec",  "sound"};

enum severity { FAILING, WARNING };

struct search {
    struct moment at;
    usec_t recheck_at;
    json_t *found[2]; /* by severity */
    size_t counts[KIND_COUNT];
    const struct sign *sign; /* whose problems are being added, or NULL for the daemon's */
};

/* Appends a problem, whatever the limit. */
static void append(struct search *search, enum severity severity, enum kind kind,
                   const char *subject, const char *message)
{
    json_t *problem =
        json_pack("{sssososs}", "kind", kind_words[kind], "subject", json_text(subject), "message",
                  json_text(message), "health", severity == FAILING ? "failing" : "warning");
    if (search->sign && *sign_name(search->sign))
        json_object_set_new(problem, "display", json_text(sign_name(search->sign)));
    json_array_append_new(search->found[severity], problem);
}

/* Appends a problem unless its kind is at PROBLEM_LIMIT. A NULL message adds nothing. */
static void add(struct search *search, enum severity severity, enum kind kind, const char *subject,
                const char *message)
{
    if (message && search->counts[kind]++ < PROBLEM_LIMIT)
        append(search, severity, kind, subject, message);
}

/* Adds "and N more" for each kind that was past the limit, and starts counting anew. */
static void end_group(struct search *search)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        struct error more;
        if (search->counts[kind] > PROBLEM_LIMIT) {
            error_set(&more, "and %zu more", search->counts[kind] - PROBLEM_LIMIT);
            append(search, WARNING, kind, "", more.text);
        }
        search->counts[kind] = 0;
    }
}

/* Whether that time has come. If not, the search is to be repeated then. */
static bool has_come(struct search *search, usec_t time)
{
    if (time > search->at.now)
        search->recheck_at = MIN_OF(search->recheck_at, time);
    return time <= search->at.now;
}

/* Finds a screen that has been missing, or without a picture, for too long. */
static void find_in_screen(struct search *search, const struct sign *sign)
{
    enum sign_state state = sign->announced_state;
    const char *connector = screen_last_output(screen_group_first(sign->screens))->connector;
    if (state == SIGN_NO_DISPLAY && has_come(search, sign->state_since + SCREEN_TIMEOUT))
        add(search, FAILING, KIND_DISPLAY, connector,
            "there is no screen to draw on; the log says why");
    if (state == SIGN_STARTING && has_come(search, sign->state_since + FIRST_PICTURE_TIMEOUT))
        add(search, FAILING, KIND_DISPLAY, connector, "no picture has reached the screen yet");
}

struct playlist_search {
    struct search *search;
    enum severity playing_severity; /* of a `slide` line in the playlist that plays */
};

/* Adds a folder or a file that the player cannot read. */
static void add_playlist_problem(void *data, const struct playlist_problem *problem)
{
    const struct playlist_search *found = data;
    add(found->search, problem->is_in_playing ? found->playing_severity : WARNING,
        problem->is_folder ? KIND_FOLDER : KIND_FILE, problem->path, problem->cause);
}

/* Finds unreadable folders and files, and a playlist that has nothing to play. */
static void find_in_playlists(struct search *search, const struct sign *sign)
{
    const struct player *player = sign->player;
    enum sign_state state = sign->announced_state;
    bool stuck = player_is_stuck(player, search->at.wall);
    /* While the playlist is not meant to be seen, there is still time to mend it. */
    bool wanted = state != SIGN_OFF && state != SIGN_RELEASED && !player_message(player);
    enum severity severity = stuck && wanted ? FAILING : WARNING;
    player_for_each_problem(player, add_playlist_problem,
                            &(struct playlist_search){search, severity});
    if (stuck)
        add(search, severity, KIND_PLAYLIST, player_playlist(player)->name,
            "it has no slide that can play");
}

/* Finds all the problems of one sign. */
static void find_in_sign(struct search *search, const struct sign *sign)
{
    const struct change *unread = sign->retry.change;
    search->sign = sign;
    find_in_screen(search, sign);
    if (unread && sign->retry.error.text[0])
        add(search, unread->alert ? FAILING : WARNING, KIND_MESSAGE,
            unread->scene  ? unread->scene
            : unread->path ? unread->path
                           : "text",
            sign->retry.error.text);
    find_in_playlists(search, sign);
    const struct mask_faults *masks = screen_group_mask_faults(sign->screens);
    for (size_t i = 0; i < COUNT_OF(masks->at); i++)
        add(search, WARNING, KIND_MASK, masks->at[i].name, masks->at[i].cause);
    const char *connector = NULL, *too_dim = dimmer_problem(&sign->dimmer, &connector);
    add(search, WARNING, KIND_DISPLAY, connector, too_dim);
    for (size_t i = 0; i < sign->overlays.count; i++) {
        const struct sign_overlay *overlay = &sign->overlays.at[i];
        struct error problem;
        if (sign_overlay_problem(sign, overlay, &problem))
            add(search, WARNING, KIND_OVERLAY, overlay->config->name, problem.text);
    }
    const struct cec_status *cec = tv_control_status(&sign->tv);
    add(search, WARNING, KIND_CEC, cec->adapter, cec->fault.text[0] ? cec->fault.text : NULL);
    const char *device = player_display(sign->player)->audio_device;
    add(search, WARNING, KIND_SOUND, device ? device : "auto", speaker_fault(sign->speaker));
    end_group(search);
    search->sign = NULL;
}

/*
 * Adds an error of the config. It reads "file:line: what is wrong", and its place is the subject.
 */
static void add_setting(struct search *search, const char *text)
{
    const char *split = strstr(text, ": ");
    struct error place = {""};
    if (split)
        error_set(&place, "%.*s", (int)(split - text), text);
    add(search, WARNING, KIND_SETTING, place.text, split ? split + 2 : text);
}

static void add_slides_ini_note(void *search, bool warning, const char *text)
{
    if (!warning)
        add_setting(search, text);
}

const struct schedule *problems_clock_schedule(const struct config *config)
{
    for (size_t i = 0; i < config->schedule_count; i++) {
        const struct schedule *schedule = &config->schedules[i];
        if (schedule->off || (schedule->brightness && schedule->calendar.limited))
            return schedule;
    }
    return NULL;
}

/* Finds the problems that belong to no one sign. */
static void find_in_daemon(struct search *search, struct sign_set *set)
{
    const struct config *config = sign_set_config(set);
    for (size_t i = 0; i < json_array_size(set->setting_errors); i++)
        add_setting(search, json_string_value(json_array_get(set->setting_errors, i)));
    config_generation_for_each_note(set->context.generation, add_slides_ini_note, search);
    const struct schedule *night = problems_clock_schedule(config);
    if (night && clock_status(&set->clock, search->at.now) == CLOCK_STATUS_UNTRUSTED) {
        add(search, WARNING, KIND_CLOCK, night->name, CLOCK_PROBLEM);
        has_come(search, search->at.now + CLOCK_POLL);
    }
    add(search, WARNING, KIND_STATE_FILE, config->daemon.state_file,
        state_file_problem(set->context.state_file, search->at.now));
    add(search, WARNING, KIND_PLAY_LOG, config->daemon.play_log,
        play_log_problem(set->context.play_log, search->at.now));
    end_group(search);
}

json_t *problems_find(struct sign_set *set, struct moment at, usec_t *recheck_at)
{
    struct search search = {.at = at, .recheck_at = FOREVER, .found = {json_array(), json_array()}};
    for (size_t i = 0; i < set->count; i++)
        find_in_sign(&search, set->at[i]);
    find_in_daemon(&search, set);
    json_array_extend(search.found[FAILING], search.found[WARNING]);
    json_decref(search.found[WARNING]);
    *recheck_at = search.recheck_at;
    return search.found[FAILING];
}
