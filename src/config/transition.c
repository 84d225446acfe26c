/* How a name and some keys become a transition. */
#include "config/transition.h"

#include <stdlib.h>
#include <string.h>

#include "library.h"

#define BASE_LIMIT 32

/* A transition while its keys are gathered. */
struct builder {
    const struct config *config;
    struct draft draft;
    struct table_binding keys;
    struct entry file; /* `mask`, where a mask file stands for a transition */
};

static void builder_init(struct builder *builder, const struct config *config)
{
    memset(builder, 0, sizeof(*builder));
    builder->config = config;
    builder->keys.table = &transition_table;
    builder->keys.target = &builder->draft;
    table_set_defaults(&transition_table, &builder->draft);
}

static bool builder_add(struct builder *builder, const struct section *section,
                        struct report *report)
{
    return section_apply(section, &builder->keys, 1, builder->config, report);
}

static bool builder_add_file(struct builder *builder, const char *path, const char *folder,
                             struct report *report)
{
    builder->file = (struct entry){"mask", path, .origin = {.folder = folder}};
    return builder_add(builder, &(struct section){.entries = &builder->file, .count = 1}, report);
}

/* Adds `top` after the sections that it is based on. Only its own faults are reported. */
static void builder_add_chain(struct builder *builder, const struct section *top,
                              struct report *report)
{
    const struct section *chain[BASE_LIMIT] = {top};
    size_t depth = 1;
    const struct entry *base;
    while ((base = section_entry(chain[depth - 1], "base")) && base->value) {
        const struct library_entry *member = library_find(builder->config, base->value);
        if (!member) {
            if (looks_like_path(base->value))
                builder_add_file(builder, base->value, base->origin.folder, NULL);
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
        builder_add(builder, chain[depth], depth ? NULL : report);
}

static bool builder_add_named(struct builder *builder, const char *name, const char *folder,
                              struct report *report)
{
    struct error error;
    if (!library_check_name(builder->config, name, &error)) {
        report_error(report, &(struct origin){0}, "transition", "%s", error.text);
        return false;
    }
    const struct library_entry *member = library_find(builder->config, name);
    if (!member)
        return builder_add_file(builder, name, folder, report);
    builder_add_chain(builder, member->section, NULL);
    return true;
}

static void builder_warn(const struct builder *builder, const struct section *section,
                         struct report *report)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        const struct key *key = table_find(&transition_table, entry->key);
        const char *why = key ? draft_why_unused(&builder->draft, key) : NULL;
        if (why && binding_given(&builder->keys, key->name) == entry)
            report_warning(report, &entry->origin, key->name, "has no effect %s", why);
    }
}

void transition_check(const struct config *config, const struct section *section,
                      struct report *report)
{
    struct builder builder;
    builder_init(&builder, config);
    size_t errors = report->errors;
    builder_add_chain(&builder, section, report);
    draft_resolve(&builder.keys);
    /* After a mistyped `mask`, every key of the shape would seem useless. */
    if (report->errors == errors)
        builder_warn(&builder, section, report);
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

/* Applies the named transition, then lumad's own options, then `options`. Later keys win. */
static bool builder_gather(struct builder *builder, const char *name, const struct section *options,
                           struct report *report)
{
    const struct section *overrides = &builder->config->transitions->overrides;
    if (!options->entries) {
        report_error(report, &options->origin, NULL, "out of memory");
        return false;
    }
    bool overridden = overrides->count && playlists_use(builder->config, name);
    const struct entry *base = section_entry(options, "base");
    if (!base && overridden)
        base = section_entry(overrides, "base");
    bool good = (base && builder_add_named(builder, base->value, base->origin.folder, NULL)) ||
                builder_add_named(builder, name, options->origin.folder, report);
    if (overridden)
        builder_add(builder, overrides, NULL);
    good &= builder_add(builder, options, report);
    draft_resolve(&builder->keys);
    if (good)
        builder_warn(builder, options, report);
    return good;
}

static void builder_output(const struct builder *builder, const char *name, struct transition *out)
{
    const struct draft *draft = &builder->draft;
    memset(out, 0, sizeof(*out));
    for (size_t used = 0, size; *name; name += size, used += size) {
        size = MAX_OF(text_character_size(name), 1);
        if (used + size >= sizeof(out->name))
            break;
        memcpy(out->name + used, name, size);
    }
    out->duration = draft->duration;
    out->default_duration = !binding_given(&builder->keys, "duration");
    out->curtain = draft->style == STYLE_CURTAIN;
    out->color = draft->color;
    out->color_frames = draft->color_frames;
    memcpy(&out->sweeps[0], &draft->sweep, sizeof(draft->sweep));
    if (!out->curtain)
        return;
    struct builder other;
    if (draft->reveal.kind == REVEAL_OTHER) {
        builder_init(&other, builder->config);
        builder_add_named(&other, draft->reveal.name, draft->reveal.folder, NULL);
        draft_resolve(&other.keys);
        draft = &other.draft;
    }
    memcpy(&out->sweeps[1], &draft->sweep, sizeof(draft->sweep));
    out->sweeps[1].backward = builder->draft.reveal.kind == REVEAL_BACKWARD;
}

bool config_transition(const struct config *config, const char *name, const struct setting *keys,
                       size_t key_count, const char *folder, struct transition *out,
                       struct report *report)
{
    struct section options = section_of_settings(keys, key_count, folder);
    struct builder builder;
    builder_init(&builder, config);
    bool good = builder_gather(&builder, name, &options, report);
    const struct library_entry *member = library_find(config, name);
    if (good)
        builder_output(&builder, member ? member->name : basename(name), out);
    free(options.entries);
    return good;
}

bool config_transition_print(const struct config *config, const char *name,
                             const struct setting *keys, size_t key_count, FILE *file)
{
    struct section options = section_of_settings(keys, key_count, NULL);
    struct builder builder;
    builder_init(&builder, config);
    bool good = builder_gather(&builder, name, &options, NULL);
    if (good) {
        fputs("[transition ", file);
        ini_print_value(file, name);
        fputs("]\n", file);
    }
    for (size_t i = 0; good && i < transition_table.count; i++) {
        const struct key *key = &transition_table.keys[i];
        const struct entry *entry = builder.keys.given[i];
        if (entry && key->type != &key_base && !draft_why_unused(&builder.draft, key)) {
            fprintf(file, "%s = ", key->name);
            ini_print_value(file, entry->value);
            fputc('\n', file);
        }
    }
    free(options.entries);
    return good;
}
