/* How a name and some keys become a transition. */
#include "config/transition.h"

#include <stdlib.h>
#include <string.h>

#include "library.h"

#define BASE_LIMIT 32

/* A transition while its keys are gathered. */
struct recipe {
    const struct config *config;
    struct draft draft;
    struct binding keys;
    struct entry file; /* `mask`, where a mask file stands for a transition */
};

static void recipe_init(struct recipe *recipe, const struct config *config)
{
    memset(recipe, 0, sizeof(*recipe));
    recipe->config = config;
    recipe->keys.table = &transition_table;
    recipe->keys.target = &recipe->draft;
    table_preset(&transition_table, &recipe->draft);
}

static bool recipe_add(struct recipe *recipe, const struct section *section, struct report *report)
{
    return section_apply(section, &recipe->keys, 1, recipe->config, report);
}

static bool recipe_add_file(struct recipe *recipe, const char *path, const char *folder,
                            struct report *report)
{
    recipe->file = (struct entry){"mask", path, {.folder = folder}};
    return recipe_add(recipe, &(struct section){.entries = &recipe->file, .count = 1}, report);
}

/* Adds `top` after the sections that it is based on. Only its own faults are reported. */
static void recipe_add_chain(struct recipe *recipe, const struct section *top,
                             struct report *report)
{
    const struct section *chain[BASE_LIMIT] = {top};
    size_t depth = 1;
    const struct entry *base;
    while ((base = section_entry(chain[depth - 1], "base")) && base->value) {
        const struct member *member = library_find(recipe->config, base->value);
        if (!member) {
            if (looks_like_path(base->value))
                recipe_add_file(recipe, base->value, base->origin.folder, NULL);
            break;
        }
        const struct section *next = member->section;
        if (next == chain[depth - 1] && member->builtin.entries)
            next = &member->builtin;
        size_t seen = 0;
        while (seen < depth && chain[seen] != next)
            seen++;
        if (seen == depth && depth < BASE_LIMIT) {
            chain[depth++] = next;
            continue;
        }
        base = section_entry(top, "base");
        if (seen == 0)
            report_error(report, &base->origin, "base", "a cycle: '%s' leads back to '%s'",
                         base->value, top->name);
        else if (seen == depth)
            report_error(report, &base->origin, "base", "more than %d bases in a row",
                         BASE_LIMIT - 1);
        /* A faulty `base` counts for nothing, in each section of the cycle. */
        depth = seen == depth ? 1 : seen + 1;
        break;
    }
    while (depth-- > 0)
        recipe_add(recipe, chain[depth], depth ? NULL : report);
}

static bool recipe_add_named(struct recipe *recipe, const char *name, const char *folder,
                             struct report *report)
{
    struct error error;
    if (!library_check_name(recipe->config, name, &error)) {
        report_error(report, &(struct origin){0}, "transition", "%s", error.text);
        return false;
    }
    const struct member *member = library_find(recipe->config, name);
    if (!member)
        return recipe_add_file(recipe, name, folder, report);
    recipe_add_chain(recipe, member->section, NULL);
    return true;
}

static void recipe_warn(const struct recipe *recipe, const struct section *section,
                        struct report *report)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        const struct key *key = table_find(&transition_table, entry->key);
        const char *why = key ? draft_ignores(&recipe->draft, key) : NULL;
        if (why && binding_given(&recipe->keys, key->name) == entry)
            report_warning(report, &entry->origin, key->name, "has no effect %s", why);
    }
}

void transition_check(const struct config *config, const struct section *section,
                      struct report *report)
{
    struct recipe recipe;
    recipe_init(&recipe, config);
    size_t errors = report->errors;
    recipe_add_chain(&recipe, section, report);
    draft_settle(&recipe.keys);
    /* After a mistyped `mask`, every key of the shape would seem useless. */
    if (report->errors == errors)
        recipe_warn(&recipe, section, report);
}

