/* The kernel has no one way to say which screen a backlight belongs to. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "display/backlight.h"

enum owner { OWNER_UNKNOWN, OWNER_THIS, OWNER_OTHER };

/* The real path of the device that `folder` hangs on, or "". */
static void parent_of(const char *folder, char parent[PATH_MAX])
{
    char link[PATH_MAX];
    if (snprintf(link, sizeof(link), "%s/device", folder) >= PATH_MAX || !realpath(link, parent))
        parent[0] = '\0';
}

/* Raspberry Pi's kernel names the connector in a file. */
static bool read_display_name(const char *folder, char name[32])
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/display_name", folder);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool named = fscanf(file, "%31s", name) == 1;
    fclose(file);
    return named;
}

static enum owner owner_of(const char *folder, const char *classes, const char *connector)
{
    char name[32], parent[PATH_MAX];
    parent_of(folder, parent);
    /* A PC's graphics driver hangs it on the connector, whose folder is named like card0-eDP-1. */
    const char *last = strrchr(parent, '/');
    if (read_display_name(folder, name) || (last && sscanf(last, "/card%*[0-9]-%31s", name) == 1))
        return strcmp(name, connector) == 0 ? OWNER_THIS : OWNER_OTHER;

    /* The driver of an SPI panel hangs it on the same device as its framebuffer. */
    char framebuffer[PATH_MAX], panel[PATH_MAX];
    snprintf(framebuffer, sizeof(framebuffer), "%s/graphics/%s", classes, connector);
    parent_of(framebuffer, panel);
    return *panel && strcmp(panel, parent) == 0 ? OWNER_THIS : OWNER_UNKNOWN;
}

static bool is_built_in(const char *connector)
{
    static const char *const kinds[] = {"DSI-", "DPI-", "eDP-", "LVDS-", "SPI-"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strncmp(connector, kinds[i], strlen(kinds[i])) == 0)
            return true;
    return false;
}

char *backlight_find(const char *classes, const char *connector)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof(pattern), "%s/backlight/*", classes);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return NULL;
    const char *own = NULL;
    for (size_t i = 0; !own && i < found.gl_pathc; i++) {
        enum owner owner = owner_of(found.gl_pathv[i], classes, connector);
        bool only_choice = owner == OWNER_UNKNOWN && found.gl_pathc == 1 && is_built_in(connector);
        if (owner == OWNER_THIS || only_choice)
            own = found.gl_pathv[i];
    }
    char *folder = own ? strdup(own) : NULL;
    globfree(&found);
    return folder;
}
