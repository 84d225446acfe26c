/* Callbacks only note what has happened, and wake the loop. One update pass then acts on all of it.
 */
#include "daemon.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "command/presses.h"
#include "command/state_collect.h"
#include "command/state_restore.h"
#include "control/listener.h"
#include "reload.h"
#include "store/photo_cache.h"
#include "util/log.h"
#include "util/timer.h"

/* Room for every client and for a file with every cue. */
#define DESCRIPTORS_WANTED 4096

struct daemon {
    sd_event *loop;
    sd_event_source *update; /* runs the update pass once, when it is enabled */
    sd_event_source *timer;  /* runs it at the soonest deadline that the last pass returned */
    bool flipped;            /* runs it as soon as the event that is being handled returns */

    struct loader *loader;
    struct media *media;
    struct state_file *state_file;
    struct play_log *play_log;
    struct photo_cache *photo_cache;
    struct listener listener;
    struct server *server; /* NULL without a socket */
    struct sign_set signs;
    struct health health;
    struct dispatcher dispatcher;
    struct presses presses;
    struct reload reload;
    struct self_test *self_test; /* NULL for the daemon proper */
};

/* The update pass. Each part does what is due, and returns when it is next needed. */
static int on_update(sd_event_source *source, void *data)
{
    (void)source;
    struct daemon *daemon = data;
    usec_t next = reload_update(&daemon->reload, clock_now());
    struct moment at = moment_now();
    next = sooner(next, sign_set_update(&daemon->signs, at));
    next = sooner(next, dispatcher_update(&daemon->dispatcher, at));
    next = sooner(next, presses_update(&daemon->presses, at.now));
    state_note_countdown(&daemon->dispatcher);
    next = sooner(next, state_file_update(daemon->state_file, at.now));
    next = sooner(next, sign_set_update_play_log(&daemon->signs, at.now));
    const struct config *config = sign_set_config(&daemon->signs);
    next = sooner(next, photo_cache_update(daemon->photo_cache, config, at.now));
    next = sooner(next, health_update(&daemon->health, at));
    if (daemon->self_test)
        next = sooner(next, self_test_update(daemon->self_test, &daemon->dispatcher, at.now));
    timer_set_at(daemon->timer, next);
    return 0;
}

/* A deadline has come. */
static int on_timer(sd_event_source *source, uint64_t time, void *data)
{
    (void)time;
    return on_update(source, data);
}

/* SIGHUP reloads, and the other signals end the loop. */
static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *data)
{
    (void)source;
    struct daemon *daemon = data;
    if (info->ssi_signo == SIGHUP)
        reload_begin(&daemon->reload);
    else
        sd_event_exit(daemon->loop, 0);
    return 0;
}

/* Asks for an update pass, which comes before any client is served again. */
static void wake(void *data)
{
    const struct daemon *daemon = data;
    sd_event_source_set_enabled(daemon->update, SD_EVENT_ONESHOT);
}

/* From a screen, once for each frame. */
static void on_flipped(void *data)
{
    struct daemon *daemon = data;
    daemon->flipped = true;
}

/* From the signs to the socket's subscribers. */
static void on_event(void *data, json_t *event)
{
    const struct daemon *daemon = data;
    server_broadcast(daemon->server, event);
}

/* From a sign to the call that gave it the change. */
static void on_change_done(void *data, const struct change *change, const char *error)
{
    struct daemon *daemon = data;
    dispatcher_change_done(&daemon->dispatcher, change, error);
}

/* A sign's cues go with it. */
static void on_sign_removing(void *data, struct sign *sign)
{
    (void)data;
    dispatcher_remove_sign(sign);
}

/* The input devices change hands with the screens. */
static void on_handing_over(void *data)
{
    struct daemon *daemon = data;
    presses_release(&daemon->presses);
}

/* The state file is about to save. */
static bool on_collect(void *data, struct saved_state *state)
{
    struct daemon *daemon = data;
    return state_collect(&daemon->dispatcher, state);
}

/* The state file has been read. */
static void on_restore(void *data, const struct saved_state *state, const char *path)
{
    struct daemon *daemon = data;
    state_restore(&daemon->dispatcher, state, path);
}

/* From the `reload` command to the reload. */
static void on_reload_command(void *data)
{
    struct daemon *daemon = data;
    reload_begin(&daemon->reload);
}

/* From the reload back to the `reload` commands that wait for it. */
static void on_reloaded(void *data, const char *error)
{
    struct daemon *daemon = data;
    dispatcher_reloaded(&daemon->dispatcher, error);
}

/* Creates the event loop with its signals, the update pass and the timer. */
static bool create_loop(struct daemon *daemon)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    /* A reader that has gone and a file past its quota are errors to report, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (sd_event_new(&daemon->loop) < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, signals[i]);
        sigprocmask(SIG_BLOCK, &set, NULL);
        if (sd_event_add_signal(daemon->loop, NULL, signals[i], on_signal, daemon) < 0)
            return false;
    }
    /* This loop draws the frames, so it is the one to feed the watchdog. */
    sd_event_set_watchdog(daemon->loop, true);
    daemon->timer = timer_add(daemon->loop, SD_EVENT_PRIORITY_NORMAL, on_timer, daemon);
    return daemon->timer &&
           sd_event_add_defer(daemon->loop, &daemon->update, on_update, daemon) >= 0;
}

/* Raises the soft limit on open files to DESCRIPTORS_WANTED, as far as the hard limit allows. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < DESCRIPTORS_WANTED) {
        limit.rlim_cur = MIN_OF(limit.rlim_max, DESCRIPTORS_WANTED);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* Starts to serve the socket. The show runs without one, unless another daemon has that path. */
