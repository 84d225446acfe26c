/* Checks the sections of a slides.ini that name a page, or a path into a subfolder. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "settings.h"
#include "spec/page.h"

/* How many sections are followed folder by folder, where their exact spelling names no file. */
#define SEARCH_LIMIT 10

/* The folder's subfolders and slides. */
static struct names list_folder(const char *path)
{
    struct names names = {0};
    DIR *folder = opendir(path[0] ? path : "/");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (!name_is_ignored(entry->d_name) && !name_is_sidecar(entry->d_name))
            names_add(&names, entry->d_name);
    if (folder)
        closedir(folder);
    return names;
}

/*
 * The file that was probably meant; one that has a section of its own was not. `folder` is the way
 * to it from the ini's, with a slash before each name.
 */
static const char *find_meant(const struct slides_ini *ini, const char *folder, const char *typed,
                              const struct names *names)
{
    const char *meant = slides_name_meant(typed, names);
    char path[PATH_MAX + NAME_MAX + 1];
    snprintf(path, sizeof(path), "%s/%s", folder, meant ? meant : "");
    for (size_t i = 0; meant && *folder && i < ini->count; i++)
        if (slides_ini_names(ini, i, path + 1))
            return NULL;
    return meant;
}

/* Follows `rest`, which it cuts up, from `folder`, and reports the first name that is not there. */
static void follow(struct slides_ini *ini, const struct slides_section *section, const char *folder,
                   char *rest, bool is_page)
{
    char path[PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof(path), "%s", folder);
    for (const char *typed; length < sizeof(path) && (typed = strsep(&rest, "/"));) {
        struct names names = list_folder(path);
        const char *found = slides_name_among(typed, &names, !rest && !is_page);
        if (found)
            length += (size_t)snprintf(path + length, sizeof(path) - length, "/%s", found);
        else
            slides_report_no_file(ini, section,
                                  find_meant(ini, path + strlen(folder), typed, &names));
        rest = found ? rest : NULL;
        names_finish(&names);
    }
}

void section_paths_check(struct slides_ini *ini, const char *folder)
{
    int searches = 0;
    for (size_t i = 0; i < ini->count; i++) {
        const struct slides_section *section = &ini->sections[i];
        if (section->is_glob || !slides_is_path(section->name))
            continue;
        size_t length;
        bool is_page = page_from_name(section->name, &length);
        char path[PATH_MAX];
        int size = snprintf(path, sizeof(path), "%s/%.*s", folder, (int)length, section->name);
        if (!section->count || size >= PATH_MAX ||
            (!strstr(path + strlen(folder), "/../") && access(path, F_OK) == 0))
            continue;
        if (!is_page && strcasestr(section->name, PAGE_MARK))
            slides_report_no_effect(ini, section,
                                    "it names one page, or several as in [menu.pdf#page=[2-4]]");
        else if (searches++ < SEARCH_LIMIT)
            follow(ini, section, folder, path + strlen(folder) + 1, is_page);
    }
}
