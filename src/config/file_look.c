#include "config/file_look.h"

#include <string.h>

#include "parts.h"

bool look_key_names_no_file(const struct key *key, const char *value, struct error *error)
{
    if (key->type == &key_path)
        return error_set(error, "it names a file, which only lumad.ini can");
    if (strcmp(key->name, "font") == 0 && (strchr(value, '/') || strcasestr(value, ".ttf") ||
                                           strcasestr(value, ".otf") || strchr(value, '\\')))
        return error_set(error, "'%.200s' is a file; name an installed font, such as Serif Bold",
                         value);
    return true;
}

static void read_transitions(const struct config *config, const char *value, struct look *look)
{
    struct error error;
    bool named = config_set_transitions(config, look, value, "/", &error);
    /* A mask file has become an absolute path by now. */
    for (size_t i = 0; named && i < look->transitions.count; i++)
        named = look->transitions.at[i][0] != '/';
    if (!named)
        names_finish(&look->transitions);
}

void file_look_read(const struct config *config, const char *text, struct look *look)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        char line[TEXT_LIMIT + 64], *value = line;
        length = strcspn(text, "\n");
        if (length >= sizeof(line))
            continue;
        *(char *)mempcpy(line, text, length) = '\0';
        const struct key *key = table_find(&look_table, strsep(&value, "="));
        struct error error;
        if (key && value && strcmp(key->name, "transition") == 0)
            read_transitions(config, value, look);
        else if (key && value && look_key_names_no_file(key, value, &error))
            look_set(look, key->name, value, &error);
    }
}
