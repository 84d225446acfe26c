/* lumafx's command line: its commands, and which options each one takes. */
#include <stdlib.h>
#include <string.h>

#include "lumafx.h"
#include "movie.h"
#include "util/log.h"
#include "util/value.h"

static const char usage[] =
    "Usage: lumafx COMMAND [OPTION]...\n"
    "Show and export lumad's transitions, pixel for pixel, without a screen.\n"
    "\n"
    "  list                        the transitions' names\n"
    "  render [BEFORE AFTER] -o OUT\n"
    "                              BEFORE and AFTER are files, colours or scenes;\n"
    "                              OUT is NAME.webp, NAME.y4m, - (Y4M) or f-%03d.png\n"
    "  still [SLIDE] -o OUT.jpg    one slide, as a JPEG or PNG; - is standard input\n"
    "  mask -o OUT.png             the finished mask; OUT.pgm for Kdenlive, Shotcut\n"
    "  sheet -o OUT.png            frames in a grid: black, with the weight as alpha\n"
    "  gallery [BEFORE AFTER] -o FOLDER\n"
    "                              a web page on which every transition plays\n"
    "  encode RECORDING -o OUT.webp\n"
    "                              a recording of the headless back end;\n"
    "                              - is standard input\n"
    "\n"
    "  -o, --output PATH\n"
    "  -c, --config FILE           an ini file with more transitions and scenes\n"
    "  --ignore-errors             pass over that file's mistakes, as lumad does\n"
    "  --transition NAME|FILE      a transition or a mask file (fade)\n"
    "  --size WxH                  the screen (1920x1080)\n"
    "  --progress TIME             render one PNG, at this time from 0 to 1; for a\n"
    "                              mask that moves, when `mask` exports it (0.5)\n"
    "  --time DURATION             how far into BEFORE's video or pan (--hold)\n"
    "  --fps N                     frames a second (30; encode: as recorded)\n"
    "  --hold DURATION             the rest on each picture (0; gallery: 700ms)\n"
    "  --quality N                 of a JPEG or WebP, 1 to 100 (80);\n"
    "                              a WebP at 100 is lossless\n"
    "  --text WORDS                on a still, as with lumactl text\n"
    "  --shrink N                  divide a still's width and height by N (1)\n"
    "  --depth 8|16|24             of a mask: grey, or packed into RGB (16)\n"
    "  --frames N, --columns N     of a sheet (16, in a square)\n"
    "  --fit contain|cover|stretch|center|blur\n"
    "                              how pictures fit (contain);\n"
    "                              a scene's other keys work too\n"
    "  --motion none|pan-zoom|zoom-in|zoom-out|pan\n"
    "                              how pictures move (none)\n"
    "  --simd auto|none|sse2|avx2|neon\n"
    "  -h, --help; --version\n"
    "\n"
    "Keys, on top of the transition:\n";

static enum exit_status command_list(struct fx_job *job)
{
    for (size_t i = 0; i < config_transition_count(job->config); i++) {
        const char *name = config_transition_name(job->config, i);
        const char *summary = config_transition_summary(job->config, i);
        if (summary)
            printf("%-16s %s\n", name, summary);
        else
            puts(name);
    }
    return output_close(stdout, "-", true, &job->error) ? STATUS_DONE : STATUS_FAILED;
}

enum {
    LIST = 1 << 0,
    RENDER = 1 << 1,
    MASK = 1 << 2,
    SHEET = 1 << 3,
    GALLERY = 1 << 4,
    ENCODE = 1 << 5,
    STILL = 1 << 6,
    TRANSITIONS = RENDER | MASK | SHEET | GALLERY,
    DRAWING = TRANSITIONS | STILL,
    ALL = LIST | DRAWING | ENCODE,
};

