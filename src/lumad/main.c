#include <stdlib.h>
#include <string.h>

#include "command/binding.h"
#include "config/transition.h"
#include "daemon.h"
#include "diagnose/check.h"
#include "diagnose/self_test.h"
#include "store/file_child.h"
#include "store/file_job.h"
#include "util/log.h"
#include "util/value.h"

#define EXIT_USAGE 2

enum flag { HELP, VERSION, CHECK, DEMO, ONCE, PROBE, LIST_DISPLAYS, SELF_TEST, FLAG_COUNT };

static const char *const flag_names[FLAG_COUNT] = {"help", "version", "check",         "demo",
                                                   "once", "probe",   "list-displays", "self-test"};

/* What kind of option `key` is, for options_parse(). */
static enum option_kind kind_of(const char *key, const void *data)
{
    (void)data;
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (strcmp(key, flag_names[i]) == 0)
            return OPTION_FLAG;
    return strcmp(key, "config") == 0 ? OPTION_VALUE : config_option(key);
}

/* For --help. */
static void print_help(void)
{
    puts("Usage: lumad [OPTION]... [PATH]...\n"
         "Plays pictures, videos and PDFs: these files and folders, or the ini file's.\n\n"
         "  -c, --config FILE       the ini file; without a PATH, " LUMAD_CONFIG "\n"
         "  --check                 check it and its files, and print the coming week\n"
         "  --demo                  play built-in slides, or PATH, with every transition\n"
         "  --once                  end after one round of the playlist\n"
         "  --list-displays         print the cards, connectors, modes and framebuffers\n"
         "  --probe                 exit with 0 if a screen is free, else say why not\n"
         "  --self-test             play a few transitions, and print a page to send in\n"
         "  --help, --version\n\n"
         "These stand for the ini keys of the same name, and win over the file:");
    config_print_options(stdout);
    puts("As in [transition], on top of the transitions in use:");
    transition_print_options(stdout);
}

/* Reads the values of lumad's own flags. */
static bool read_flags(const struct options *options, bool flags[FLAG_COUNT], struct error *error)
{
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        const char *value = options_get(options, flag_names[i]);
        if (value && !value_bool(value, &flags[i], error))
            return error_set(error, "--%s: %s", flag_names[i], error->text);
    }
    return true;
}

/* For --probe. Owns the config, and returns the exit status. */
static int probe(struct config *config)
{
    struct error error;
    bool ok = display_probe(&config->displays[0].spec, &error);
    if (!ok)
        log_error("%s", error.text);
    config_destroy(config);
    return !ok;
}

/* For --self-test. Owns the config, and returns the exit status. */
static int run_self_test(const struct config_source *source, struct config *config)
{
    struct self_test *test = self_test_begin(config);
    if (!test) {
        config_destroy(config);
        return 1;
    }
    daemon_run(source, config, false, test);
    return self_test_end(test);
}

/* Loads the config, and does with it what the flags ask for. Returns the exit status. */
static int run_source(const struct config_source *source, const struct options *options,
                      const bool flags[FLAG_COUNT])
{
    struct config *config = config_load(source);
    if (!config) {
        log_error("out of memory");
        return 1;
    }
    if (!config_overrides_valid(config)) {
        report_log(&config->report);
        config_destroy(config);
        return EXIT_USAGE;
    }
    if (options_get(options, "simd") && !simd_supported(config->daemon.simd)) {
        log_error("--simd: this CPU has no %s", simd_name(config->daemon.simd));
        config_destroy(config);
        return 1;
    }
    if (flags[PROBE])
        return probe(config);
    if (flags[SELF_TEST] && !flags[CHECK])
        return run_self_test(source, config);
    return flags[CHECK] ? !check_run(config) : daemon_run(source, config, flags[ONCE], NULL);
}

/* Works out where the config comes from, and runs that. Returns the exit status. */
static int run(const struct options *options, const bool flags[FLAG_COUNT])
{
    const char *file = options_get(options, "config");
    struct config_source source = {
        .file = file || options->argument_count || flags[DEMO] ? file : LUMAD_CONFIG,
        .file_optional = !file && !flags[CHECK],
        .paths = options->arguments,
        .path_count = options->argument_count,
        .demo = flags[DEMO],
        .overrides = options->settings,
        .override_count = options->setting_count,
        .checker = &binding_checker,
    };
    if (!flags[SELF_TEST])
        return run_source(&source, options, flags);
    if (options->argument_count) {
        log_error("--self-test plays its own slides, and takes no PATH (see lumad --help)");
        return EXIT_USAGE;
    }
    struct setting *overrides = self_test_adapt(&source, options);
    int status = overrides ? run_source(&source, options, flags) : 1;
    free(overrides);
    return status;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], FILE_JOB_OPTION) == 0)
        file_child_main(argc - 2, argv + 2);
    static const struct setting shorts[] = {{"c", "config"}, {"h", "help"}, {0}};
    struct options options;
    struct error error;
    bool flags[FLAG_COUNT] = {0};
    int status = 0;
    if (!options_parse(&options, (const char *const *)argv + 1, argc - 1, kind_of, NULL, shorts,
                       &error) ||
        !read_flags(&options, flags, &error)) {
        log_error("%s (see lumad --help)", error.text);
        status = EXIT_USAGE;
    } else if (flags[HELP]) {
        print_help();
    } else if (flags[VERSION]) {
        puts("lumad " LUMAD_VERSION);
    } else if (flags[LIST_DISPLAYS]) {
        display_list(stdout);
    } else {
        status = run(&options, flags);
    }
    options_finish(&options);
    return status;
}
