#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "admin.h"
#include "client/connection.h"
#include "guard.h"
#include "page.h"
#include "paths.h"
#include "server.h"
#include "subscription.h"
#include "util/log.h"
#include "util/text.h"
#include "util/timer.h"
#include "welcome.h"

#define EXIT_USAGE 2
#define DEFAULT_LISTEN ":8443"
#define DEFAULT_SLIDES "/srv/lumad"
#define DEFAULT_DATA "/var/lib/lumad-web/private"

struct paths paths;

static const char help[] =
    "Usage: lumad-web [OPTION]...\n"
    "Serves a page from which to run a lumad sign, and the same for scripts.\n\n"
    "  --listen ADDRESS:PORT   by default " DEFAULT_LISTEN ", which is every address\n"
    "  --socket PATH           the daemon's socket\n"
    "  --slides FOLDER         where uploads go; by default " DEFAULT_SLIDES "\n"
    "  --data FOLDER           for secrets; by default " DEFAULT_DATA "\n"
    "  --certificate FILE      your own certificate, in place of a self-made one\n"
    "  --key FILE              its key, unless that is in the same file\n"
    "  --host NAME             another name that the sign goes by; it may be repeated\n\n"
    "These do one thing and end. A server that is running follows at once.\n"
    "  --set-password          ask for it, or read standard input; signs everyone out\n"
    "  --new-token NAME        print a token for a script\n"
    "  --list-tokens\n"
    "  --revoke-token NAME\n"
    "  --help, --version\n\n"
    "Exit status: 0 done, 1 failed, 2 bad usage.";

static enum option_kind kind_of(const char *key, const void *data)
{
    (void)data;
    static const char *const flags[] = {"help", "version", "set-password", "list-tokens"};
    static const char *const values[] = {"listen", "socket",      "slides",
                                         "data",   "certificate", "key",
                                         "host",   "new-token",   "revoke-token"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(key, flags[i]) == 0)
            return OPTION_FLAG;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strcmp(key, values[i]) == 0)
            return OPTION_VALUE;
    return OPTION_UNKNOWN;
}

static const char *option_or(const struct options *options, const char *key, const char *otherwise)
{
    const char *value = options_get(options, key);
    return value ? value : otherwise;
}

static bool make_private_folder(const char *path, struct error *error)
{
    if ((mkdir(path, 0700) == 0 || errno == EEXIST) && access(path, R_OK | X_OK) == 0)
        return true;
    return error_set(error, "%s: %s%s", path, strerror(errno),
                     errno == EACCES ? "; use sudo, or name another folder with --data" : "");
}

static bool find_paths(const struct options *options, struct error *error)
{
    const char *socket = options_get(options, "socket"), *cache = getenv("CACHE_DIRECTORY");
    char *slides = path_absolute(NULL, option_or(options, "slides", DEFAULT_SLIDES));
    for (size_t end = slides ? strlen(slides) : 0; end > 1 && slides[end - 1] == '/'; end--)
        slides[end - 1] = 0;
    paths.slides = slides;
    const char *real = slides ? realpath(slides, NULL) : NULL;
    paths.real_slides = real ? real : slides;
    paths.socket = socket ? socket : connection_default_path();
    paths.data = path_absolute(NULL, option_or(options, "data", DEFAULT_DATA));
    paths.cache = cache && *cache == '/' ? cache : path_absolute(paths.data, "cache");
    paths.page = page_find_folder();
    if (!paths.slides || !paths.socket || !paths.data || !paths.cache)
        return error_set(error, "out of memory");
    return make_private_folder(paths.data, error);
}

static int on_tick(sd_event_source *timer, uint64_t time, void *data)
{
    (void)time, (void)data;
    peers_expire();
    subscription_update(sd_event_source_get_event(timer));
    welcome_update();
    malloc_trim(0); /* what closed connections have left in the heap */
    timer_set(timer, SECOND);
    return 0;
}

/* Returns a loop that ends at SIGTERM and SIGINT, or NULL. */
static sd_event *create_loop(void)
{
    sd_event *loop = NULL;
    if (sd_event_new(&loop) < 0 ||
        sd_event_add_signal(loop, NULL, SIGTERM | SD_EVENT_SIGNAL_PROCMASK, NULL, NULL) < 0 ||
        sd_event_add_signal(loop, NULL, SIGINT | SD_EVENT_SIGNAL_PROCMASK, NULL, NULL) < 0)
        return sd_event_unref(loop);
    sd_event_set_watchdog(loop, true);
    return loop;
}

static bool serve(const struct options *options, union address *address, struct error *error)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* to sort and match names as the daemon does */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Else each thread would get a heap of its own, and large blocks would be kept once freed. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 64 << 10);

    union address reachable;
    address_reachable(address, &reachable);
    struct certificate certificate = {0};
    guard_init(&certificate, options);
    welcome_make_code();
    sd_event *loop = create_loop();
    sd_event_source *tick = loop ? timer_add(loop, SD_EVENT_PRIORITY_NORMAL, on_tick, NULL) : NULL;
    bool ok = (tick || error_set(error, "cannot make an event loop")) &&
              make_private_folder(paths.cache, error) &&
              certificate_init(&certificate, options_get(options, "certificate"),
                               options_get(options, "key"), &reachable, error) &&
              server_start(loop, address, &certificate, error);
    if (ok) {
        welcome_start(address, certificate.self_made);
        sd_notify(0, "READY=1");
        timer_set(tick, 0);
        ok = sd_event_loop(loop) >= 0 || error_set(error, "the event loop has failed");
    }
    server_stop();
    subscription_stop();
    welcome_stop();
    certificate_finish(&certificate);
    sd_event_source_unref(tick);
    sd_event_unref(loop);
    return ok;
}

static bool run(const struct options *options, union address *address, struct error *error)
{
    const char *new_token = options_get(options, "new-token");
    const char *revoked = options_get(options, "revoke-token");
    bool set_password = false, list = false;
    if (!options_flag(options, "set-password", &set_password, error) ||
        !options_flag(options, "list-tokens", &list, error) || !find_paths(options, error))
        return false;
    if (!set_password && !new_token && !revoked && !list)
        return serve(options, address, error);
    bool ok = (!set_password || admin_set_password(error)) &&
              (!revoked || credentials_end(revoked, error) == CREDENTIALS_OK) &&
              (!new_token || admin_new_token(new_token, error));
    if (ok && list)
        admin_list_tokens();
    return ok;
}

static bool check_usage(const struct options *options, struct error *error)
{
    if (options->argument_count)
        return error_set(error,
                         options_get(options, "set-password")
                             ? "--set-password asks for the password, or reads standard input"
                             : "it takes no argument");
    return !options_get(options, "key") || options_get(options, "certificate") ||
           error_set(error, "--key needs --certificate");
}

int main(int argc, char **argv)
{
    static const struct setting shorts[] = {{"h", "help"}, {0}};
    struct options options;
    union address address;
    struct error error;
    int status = 0;
    if (!options_parse(&options, (const char *const *)argv + 1, argc - 1, kind_of, NULL, shorts,
                       &error) ||
        !check_usage(&options, &error) ||
        !address_parse(option_or(&options, "listen", DEFAULT_LISTEN), &address, &error)) {
        log_error("%s (see lumad-web --help)", error.text);
        status = EXIT_USAGE;
    } else if (options_get(&options, "help")) {
        puts(help);
    } else if (options_get(&options, "version")) {
        puts("lumad-web " LUMAD_VERSION);
    } else if (!run(&options, &address, &error)) {
        log_error("%s", error.text);
        status = 1;
    }
    options_finish(&options);
    return status;
}