static const struct command {
    const char *name, *operands;
    enum exit_status (*run)(struct fx_job *job);
    unsigned bit;                        /* in the sets of option_commands() */
    size_t min_arguments, max_arguments; /* it takes either count, and none in between */
} commands[] = {
    {"list", "", command_list, LIST, 0, 0},
    {"render", " [BEFORE AFTER] -o OUT", command_render, RENDER, 0, 2},
    {"still", " [SLIDE] -o OUT.jpg", command_still, STILL, 0, 1},
    {"mask", " -o OUT.png", command_mask, MASK, 0, 0},
    {"sheet", " -o OUT.png", command_sheet, SHEET, 0, 0},
    {"gallery", " [BEFORE AFTER] -o FOLDER", command_gallery, GALLERY, 0, 2},
    {"encode", " RECORDING -o OUT.webp", command_encode, ENCODE, 1, 1},
};

/* The commands that an option has an effect on; none for an unknown one. */
static unsigned option_commands(const char *key)
{
    static const struct {
        const char *key;
        unsigned commands;
    } options[] = {
        {"config", ALL},
        {"ignore-errors", ALL},
        {"output", DRAWING | ENCODE},
        {"transition", TRANSITIONS},
        {"size", DRAWING},
        {"simd", DRAWING},
        {"progress", RENDER | MASK},
        {"time", RENDER | GALLERY | STILL},
        {"fps", RENDER | GALLERY | ENCODE},
        {"quality", RENDER | GALLERY | ENCODE | STILL},
        {"text", STILL},
        {"shrink", STILL},
        {"depth", MASK},
        {"frames", SHEET},
        {"columns", SHEET},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(key, options[i].key) == 0)
            return options[i].commands;
    if (look_option(key) != OPTION_UNKNOWN)
        return RENDER | GALLERY | STILL;
    return transition_option(key) != OPTION_UNKNOWN ? TRANSITIONS : 0;
}

static enum option_kind option_kind_of(const char *key, const void *data)
{
    (void)data;
    if (strcmp(key, "help") == 0 || strcmp(key, "version") == 0 ||
        strcmp(key, "ignore-errors") == 0 || transition_option(key) == OPTION_FLAG)
        return OPTION_FLAG;
    return option_commands(key) ? OPTION_VALUE : OPTION_UNKNOWN;
}

static bool read_lumafx_option(struct fx_job *job, const char *key, const char *value)
{
    struct error *error = &job->error;
    if (strcmp(key, "size") == 0)
        return value_size(value, SIDE_LIMIT, &job->size.width, &job->size.height, error);
    if (strcmp(key, "progress") == 0)
        return value_number(value, 0, 1, &job->progress, error);
    if (strcmp(key, "time") == 0)
        return value_duration(value, &job->time, error);
    if (strcmp(key, "fps") == 0)
        return value_int(value, 1, 1000, &job->fps, error);
    if (strcmp(key, "quality") == 0)
        return value_int(value, 1, 100, &job->quality, error);
    if (strcmp(key, "shrink") == 0)
        return value_int(value, 1, 100, &job->shrink, error);
    if (strcmp(key, "text") == 0)
        return (strlen(value) < TEXT_LIMIT && text_is_utf8(value)) ||
               error_set(error, "it is not UTF-8, or longer than %d bytes", TEXT_LIMIT - 1);
    if (strcmp(key, "frames") == 0)
        return value_int(value, 2, 4096, &job->frames, error);
    if (strcmp(key, "columns") == 0)
        return value_int(value, 1, 4096, &job->columns, error);
    if (strcmp(key, "simd") == 0)
        return value_keyword(value, (const char *[]){"auto", "none", "sse2", "avx2", "neon", NULL},
                             &job->simd, error);
    if (strcmp(key, "depth") == 0) {
        int index = 0;
        bool ok = value_keyword(value, (const char *[]){"8", "16", "24", NULL}, &index, error);
        job->depth = 8 * (index + 1);
        return ok;
    }
    return true;
}