static bool open_socket(struct daemon *daemon, const char *path, struct error *error)
{
    enum listen_result result = listener_init(&daemon->listener, path, error);
    if (result == LISTEN_TAKEN)
        return false;
    if (result == LISTEN_FAILED) {
        log_error("%s; the show runs without a socket", error->text);
        return true;
    }
    daemon->server =
        server_create(daemon->loop, daemon->listener.fd, &dispatcher_listener, &daemon->dispatcher);
    return daemon->server;
}

/* Creates the loader, the media, the stores and the set of signs, which has no config yet. */
static bool create_parts(struct daemon *daemon, bool once, struct error *error)
{
    static const struct state_file_listener state_listener = {on_collect, on_restore, wake};
    static const struct sign_listener sign_listener = {
        wake, on_event, on_change_done, on_sign_removing, on_handing_over, on_flipped};
    daemon->loader = loader_create(daemon->loop, error);
    daemon->media = media_create(daemon->loop, wake, daemon);
    daemon->play_log = play_log_create(daemon->loop, wake, daemon);
    daemon->state_file = state_file_create(daemon->loop, &state_listener, daemon);
    daemon->photo_cache = photo_cache_create(daemon->loop, daemon->loader, wake, daemon);
    struct sign_context context = {
        .listener = &sign_listener,
        .data = daemon,
        .loop = daemon->loop,
        .sources = {daemon->loader, daemon->media},
        .state_file = daemon->state_file,
        .play_log = daemon->play_log,
        .once = once,
    };
    return daemon->loader && daemon->media && daemon->play_log && daemon->state_file &&
           daemon->photo_cache && sign_set_init(&daemon->signs, &context);
}

/* Creates everything, and puts the first config to work. Owns the config. */
static bool start(struct daemon *daemon, const struct config_source *source, struct config *config,
                  bool once, struct error *error)
{
    error_set(error, "cannot start: out of memory or descriptors");
    raise_descriptor_limit();
    if (!create_loop(daemon) ||
        (!daemon->self_test && !open_socket(daemon, config->daemon.socket, error)) ||
        !create_parts(daemon, once, error)) {
        config_destroy(config);
        return false;
    }
    reload_init(&daemon->reload, source, &daemon->signs, on_reloaded, daemon);
    return reload_apply_first(&daemon->reload, config);
}

/* Stops serving clients, and removes the socket. */
static void close_socket(struct daemon *daemon)
{
    server_destroy(daemon->server);
    daemon->server = NULL;
    listener_finish(&daemon->listener);
}

/*
 * As sd_event_loop(), with the update pass straight after a flip. Going round the loop for it would
 * cost each frame two more system calls, one of which sets a timer that the pass replaces.
 */
static int run_loop(struct daemon *daemon)
{
    int code = 0;
    while (sd_event_get_state(daemon->loop) != SD_EVENT_FINISHED) {
        int result = sd_event_run(daemon->loop, UINT64_MAX);
        if (result < 0)
            return result;
        bool exiting = sd_event_get_exit_code(daemon->loop, &code) >= 0;
        while (daemon->flipped && !exiting) {
            daemon->flipped = false;
            sd_event_source_set_enabled(daemon->update, SD_EVENT_OFF);
            on_update(NULL, daemon);
        }
    }
    return code;
}

/* Runs the loop, and then saves the state and the play log. Returns the exit status. */
static int run(struct daemon *daemon)
{
    play_log_start(daemon->play_log);
    sd_notify(0, "READY=1\nSTATUS=Waiting for the first picture");
    int result = run_loop(daemon);
    if (result < 0)
        log_error("the event loop has failed: %s", strerror(-result));
    sd_notify(0, "STOPPING=1");
    if (daemon->self_test)
        self_test_describe_signs(daemon->self_test, &daemon->signs);

    state_note_countdown(&daemon->dispatcher);
    state_file_flush(daemon->state_file);
    close_socket(daemon);
    presses_release(&daemon->presses);
    for (size_t i = 0; i < daemon->signs.count; i++)
        play_track_finish(&daemon->signs.at[i]->play_track);
    play_log_stop(daemon->play_log);
    photo_cache_flush(daemon->photo_cache);
    return result != 0;
}

/* Frees whatever start() has created, each part before those that it uses. */
static void finish(struct daemon *daemon)
{
    close_socket(daemon);
    presses_finish(&daemon->presses);
    reload_finish(&daemon->reload);
    health_finish(&daemon->health);
    sign_set_finish(&daemon->signs);
    dispatcher_finish(&daemon->dispatcher);
    state_file_destroy(daemon->state_file);
    photo_cache_destroy(daemon->photo_cache);
    play_log_destroy(daemon->play_log);
    media_destroy(daemon->media);
    loader_destroy(daemon->loader);
    sd_event_source_unref(daemon->update);
    sd_event_source_unref(daemon->timer);
    sd_event_unref(daemon->loop);
}

int daemon_run(const struct config_source *source, struct config *config, bool once,
               struct self_test *self_test)
{
    struct daemon daemon = {
        .listener.fd = -1,
        .health.signs = &daemon.signs,
        .dispatcher = {.signs = &daemon.signs,
                       .health = &daemon.health,
                       .presses = &daemon.presses,
                       .source = source,
                       .started_at = clock_now(),
                       .reload = on_reload_command,
                       .data = &daemon},
        .presses.dispatcher = &daemon.dispatcher,
        .self_test = self_test,
    };
    struct error error;
    int status = 1;
    if (start(&daemon, source, config, once, &error))
        status = run(&daemon);
    else
        log_error("%s", error.text);
    finish(&daemon);
    return status;
}
