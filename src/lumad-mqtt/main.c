#include <string.h>

#include "bridge.h"
#include "util/log.h"

#define EXIT_USAGE 2

static enum option_kind kind_of(const char *key, const void *data)
{
    (void)data;
    if (strcmp(key, "help") == 0 || strcmp(key, "version") == 0 || strcmp(key, "check") == 0)
        return OPTION_FLAG;
    return strcmp(key, "config") == 0 ? OPTION_VALUE : settings_option(key);
}

static void print_help(void)
{
    puts("Usage: lumad-mqtt [OPTION]...\n"
         "Connects a running lumad to an MQTT broker, and through that to Home Assistant.\n\n"
         "  -c, --config FILE       the ini file; by default " LUMAD_MQTT_CONFIG "\n"
         "  --check                 only check the settings and print the topics\n"
         "  --help, --version\n\n"
         "These stand for the keys of [mqtt], and win over the file:");
    settings_print_options(stdout);
    puts("\nExit status: 0 done, 1 a mistake in the settings, 2 bad usage or no host.");
}

static void print_summary(const struct settings *settings)
{
    printf("broker    %s port %d, %s\n", settings->host, settings->port,
           settings->tls ? "verified TLS" : "not encrypted");
    printf("daemon    %s\n", settings->socket);
    printf("commands  %s\n", topic_of_sign(settings, "command").text);
    for (size_t i = 0; i < settings->groups.count; i++)
        printf("          %s\n", topic_of_group(settings, i).text);
    printf("reports   %s\n", topic_of_sign(settings, "{reply,event,status,availability}").text);
    if (settings->screenshot)
        printf("picture   %s\n", topic_of_sign(settings, "screenshot").text);
    if (settings->discovery)
        printf("discovery %s\n", topic_of_entity(settings, "+", "+").text);
}

/* Unlike the daemon it does not start with a faulty file, which could mean wrong TLS settings. */
static int run(const struct options *options, bool check)
{
    const char *given = options_get(options, "config"), *file = given ? given : LUMAD_MQTT_CONFIG;
    struct settings settings;
    struct report report = {0};
    enum settings_result result = settings_init(&settings, file, !given, options, &report);
    report_log(&report);
    report_finish(&report);
    int status = 0;
    if (result != SETTINGS_OK) {
        status = result == SETTINGS_BAD_OPTIONS ? EXIT_USAGE : 1;
    } else if (!settings.host) {
        log_info("there is no broker to connect to: set `host` in %s, or give --host", file);
        status = EXIT_USAGE;
    } else if (check) {
        print_summary(&settings);
    } else {
        status = bridge_run(&settings);
    }
    settings_finish(&settings);
    return status;
}

int main(int argc, char **argv)
{
    static const struct setting shorts[] = {{"c", "config"}, {"h", "help"}, {0}};
    struct options options;
    struct error error;
    bool help = false, version = false, check = false;
    int status = 0;
    if (!options_parse(&options, (const char *const *)argv + 1, argc - 1, kind_of, NULL, shorts,
                       &error) ||
        !options_flag(&options, "help", &help, &error) ||
        !options_flag(&options, "version", &version, &error) ||
        !options_flag(&options, "check", &check, &error) ||
        (options.argument_count && !error_set(&error, "it takes no argument"))) {
        log_error("%s (see lumad-mqtt --help)", error.text);
        status = EXIT_USAGE;
    } else if (help) {
        print_help();
    } else if (version) {
        puts("lumad-mqtt " LUMAD_VERSION);
    } else {
        status = run(&options, check);
    }
    options_finish(&options);
    return status;
}
