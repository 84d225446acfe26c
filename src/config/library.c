#include "library.h"

#include <stdlib.h>
#include <string.h>

/* `builtin_count` where there is none of that name. */
static size_t find_builtin(const char *name)
{
    size_t i = 0;
    while (i < builtin_count && !name_equal(builtins[i].name, name))
        i++;
    return i;
}

/* 1 + the member's index, or 0. */
static size_t find_slot(const struct config *config, const char *name)
{
    const struct section *section = ini_section(config->ini, SECTION_TRANSITION, name);
    if (section)
        return section->slot;
    size_t index = find_builtin(name);
    return index < builtin_count ? index + 1 : 0;
}

const struct library_entry *library_find(const struct config *config, const char *name)
{
    size_t slot = find_slot(config, name);
    return slot ? &config->transitions->members[slot - 1] : NULL;
}

/* For a name that people expect of a transition, where the nearest spelling would mislead. */
static const char *advice_on(const char *name)
{
    static const char *const pushes[] = {"push",        "slide",    "slide-left",
                                         "slide-right", "slide-up", "slide-down"};
    static const char *const motions[] = {"ken-burns", "pan", "pan-zoom", "zoom-in", "zoom-out"};
    for (size_t i = 0; i < COUNT_OF(pushes); i++)
        if (name_equal(name, pushes[i]))
            return "push-left, push-right, push-up and push-down move the slides";
    for (size_t i = 0; i < COUNT_OF(motions); i++)
        if (name_equal(name, motions[i]))
            return "`motion` makes pictures pan and zoom";
    return NULL;
}

bool error_no_such_transition(const struct nearest *nearest, struct error *error)
{
    const char *name = nearest->typed, *advice = advice_on(name);
    if (advice)
        return error_set(error, "there is no transition '%.200s'; %s", name, advice);
    error_set(error, "there is no transition '%.200s'%s", name,
              nearest->best ? "" : "; `lumafx list` names them");
    return nearest_suggest(nearest, error);
}

bool library_check_name(const struct config *config, const char *name, struct error *error)
{
    if (find_slot(config, name) || looks_like_path(name))
        return true;
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < config->transitions->count; i++)
        nearest_offer(&nearest, config->transitions->members[i].name);
    return error_no_such_transition(&nearest, error);
}

/* Only checked here: the base is applied before any key of the section that names it. */
static bool parse_base(const struct assignment *to, struct error *error)
{
    return library_check_name(to->config, to->text, error);
}

static bool parse_reveal(const struct assignment *to, struct error *error)
{
    struct reveal reveal = {REVEAL_OTHER, to->text, to->folder};
    if (name_equal(to->text, "backward"))
        reveal.kind = REVEAL_BACKWARD;
    else if (name_equal(to->text, "forward"))
        reveal.kind = REVEAL_FORWARD;
    else if (!library_check_name(to->config, to->text, error))
        return error_set(error, "it is neither backward nor forward, and %s", error->text);
    *(struct reveal *)to->field = reveal;
    return true;
}

const struct key_type key_base = {"NAME", .parse = parse_base};
const struct key_type key_reveal = {"backward|forward|NAME", .parse = parse_reveal};

enum option_kind transition_option(const char *key)
{
    return table_option(&transition_table, key);
}

void transition_print_options(FILE *file)
{
    table_print_options(&transition_table, file);
}

size_t config_transition_count(const struct config *config)
{
    return config->transitions->count;
}

const char *config_transition_name(const struct config *config, size_t index)
{
    return config->transitions->members[index].name;
}

const char *config_transition_summary(const struct config *config, size_t index)
{
    return config->transitions->members[index].summary;
}

const char *transition_alias(const char *name)
{
    if (name_equal(name, "none"))
        return "cut";
    return name_equal(name, "crossfade") || name_equal(name, "cross-fade") ? "fade" : name;
}

static bool add_choice(const struct config *config, struct names *names, const char *name,
                       const char *folder, struct error *error)
{
    if (name_equal(name, "random"))
        return error_set(error, "random cannot be part of a list");
    name = find_slot(config, name) ? name : transition_alias(name);
    if (!library_check_name(config, name, error))
        return false;
    const struct library_entry *member = library_find(config, name);
    char *path = NULL;
    struct assignment file = {.text = name, .folder = folder};
    if (!member && !(path = key_parse_path(&file, error)))
        return false;
    bool added = names_add(names, member ? member->name : path);
    free(path);
    return added || error_set(error, "out of memory");
}

