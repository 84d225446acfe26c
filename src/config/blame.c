#include <string.h>

#include "parts.h"

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void config_blame(struct config *config, const char *section, const char *name, const char *key,
                  const char *value, const char *cause)
{
    const struct section *found = NULL;
    for (int kind = 0; kind < SECTION_KINDS; kind++)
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
    const struct origin *origin = entry ? &entry->origin : found ? &found->origin : &nowhere;
    report_error(&config->report, origin, origin->file ? key : NULL, "%s: %s", value, cause);
}
