#include <errno.h>
#include <string.h>

#include "parts.h"

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* For a value that was taken as a path, but looks as if it was meant otherwise. Else "". */
static const char *path_advice(const char *typed)
{
    if (*typed == '~' || *typed == '$')
        return "; `~` and $NAME are not expanded, so write the whole path";
    if (strstr(typed, "://"))
        return "; give a path on this machine, not a URL, and mount a share first";
    if (strchr(typed, '\\'))
        return "; give a path on this machine, with `/` between its folders";
    if (strstr(typed, "“") || strncmp(typed, "‘", strlen("‘")) == 0)
        return "; curly quotes count as part of the name, so leave them out";
    return strchr(typed, ',') ? "; if that is a list, give each its own line" : "";
}

/* The line to report `value` at, or NULL. `*origin` is that line's, or else its section's. */
static const struct entry *find_entry(const struct config *config, const char *section,
                                      const char *name, const char *key, const char *value,
                                      const struct origin **origin)
{
    const struct section *found = NULL;
    for (int kind = 0; kind < SECTION_COMPANION; kind++)
        if (strcmp(section_word(kind), section) == 0)
            found = ini_section(config->ini, kind, name);
    const struct entry *entry = found ? section_entry(found, key) : NULL;
    for (size_t i = 0; entry && i < found->count; i++) {
        const struct entry *other = &found->entries[i];
        if (other->value && name_equal(other->key, key) &&
            strcmp(last_part(other->value), last_part(value)) == 0)
            entry = other;
    }
    static const struct origin nowhere;
    *origin = entry ? &entry->origin : found ? &found->origin : &nowhere;
    return entry;
}

void config_add_warning(struct config *config, const char *section, const char *name,
                        const char *key, const char *value, const char *cause)
{
    const struct origin *origin;
    find_entry(config, section, name, key, value, &origin);
    report_warning(&config->report, origin, origin->file ? key : NULL, "%s: %s", value, cause);
}

void config_add_error(struct config *config, const char *section, const char *name, const char *key,
                      const char *value, const char *cause)
{
    const struct origin *origin;
    const struct entry *entry = find_entry(config, section, name, key, value, &origin);
    bool missing = entry && entry->value && strstr(cause, strerror(ENOENT));
    bool takes_list = strcmp(key, "transition") == 0;
    report_error(&config->report, origin, origin->file ? key : NULL, "%s: %s%s", value, cause,
                 missing && !takes_list ? path_advice(entry->value) : "");
}