static bool read_choices(const struct config *config, struct names *names, const char *value,
                         const char *folder, struct error *error)
{
    if (find_slot(config, value))
        return add_choice(config, names, value, folder, error);
    char *copy = strdup(value), *list = copy;
    bool good = copy || error_set(error, "out of memory");
    for (const char *item; good && (item = ini_next_item(&list));)
        good = !*item || add_choice(config, names, item, folder, error);
    free(copy);
    return good && (names->count || error_set(error, "it names no transition"));
}

bool config_set_transitions(const struct config *config, struct look *look, const char *value,
                            const char *folder, struct error *error)
{
    struct names names = {0};
    bool random = name_equal(value, "random");
    bool good = random || read_choices(config, &names, value, folder, error);
    for (size_t i = 0; random && good && i < config_transition_count(config); i++) {
        const char *name = config_transition_name(config, i);
        if (!name_equal(name, "cut") && !names_add(&names, name))
            good = error_set(error, "out of memory");
    }
    if (!good) {
        names_finish(&names);
        return false;
    }
    names_finish(&look->transitions);
    look->transitions = names;
    look->random = random;
    return true;
}

static bool add_builtin(struct transition_library *library, const struct builtin *builtin)
{
    size_t count = 0;
    while (count < COUNT_OF(builtin->keys) && builtin->keys[count].key)
        count++;
    struct library_entry *member = &library->members[library->count++];
    *member = (struct library_entry){builtin->name, builtin->summary, &member->builtin,
                                     section_of_settings(builtin->keys, count, NULL)};
    return member->builtin.entries != NULL;
}

static bool is_reserved(const char *name)
{
    return name_equal(name, "random") || name_equal(name, "forward") ||
           name_equal(name, "backward");
}

bool transitions_build(struct build *build)
{
    struct config *config = build->config;
    const struct ini *ini = config->ini;
    struct transition_library *library = config->transitions = calloc(1, sizeof(*library));
    size_t room = builtin_count + ini_count(ini, SECTION_TRANSITION);
    if (!library || !(library->members = calloc(room, sizeof(*library->members))))
        return false;
    for (size_t i = 0; i < builtin_count; i++)
        if (!add_builtin(library, &builtins[i]))
            return false;

    for (size_t i = 0; i < ini->count; i++) {
        struct section *section = &ini->sections[i];
        if (section->kind != SECTION_TRANSITION)
            continue;
        if (is_reserved(section->name)) {
            report_error(&config->report, &section->origin, NULL,
                         "'%s' is a keyword and cannot name a transition", section->name);
            continue;
        }
        size_t index = find_builtin(section->name);
        if (index == builtin_count) {
            index = library->count++;
            library->members[index].name = section->name;
        }
        struct library_entry *member = &library->members[index];
        member->section = section;
        member->summary = NULL;
        section->slot = index + 1;
    }
    for (size_t i = 0; i < library->count; i++)
        if (!library->members[i].summary)
            transition_check(config, library->members[i].section, &config->report);
    return true;
}

static bool keep_overrides(struct transition_library *library, const struct section *overrides)
{
    struct section *kept = &library->overrides;
    kept->entries = calloc(overrides->count + 1, sizeof(*kept->entries));
    for (size_t i = 0; kept->entries && i < overrides->count; i++) {
        const struct key *key = table_find(&transition_table, overrides->entries[i].key);
        if (!key)
            continue;
        struct entry *entry = &kept->entries[kept->count++];
        entry->key = key->name;
        if (!(entry->value = strdup(overrides->entries[i].value)))
            return false;
    }
    return kept->entries != NULL;
}

bool transitions_override(struct build *build)
{
    struct config *config = build->config;
    const struct config_source *source = build->source;
    const struct names *used = &config->playlists[0].look.transitions;
    struct report report = {0};
    struct transition transition;
    config->bad_overrides |=
        !config_transition(config, used->count ? used->at[0] : DEFAULT_TRANSITION,
                           source->overrides, source->override_count, NULL, &transition, &report);
    /* A key that has no effect on one transition may be meant for another, so do not warn then. */
    bool alone = config->playlist_count == 1 && used->count <= 1 && config->scene_count == 0;
    for (size_t i = 0; i < report.count; i++) {
        const struct diagnostic *diagnostic = &report.diagnostics[i];
        if (alone || !diagnostic->warning)
            (diagnostic->warning ? report_warning : report_error)(
                &config->report, &build->overrides->origin, NULL, "%s", diagnostic->text);
    }
    report_finish(&report);
    return keep_overrides(config->transitions, build->overrides);
}

void transitions_destroy(struct transition_library *library)
{
    if (!library)
        return;
    for (size_t i = 0; i < library->count; i++)
        free(library->members[i].builtin.entries);
    for (size_t i = 0; i < library->overrides.count; i++)
        free((char *)library->overrides.entries[i].value);
    free(library->overrides.entries);
    free(library->members);
    free(library);
}