static bool read_options(struct fx_job *job, const struct command *command)
{
    for (size_t i = 0; i < job->options.setting_count; i++) {
        const char *key = job->options.settings[i].key, *value = job->options.settings[i].value;
        if (!read_lumafx_option(job, key, value))
            return error_set(&job->error, "--%s: %s", key, job->error.text);
        if (look_option(key) != OPTION_UNKNOWN && !look_set(&job->look, key, value, &job->error))
            return false;
        if (!(option_commands(key) & command->bit))
            log_warning("--%s: has no effect on %s", key, command->name);
    }
    job->output = options_get(&job->options, "output");
    job->text = command->bit == STILL ? options_get(&job->options, "text") : NULL;
    job->arguments = job->options.arguments + 1;
    job->argument_count = job->options.argument_count - 1;
    if ((job->argument_count != command->min_arguments &&
         job->argument_count != command->max_arguments) ||
        (command->bit != LIST && !(job->output && *job->output)))
        return error_set(&job->error, "usage: lumafx %s%s", command->name, command->operands);
    return true;
}

static const struct command *find_command(struct fx_job *job)
{
    const char *names[COUNT_OF(commands) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;
    int index;
    if (job->options.argument_count == 0)
        error_set(&job->error, "no command; see lumafx --help");
    else if (!value_keyword(job->options.arguments[0], names, &index, &job->error))
        error_set(&job->error, "unknown command: %s", job->error.text);
    else
        return &commands[index];
    return NULL;
}

static bool prepare_job(struct fx_job *job, const struct command *command)
{
    const char *file = options_get(&job->options, "config");
    if (!(job->config = config_load(&(struct config_source){.file = file})))
        return error_set(&job->error, "out of memory");
    bool lenient = false;
    if (!options_flag(&job->options, "ignore-errors", &lenient, &job->error))
        return false;
    if (!lenient)
        report_log(&job->config->report);
    if (!lenient && job->config->report.errors)
        return error_set(&job->error, "%s has errors", file);
    if (!(command->bit & DRAWING))
        return true;
    int result = sd_event_new(&job->loop);
    if (result < 0)
        return error_set(&job->error, "cannot make an event loop: %s", strerror(-result));
    return (job->sources.loader = loader_create(job->loop, &job->error)) &&
           ((job->sources.media = media_create(job->loop, NULL, NULL)) ||
            error_set(&job->error, "out of memory")) &&
           (job->blender = blender_create((enum simd)job->simd, 0, &job->error));
}

static enum exit_status run(struct fx_job *job, const char *const *words, size_t count)
{
    static const struct setting shorts[] = {{"c", "config"}, {"o", "output"}, {"h", "help"}, {0}};
    if (!options_parse(&job->options, words, count, option_kind_of, NULL, shorts, &job->error))
        return STATUS_USAGE;
    if (options_get(&job->options, "help")) {
        fputs(usage, stdout);
        transition_print_options(stdout);
        return STATUS_DONE;
    }
    if (options_get(&job->options, "version")) {
        puts("lumafx " LUMAD_VERSION);
        return STATUS_DONE;
    }
    const struct command *command = find_command(job);
    if (!command || !read_options(job, command))
        return STATUS_USAGE;
    return prepare_job(job, command) ? command->run(job) : STATUS_FAILED;
}

int main(int argc, char **argv)
{
    struct fx_job job = {
        .size = {1920, 1080}, .progress = -1, .time = -1, .depth = 16, .quality = 80, .shrink = 1};
    enum exit_status status = run(&job, (const char *const *)argv + 1, (size_t)argc - 1);
    progress_clear();
    if (status != STATUS_DONE)
        log_error("%s", job.error.text);

    blender_destroy(job.blender);
    media_destroy(job.sources.media);
    loader_destroy(job.sources.loader);
    sd_event_unref(job.loop);
    config_destroy(job.config);
    look_finish(&job.look);
    options_finish(&job.options);
    return (int)status;
}
