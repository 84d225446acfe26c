/* `lumactl --help`, which fits on a terminal of 80 by 24, and `lumactl help TOPIC`. */
#include <ctype.h>
#include <string.h>

#include "config/transition.h"
#include "lumactl.h"
#include "util/log.h"
#include "util/text.h"

static const char overview[] =
    "Usage: lumactl [--socket PATH] [--json] COMMAND [ARGUMENT]... [OPTION]...\n"
    "Tells a running lumad what to do.\n\n"
    "  next, prev, goto N|NAME        move through the playlist\n"
    "  show SCENE|PATH, text WORDS    put up a message; with --alert, an urgent one\n"
    "  clear                          end a message or an alert\n"
    "  play [PLAYLIST]                switch to a playlist, or back to the schedule\n"
    "  pause, resume, toggle-pause    stop and start the show's clock\n"
    "  cover, reveal                  close a curtain, and open it\n"
    "  power on|off, brightness N%    switch or dim the screen; `auto`: as scheduled\n"
    "  overlay NAME on|off|text ...   switch an overlay, or set its words\n"
    "  tap X Y                        act as a finger on the screen\n"
    "  cues, cancel ID                list and drop what waits for --at or --after\n"
    "  release, acquire               lend the screens to another program\n"
    "  reload, settings               read the ini file again, and list what it sets\n"
    "  status, health, stats, list    what is playing, and how well\n"
    "  screenshot FILE, events        what is on the screen, and what happens\n\n"
    "  help COMMAND                   its options, and an example\n"
    "  help commands, help options    all of them\n\n"
    "Exit status: 0 done, 1 refused or failed, 2 bad usage, 3 no daemon answers.";

/* What there is to say beyond a command's line in the table. */
static const struct {
    const char *arguments; /* where lumactl's differ from the socket's */
    const char *text, *example;
} details[] = {
    [COMMAND_NEXT] = {.example = "next --transition iris-open --duration 2s"},
    [COMMAND_GOTO] =
        {.text = "NAME is a scene, a file's name with or without its extension, or a path.\n"
                 "`lumactl list` has the numbers and the names.",
         .example = "goto promo.png"},
    [COMMAND_SHOW] = {"SCENE|PATH|-",
                      "`-` is the picture on standard input. With --hold forever it stays until\n"
                      "`clear` or the next change of scene.",
                      "show offer.png --hold 30s --transition hearts"},
    [COMMAND_TEXT] = {.text =
                          "With --hold forever it stays until `clear` or the next change of scene.",
                      .example = "text Please leave the building --alert --background red"},
    [COMMAND_CLEAR] = {.text = "The playlist goes on. With no message up, nothing changes."},
    [COMMAND_PLAY] =
        {.text = "A playlist that is named here plays, whatever the schedules say, until `play`\n"
                 "is given alone. `lumactl status` lists them.",
         .example = "play evening --at 18:30"},
    [COMMAND_COVER] = {.text = "It stays closed until `reveal`.",
                       .example = "cover --transition hearts --color crimson"},
    [COMMAND_TAP] =
        {.text = "They count from the top left corner of the screen as the viewer sees it. The\n"
                 "tap presses a [button], or does what [input] binds it to.",
         .example = "tap 0.5 0.25"},
    [COMMAND_CANCEL] = {.text = "`lumactl cues` has the IDs."},
    [COMMAND_OVERLAY] =
        {.text = "`auto` follows its calendar keys. `text` with no words goes back to those of\n"
                 "the ini file. A ticker takes new words at the end of its pass.",
         .example = "overlay news text Soup of the day: leek"},
    [COMMAND_POWER] = {.example = "power off --at 22:00"},
    [COMMAND_BRIGHTNESS] =
        {.text = "From 1% to 100%. It lasts until the next such command, also across a restart.",
         .example = "brightness 30% --at 21:00"},
    [COMMAND_RELEASE] = {"[-- PROGRAM...]",
                         "They are lent until `acquire`, or for as long as PROGRAM runs.",
                         "release -- mpv --vo=drm film.mp4"},
    [COMMAND_RELOAD] = {.text = "If it has a mistake, the old settings stay."},
    [COMMAND_HEALTH] =
        {.text =
             "As for a monitoring plugin, the first line is the verdict and the exit status is\n"
             "  0  OK        all is well\n"
             "  1  WARNING   it plays, but something needs a person\n"
             "  2  CRITICAL  the playlist is not showing, or the daemon is down or frozen\n"
             "  3  UNKNOWN   the check itself failed: bad usage, or no right to the socket"},
    [COMMAND_SCREENSHOT] = {"FILE", "`-` is standard output.", "screenshot now.png"},
    [COMMAND_NOTICE] = {.text =
                            "It is for programs that keep their connection, as lumad-web does."},
    [COMMAND_SUBSCRIBE] =
        {.text = "lumactl prints them as they happen. It takes this command as `events` too."},
};

