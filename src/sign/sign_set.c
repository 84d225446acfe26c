#include "sign/sign_set.h"

#include <stdlib.h>
#include <sys/random.h>

#include "control/reply.h"
#include "media/media.h"
#include "outputs.h"
#include "util/log.h"
#include "util/text.h"

/* The time zone has changed, and with it the times of schedules. */
static void on_time_zone(void *data)
{
    struct sign_set *set = data;
    for (size_t i = 0; i < set->count; i++)
        player_note_time_zone(set->at[i]->player);
    context_wake(&set->context);
}

bool sign_set_init(struct sign_set *set, const struct sign_context *context)
{
    set->context = *context;
    set->listing_hashes = json_object();
    set->setting_errors = json_array();
    time_zone_init(&set->time_zone, context->loop, on_time_zone, set);
    loader_on_asset(context->sources.loader, context->listener->wake, context->data);
    return set->listing_hashes && set->setting_errors &&
           clock_monitor_init(&set->clock, context->loop, context->listener->wake, context->data);
}

void sign_set_finish(struct sign_set *set)
{
    outputs_close(set);
    for (size_t i = 0; i < set->count; i++)
        sign_destroy(set->at[i]);
    free(set->at);
    config_generation_destroy(set->context.generation);
    blender_destroy(set->context.blender);
    json_decref(set->listing_hashes);
    json_decref(set->setting_errors);
    time_zone_finish(&set->time_zone);
    clock_monitor_finish(&set->clock);
    *set = (struct sign_set){0};
}

struct sign **sign_set_find(const struct sign_set *set, const char *name)
{
    for (size_t i = 0; i < set->count; i++)
        if (name_equal(sign_name(set->at[i]), name))
            return &set->at[i];
    return NULL;
}

/*
 * Sends the `listing` event if the playlist's slides have changed. A watch also reports when only a
 * source's problem has changed, and again after each reload.
 */
static void announce_listing(struct sign_set *set, const struct watched_playlist *watched)
{
    const struct listing *listing = watched->listing;
    uint64_t hash = listing->ini_version;
    for (size_t i = 0; i < listing->count; i++)
        hash = hash_mix(hash, listing->entries[i].id ^ listing->entries[i].version);
    json_t *name = json_text(watched->playlist->name), *digest = json_integer((json_int_t)hash);
    const char *key = json_string_value(name);
    if (!json_equal(json_object_get(set->listing_hashes, key), digest)) {
        json_object_set(set->listing_hashes, key, digest);
        json_t *event = event_create("listing", clock_now());
        json_object_update_new(
            event, json_pack("{sOsI}", "playlist", name, "count", (json_int_t)listing->count));
        context_emit(&set->context, event);
    }
    json_decref(digest);
    json_decref(name);
}

/* A playlist has a new listing. The players get it only if its config is the one in force. */
static void on_listed(void *data, const struct watched_playlist *watched)
{
    struct sign_set *set = data;
    if (watched->generation == set->context.generation) {
        announce_listing(set, watched);
        for (size_t i = 0; i < set->count; i++)
            player_set_listing(set->at[i]->player, watched->playlist, watched->listing);
    }
    context_wake(&set->context);
}

struct config_generation *sign_set_prepare(struct sign_set *set, struct config *config)
{
    return config_generation_create(config, set->context.sources.loader, on_listed, set);
}

/* Makes the blender anew. Kernels that the CPU lacks are a faulty setting, and others stand in. */
static void replace_blender(struct sign_set *set, const struct daemon_config *config)
{
    struct error error;
    struct blender *blender = blender_create(config->simd, config->threads, &error);
    if (!blender) {
        error_set(&error, "simd: %s", error.text);
        log_error("%s", error.text);
        json_array_append_new(set->setting_errors, json_text(error.text));
        blender = blender_create(SIMD_AUTO, config->threads, &error);
    }
    if (blender) {
        blender_destroy(set->context.blender);
        set->context.blender = blender;
    }
}

/* The seed of a new sign's shuffle: the one in the state file, else a random one. */
static uint64_t choose_seed(const struct sign_set *set, const char *name)
{
    const struct saved_display *saved =
        saved_state_display(state_file_loaded(set->context.state_file), name);
    if (saved && saved->has_seed)
        return saved->seed;
    /* Without waiting for entropy, which a board is short of at boot. */
    uint64_t seed = clock_wall();
    if (getrandom(&seed, sizeof(seed), GRND_NONBLOCK) < 0)
        seed ^= clock_now();
    return seed;
}

