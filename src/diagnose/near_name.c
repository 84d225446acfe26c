#include "near_name.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

/* U+0300 to U+036F: an accent that belongs to the letter before it. */
static bool is_combining(const char *at)
{
    return at[0] == '\xcc' || (at[0] == '\xcd' && (unsigned char)at[1] < 0xb0);
}

/* Copies a name with `?` for each letter beyond ASCII, however it is stored. Counts its accents. */
static int mask_accents(char masked[NAME_MAX + 1], const char *name)
{
    int apart = 0;
    size_t length = 0;
    for (; *name && length < NAME_MAX; name += MAX_OF(text_character_size(name), 1)) {
        if (length > 0 && is_combining(name)) {
            masked[length - 1] = '?';
            apart++;
        } else {
            masked[length++] = (char)(*name & 0x80 ? '?' : *name);
        }
    }
    masked[length] = '\0';
    return apart;
}

/* What tells two names apart that look alike in a file manager, or NULL if they do not. */
static const char *difference(const char *typed, const char *name)
{
    size_t length = strlen(typed);
    char typed_masked[NAME_MAX + 1], masked[NAME_MAX + 1];
    if (strcasecmp(typed, name) == 0)
        return strcmp(typed, name) != 0 ? "and letter case counts" : NULL;
    if (strncasecmp(typed, name, length) == 0 && name[length] == '.')
        return "whose last ending Windows and macOS may hide";
    if (mask_accents(typed_masked, typed) != mask_accents(masked, name) &&
        strcmp(typed_masked, masked) == 0)
        return "whose accents are stored in another way, as a Mac does it; rename the file";
    return NULL;
}

void near_name_explain(const char *path, struct error *error)
{
    char *parent = strstr(error->text, strerror(ENOENT)) ? path_folder(path) : NULL;
    DIR *folder = parent ? opendir(parent) : NULL;
    const char *how = NULL;
    for (const struct dirent *entry; folder && !how && (entry = readdir(folder));)
        if ((how = difference(path + strlen(parent), entry->d_name)))
            error_set(error, "%s; there is '%s', %s", error->text, entry->d_name, how);
    if (folder)
        closedir(folder);
    free(parent);
}