static const struct {
    const char *key, *value, *help;
} command_options[] = {
    {"alert", "", "cut in, wake the screen, and stay until `clear`"},
    {"transition", "NAME", "a transition or a mask file"},
    {"wait", "", "return when the last frame is on the screen"},
    {"now", "", "cut a running transition short, rather than queue"},
    {"after", "DURATION", "later, by the show's clock"},
    {"at", "TIME", "later, by the wall clock"},
    {"preview", "PIXELS", "a JPEG instead, of this size on its longer side"},
    {"display", "NAME", "on one display of several"},
};

static void print_row(const char *prefix, const char *name, const char *value, const char *help)
{
    int width = printf("  %s%s %s", prefix, name, value);
    printf("%*s%s\n", MAX_OF(30 - width, 1), "", help);
}

/* With no command, those of all. */
static void print_command_options(const struct command *command)
{
    for (size_t i = 0; i < COUNT_OF(command_options); i++)
        if (!command || command_option(command_options[i].key, command) != OPTION_UNKNOWN)
            print_row("--", command_options[i].key, command_options[i].value,
                      command_options[i].help);
    if (!command || command->takes & TAKES_LOOK)
        look_print_options(stdout);
}

static void print_all_options(void)
{
    puts("Options of lumactl itself:");
    print_row("--", "socket", "PATH", "the daemon's socket; also $LUMAD_SOCKET");
    print_row("--", "json", "", "print the reply as it came");
    puts("  --help, --version\n\nOptions of the commands:");
    print_command_options(NULL);
    puts("\nOptions that shape the transition of a command that changes the scene:");
    transition_print_options(stdout);
}

static const char *arguments_of(const struct command *command)
{
    const char *own = command->id < COUNT_OF(details) ? details[command->id].arguments : NULL;
    return own ? own : command->arguments;
}

static void print_all_commands(void)
{
    const struct command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        print_row("", command->name, arguments_of(command), command->help);
    print_row("", "events", "", "print events as they happen");
    print_row("", "help", "[COMMAND]", "say more about a command");
}

static void print_command(const struct command *command)
{
    const char *arguments = arguments_of(command);
    bool has_options = command->takes & ~(unsigned)(TAKES_LEASE | TAKES_LINK);
    printf("Usage: lumactl %s%s%s%s\n", command->name, *arguments ? " " : "", arguments,
           has_options ? " [OPTION]..." : "");
    printf("%c%s.\n", toupper((unsigned char)command->help[0]), command->help + 1);
    bool has_details = command->id < COUNT_OF(details);
    if (has_details && details[command->id].text)
        puts(details[command->id].text);
    if (has_options) {
        putchar('\n');
        print_command_options(command);
    }
    if (command->takes & TAKES_CHANGE)
        puts("and --duration, --mask and the other transition keys: see lumactl help options.");
    if (has_details && details[command->id].example)
        printf("\nExample: lumactl %s\n", details[command->id].example);
}

int print_help(const char *topic)
{
    if (!topic || name_equal(topic, "help")) {
        puts(overview);
    } else if (name_equal(topic, "options")) {
        print_all_options();
    } else if (name_equal(topic, "commands")) {
        print_all_commands();
    } else {
        struct error error;
        const struct command *command = command_find(topic, &error);
        if (!command) {
            log_error("%s", error.text);
            return EXIT_USAGE;
        }
        print_command(command);
    }
    return 0;
}