static bool look_uses(const struct look *look, const char *name)
{
    for (size_t i = 0; i < look->transitions.count; i++)
        if (name_equal(look->transitions.at[i], name))
            return true;
    return false;
}

static bool playlists_use(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->playlist_count; i++) {
        const struct look *look = &config->playlists[i].look;
        if (look->transitions.count ? look_uses(look, name) : name_equal(name, DEFAULT_TRANSITION))
            return true;
    }
    for (size_t i = 0; i < config->scene_count; i++)
        if (look_uses(&config->scenes[i].look, name))
            return true;
    return false;
}

/* From the bottom: the named transition, lumad's own options, then `options`. */
static bool recipe_gather(struct recipe *recipe, const char *name, const struct section *options,
                          struct report *report)
{
    const struct section *overrides = &recipe->config->transitions->overrides;
    if (!options->entries) {
        report_error(report, &options->origin, NULL, "out of memory");
        return false;
    }
    bool overridden = overrides->count && playlists_use(recipe->config, name);
    const struct entry *base = section_entry(options, "base");
    if (!base && overridden)
        base = section_entry(overrides, "base");
    bool good = (base && recipe_add_named(recipe, base->value, base->origin.folder, NULL)) ||
                recipe_add_named(recipe, name, options->origin.folder, report);
    if (overridden)
        recipe_add(recipe, overrides, NULL);
    good &= recipe_add(recipe, options, report);
    draft_settle(&recipe->keys);
    if (good)
        recipe_warn(recipe, options, report);
    return good;
}

static void recipe_output(const struct recipe *recipe, const char *name, struct transition *out)
{
    const struct draft *draft = &recipe->draft;
    memset(out, 0, sizeof(*out));
    for (size_t used = 0, size; *name; name += size, used += size) {
        size = MAX_OF(text_character_size(name), 1);
        if (used + size >= sizeof(out->name))
            break;
        memcpy(out->name + used, name, size);
    }
    out->duration = draft->duration;
    out->curtain = draft->style == STYLE_CURTAIN;
    out->color = draft->color;
    memcpy(&out->sweeps[0], &draft->sweep, sizeof(draft->sweep));
    if (!out->curtain)
        return;
    struct recipe other;
    if (draft->reveal.kind == REVEAL_OTHER) {
        recipe_init(&other, recipe->config);
        recipe_add_named(&other, draft->reveal.name, draft->reveal.folder, NULL);
        draft_settle(&other.keys);
        draft = &other.draft;
    }
    memcpy(&out->sweeps[1], &draft->sweep, sizeof(draft->sweep));
    out->sweeps[1].backward = recipe->draft.reveal.kind == REVEAL_BACKWARD;
}

bool config_transition(const struct config *config, const char *name, const struct setting *keys,
                       size_t key_count, const char *folder, struct transition *out,
                       struct report *report)
{
    struct section options = section_of_settings(keys, key_count, folder);
    struct recipe recipe;
    recipe_init(&recipe, config);
    bool good = recipe_gather(&recipe, name, &options, report);
    const struct member *member = library_find(config, name);
    if (good)
        recipe_output(&recipe, member ? member->name : basename(name), out);
    free(options.entries);
    return good;
}

bool config_transition_print(const struct config *config, const char *name,
                             const struct setting *keys, size_t key_count, FILE *file)
{
    struct section options = section_of_settings(keys, key_count, NULL);
    struct recipe recipe;
    recipe_init(&recipe, config);
    bool good = recipe_gather(&recipe, name, &options, NULL);
    if (good) {
        fputs("[transition ", file);
        ini_print_value(file, name);
        fputs("]\n", file);
    }
    for (size_t i = 0; good && i < transition_table.count; i++) {
        const struct key *key = &transition_table.keys[i];
        const struct entry *entry = recipe.keys.given[i];
        if (entry && key->type != &key_base && !draft_ignores(&recipe.draft, key)) {
            fprintf(file, "%s = ", key->name);
            ini_print_value(file, entry->value);
            fputc('\n', file);
        }
    }
    free(options.entries);
    return good;
}