/* Keeps, creates and destroys signs until there is one for each display of the config. */
static bool match_signs_to_config(struct sign_set *set)
{
    const struct config *config = sign_set_config(set);
    struct sign **signs = calloc(config->display_count, sizeof(struct sign *));
    if (!signs)
        return false;
    for (size_t i = 0; i < config->display_count; i++) {
        struct sign **kept = sign_set_find(set, config->displays[i].name);
        signs[i] = kept ? *kept : NULL;
    }
    /* The set is empty meanwhile, so that no listener comes upon a sign that has been freed. */
    struct sign **old = set->at;
    size_t old_count = set->count, count = 0;
    set->at = signs;
    set->count = 0;
    for (size_t k = 0; k < old_count; k++) {
        bool stays = false;
        for (size_t i = 0; i < config->display_count; i++)
            stays |= signs[i] == old[k];
        if (!stays)
            sign_destroy(old[k]);
    }
    free(old);
    for (size_t i = 0; i < config->display_count; i++) {
        const struct display_config *display = &config->displays[i];
        struct sign *sign = signs[i];
        if (!sign) {
            sign = sign_create(&set->context, display, choose_seed(set, display->name));
        } else if (!sign_configure(sign, display)) {
            sign_destroy(sign);
            sign = NULL;
        }
        if (sign)
            signs[count++] = sign;
    }
    set->count = count;
    return count == config->display_count;
}

bool sign_set_apply(struct sign_set *set, struct config_generation *generation)
{
    struct sign_context *context = &set->context;
    struct config_generation *old = context->generation;
    const struct daemon_config *before = old ? &old->config->daemon : NULL;
    const struct daemon_config *after = &generation->config->daemon;
    if (old && !outputs_same(old->config, generation->config))
        outputs_close(set);
    context->generation = generation;
    if (!before || before->simd != after->simd || before->threads != after->threads)
        replace_blender(set, after);
    media_set_decoder(context->sources.media, after->decoder);
    play_log_set_path(context->play_log, after->play_log);
    if (old)
        state_file_set_path(context->state_file, after->state_file);
    else
        state_file_load(context->state_file, after->state_file);

    bool ok = context->blender && match_signs_to_config(set);
    /* Before the listings, since a player takes a saved position only until it has one. */
    if (ok)
        state_file_restore(context->state_file);
    for (size_t i = 0; ok && i < generation->config->playlist_count; i++)
        if (generation->playlists[i].listing)
            on_listed(set, &generation->playlists[i]);
    config_generation_destroy(old);
    return ok && (set->display || outputs_open(set));
}

usec_t sign_set_update(struct sign_set *set, struct moment at)
{
    usec_t deadline = FOREVER;
    for (size_t i = 0; i < set->count; i++)
        deadline = sooner(deadline, sign_update(set->at[i], at));
    deadline = sooner(deadline, outputs_update_power(set, at));
    deadline = sooner(deadline, outputs_update_brightness(set, at));
    outputs_update_tvs(set, at.now);
    for (size_t i = 0; i < set->count; i++)
        deadline = sooner(deadline, sign_overlays_update(set->at[i], at));
    for (size_t i = 0; i < set->count; i++)
        deadline = sooner(deadline, sign_draw(set->at[i]));
    for (size_t i = 0; i < set->count; i++)
        sign_announce_state(set->at[i], at.now);
    return deadline;
}

usec_t sign_set_update_play_log(struct sign_set *set, usec_t now)
{
    usec_t deadline = FOREVER;
    for (size_t i = 0; i < set->count; i++) {
        struct sign *sign = set->at[i];
        bool showing = sign_state(sign) == SIGN_SHOWING;
        deadline =
            sooner(deadline, play_track_update(&sign->play_track, showing, sign->powered, now));
    }
    return sooner(deadline, play_log_update(set->context.play_log, now));
}

void sign_set_lend(struct sign_set *set, bool lent)
{
    struct sign_context *context = &set->context;
    if (lent == context->lent)
        return;
    context->lent = lent;
    context->listener->handing_over(context->data);
    display_set_lent(set->display, lent);
    context_wake(context);
}
