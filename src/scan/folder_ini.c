/* Finds and reads a folder's slides.ini. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scan/slide_names.h"
#include "settings.h"

/* An item of `scan.known_folders`. */
struct known_folder {
    const struct slides_ini *ini;
    bool unusable;
};

void ini_names_offer(struct ini_names *names, const char *name)
{
    enum slides_ini_name kind = slides_ini_name(name);
    if (kind == SLIDES_INI_NO)
        return;
    bool wins = kind == SLIDES_INI_YES && slides_ini_name_wins(name, names->proper);
    const char *loser = wins ? names->proper : name;
    if (slides_ini_name_wins(loser, names->unused) && *loser)
        memcpy(names->unused, loser, strlen(loser) + 1);
    if (wins)
        memcpy(names->proper, name, strlen(name) + 1);
}

/* False if the folder cannot be listed. */
static bool find_ini_names(const char *path, struct ini_names *names)
{
    DIR *folder = opendir(path[0] ? path : "/");
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        ini_names_offer(names, entry->d_name);
    closedir(folder);
    return true;
}

/* Tells the ini which files its folder has, and has it report the sections that name none. */
static void match_sections(struct scan *scan, const char *path, struct slides_ini *ini)
{
    DIR *folder = opendir(path[0] ? path : "/");
    if (!folder)
        return;
    struct names slides = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (!slides_ini_note_file(ini, name) && !name_is_ignored(name) && !name_is_sidecar(name))
            scan->out_of_memory |= !names_add(&slides, name);
    }
    closedir(folder);
    slides_ini_report_unmatched(ini, &slides);
    section_paths_check(ini, path);
    names_finish(&slides);
}

static void note_about(struct scan *scan, const char *path, const char *cause)
{
    struct report report = {0};
    report_error(&report, &(struct origin){.file = path, .line = 1}, NULL,
                 "the file is not used: %s", cause);
    settings_note(scan, false, report_first_error(&report));
    report_finish(&report);
}

/*
 * Messages quote the file's lines, so a link must not lead to just any file that the daemon can
 * read. Returns the descriptor, or -1 with the error.
 */
static int open_ini(struct scan *scan, const char *path, struct error *error)
{
    char real[PATH_MAX];
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        inotify_watch_path(scan, path);
    bool resolved = realpath(path, real);
    if (resolved && slides_ini_name(basename(real)) != SLIDES_INI_YES) {
        error_set(error, "it is a link to a file that is not called " SLIDES_INI);
        return -1;
    }
    int fd = resolved ? open(real, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (fd < 0)
        error_set(error, "%s", strerror(errno));
    return fd;
}

/* The file's bytes, of which there may be one more than the limit. NULL with the error. */
static char *read_bytes(int fd, size_t *size, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) {
        error_set(error, "it is not a regular file");
        return NULL;
    }
    size_t room = (size_t)MIN_OF(status.st_size, SLIDES_INI_BYTE_LIMIT + 1);
    char *bytes = malloc(room + 1);
    ssize_t got = bytes ? 0 : -1;
    for (*size = 0; bytes && (got = read(fd, bytes + *size, room - *size)) > 0;)
        *size += (size_t)got;
    if (got == 0)
        return bytes;
    error_set(error, "%s", strerror(errno));
    free(bytes);
    return NULL;
}

/* Reads and parses the file, and notes its mistakes. NULL if it cannot be read. */
static struct slides_ini *load(struct scan *scan, const char *folder, const char *path)
{
    struct error error;
    size_t size = 0;
    int fd = open_ini(scan, path, &error);
    char *bytes = fd >= 0 ? read_bytes(fd, &size, &error) : NULL;
    if (fd >= 0)
        close(fd);
    if (!bytes) {
        note_about(scan, path, error.text);
        scan_again(scan, SLOW_RESCAN);
        return NULL;
    }
    scan->ini_version = hash_bytes(hash_bytes(scan->ini_version, path, strlen(path)), bytes, size);
    struct slides_ini *ini = slides_ini_parse(bytes, size, path, &scan->transitions);
    free(bytes);
    scan->out_of_memory |= !ini;
    if (ini && ini->count)
        match_sections(scan, folder, ini);
    for (size_t i = 0; ini && i < ini->report.count; i++)
        settings_note(scan, ini->report.diagnostics[i].warning, ini->report.diagnostics[i].text);
    return ini;
}

static void read_folder_ini(struct scan *scan, struct known_folder *known, const char *folder,
                            const struct ini_names *listed)
{
    struct ini_names names = listed ? *listed : (struct ini_names){0};
    char path[PATH_MAX + sizeof(names.proper)];
    if (!listed) {
        inotify_watch_name(scan, folder, SLIDES_INI);
        /* A folder that cannot be listed may still be passed through. */
        snprintf(path, sizeof(path), "%s/" SLIDES_INI, folder);
        if (!find_ini_names(folder, &names) && access(path, F_OK) == 0)
            ini_names_offer(&names, SLIDES_INI);
    }
    if (names.unused[0]) {
        struct error cause = {"it must be called " SLIDES_INI
                              " and be plain text; Windows and macOS may hide its ending"};
        if (names.proper[0])
            error_set(&cause, "the folder also has %s", names.proper);
        snprintf(path, sizeof(path), "%s/%s", folder, names.unused);
        note_about(scan, path, cause.text);
    }
    if (names.proper[0]) {
        snprintf(path, sizeof(path), "%s/%s", folder, names.proper);
        known->ini = load(scan, folder, path);
    }
    known->unusable = known->ini ? known->ini->unusable : names.proper[0] || names.unused[0];
}

/* What the folder has, from the first time that this scan asked. */
static struct known_folder find_folder(struct scan *scan, size_t length,
                                       const struct ini_names *names)
{
    uint64_t hash = hash_bytes(0, scan->path, length);
    uint32_t number = hash_map_get(&scan->folders_by_path, hash);
    if (number)
        return ((const struct known_folder *)scan->known_folders.items)[number - 1];
    struct known_folder known = {0};
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%.*s", (int)length, scan->path);
    read_folder_ini(scan, &known, folder, names);
    if (array_append(scan, &scan->known_folders, &known, 1, sizeof(known)))
        scan->out_of_memory |=
            !hash_map_put(&scan->folders_by_path, hash, scan->known_folders.count);
    return known;
}

void folder_ini_enter(struct scan *scan, struct folder_ini *folder, size_t length,
                      const struct ini_names *names)
{
    bool has_none = names && !names->proper[0] && !names->unused[0];
    struct known_folder known =
        has_none ? (struct known_folder){0} : find_folder(scan, length, names);
    *folder = (struct folder_ini){scan->folder, known.ini, length, known.unusable};
    scan->folder = folder;
}

void folder_ini_leave(struct scan *scan)
{
    scan->folder = scan->folder->parent;
}
