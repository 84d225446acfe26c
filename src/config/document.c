/* Reads the files, follows `include`, and finds sections. */
#include "config/document.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/text.h"

struct ini_file {
    struct ini_file *next;
    char *path, *folder, *text;
    dev_t device;
    ino_t inode;
};

struct reader {
    struct ini *ini;
    struct report *report;
    struct snapshot snapshot;
    const char *passed_over;
    size_t bytes, files;
    bool out_of_memory;
};

void *array_extend(void *array, size_t count, size_t item_size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? reallocarray(array, count ? count * 2 : 1, item_size) : array;
}

/* Writes these bytes to the snapshot, or takes them from it. */
static void transfer(struct reader *reader, void *bytes, size_t size)
{
    FILE *file = reader->snapshot.file;
    /*
     * After the writer or the reader has run out of memory, the two no longer agree on the
     * position.
     */
    if (file && size && !reader->out_of_memory)
        reader->out_of_memory = (reader->snapshot.replay ? fread(bytes, size, 1, file)
                                                         : fwrite(bytes, size, 1, file)) != 1;
}

static bool read_text(struct reader *reader, int fd, size_t size, char **text, struct error *error)
{
    if (!(*text = calloc(size + 1, 1))) {
        reader->out_of_memory = true;
        return error_set(error, "out of memory");
    }
    size_t filled = 0;
    ssize_t got = 0;
    while (fd >= 0 && (got = TEMP_FAILURE_RETRY(read(fd, *text + filled, size - filled))) > 0)
        filled += (size_t)got;
    int cause = got < 0 ? errno : 0;
    transfer(reader, &cause, sizeof(cause));
    transfer(reader, &filled, sizeof(filled));
    transfer(reader, *text, filled);
    if (cause)
        return error_set(error, "%s", strerror(cause));
    reader->bytes += filled + 1;
    if (strlen(*text) < filled || (unsigned char)**text >= 0xfe)
        return error_set(error, "it is UTF-16 or not text at all; save it as UTF-8");
    return true;
}

/* Leaves the text NULL for a file that has been read before, which ends any circle of includes. */
static bool read_file(struct reader *reader, int fd, struct ini_file *file, struct error *error)
{
    struct stat status = {0};
    int cause = fd >= 0 && fstat(fd, &status) < 0 ? errno : 0;
    transfer(reader, &cause, sizeof(cause));
    transfer(reader, &status, sizeof(status));
    if (cause)
        return error_set(error, "%s", strerror(cause));
    if (!S_ISREG(status.st_mode) && strcmp(file->path, "/dev/null") != 0)
        return error_set(error, S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file");
    file->device = status.st_dev;
    file->inode = status.st_ino;
    for (const struct ini_file *other = file->next; other; other = other->next)
        if (other->device == file->device && other->inode == file->inode)
            return true;
    if (status.st_size + (off_t)reader->bytes > INI_BYTE_LIMIT)
        return error_set(error, "ini files are limited to 1 MiB in all");
    return read_text(reader, fd, (size_t)status.st_size, &file->text, error);
}

static void add_file(struct reader *reader, const char *path, bool optional,
                     const struct entry *include)
{
    struct ini_file *file = calloc(1, sizeof(*file));
    if (file) {
        file->next = reader->ini->files;
        reader->ini->files = file;
        file->path = strdup(path);
        file->folder = path_absolute(NULL, path);
    }
    if (!file || !file->path || !file->folder) {
        reader->out_of_memory = true;
        return;
    }
    strrchr(file->folder, '/')[1] = '\0';
    reader->files++;

    struct origin origin = {file->path, file->folder, .order = (unsigned)reader->bytes + 1};
    struct error error;
    int fd = -1, cause = 0;
    if (!reader->snapshot.replay &&
        (fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0)
        cause = errno;
    transfer(reader, &cause, sizeof(cause));
    if (cause == ENOENT && optional)
        return;
    bool good =
        cause ? error_set(&error, "%s", strerror(cause)) : read_file(reader, fd, file, &error);
    if (fd >= 0)
        close(fd);
    if (good && file->text) {
        reader->out_of_memory |= !ini_add_text(reader->ini, file->text, origin, reader->report);
    } else if (!good && include) {
        report_error(reader->report, &include->origin, include->key, "cannot read %s: %s", path,
                     error.text);
    } else if (!good) {
        origin.line = file->text != NULL;
        report_error(reader->report, &origin, NULL, "cannot read the file: %s", error.text);
    }
}

/* Escapes the ini file's own folder, so that glob() takes its name literally. */
static char *include_pattern(const struct entry *include)
{
    char *escaped = text_escape_glob(include->origin.folder);
    char *pattern = escaped ? path_absolute(escaped, include->value) : NULL;
    free(escaped);
    return pattern;
}

static int stops_glob(const char *folder, int cause)
{
    (void)folder;
    return cause != ENOENT && cause != ENOTDIR;
}

/* `match` is NULL where it comes from the snapshot. */
static void add_match(struct reader *reader, const char *match, const struct entry *include)
{
    char path[PATH_MAX + 1] = "";
    snprintf(path, sizeof(path), "%s", match ? match : "");
    size_t length = strlen(path);
    transfer(reader, &length, sizeof(length));
    transfer(reader, path, length);
    if (!reader->passed_over || strcmp(path, reader->passed_over) != 0)
        add_file(reader, path, false, include);
}

static void follow_include(struct reader *reader, const struct entry *include)
{
    char *pattern = include_pattern(include);
    glob_t found = {0};
    int result = GLOB_NOSPACE;
    if (pattern && !reader->snapshot.replay)
        result = glob(pattern, 0, stops_glob, &found);
    size_t count = found.gl_pathc;
    transfer(reader, &result, sizeof(result));
    transfer(reader, &count, sizeof(count));
    if (result == GLOB_NOSPACE)
        reader->out_of_memory = true;
    else if (result == GLOB_ABORTED)
        report_error(reader->report, &include->origin, include->key,
                     "cannot list the folder of '%s'", include->value);
    else if (result == GLOB_NOMATCH && !strpbrk(include->value, "*?"))
        report_error(reader->report, &include->origin, include->key, "there is no file '%s'",
                     include->value);
    else if (reader->files + count > INI_FILE_LIMIT)
        report_error(reader->report, &include->origin, include->key, "more than %d files",
                     INI_FILE_LIMIT);
    else
        for (size_t i = 0; i < count; i++)
            add_match(reader, found.gl_pathv ? found.gl_pathv[i] : NULL, include);
    globfree(&found);
    free(pattern);
}

struct ini *ini_load(const char *path, bool optional, struct report *report)
{
    return ini_load_with(path, &(struct ini_reading){.optional = optional}, report);
}

struct ini *ini_load_with(const char *path, const struct ini_reading *reading,
                          struct report *report)
{
    struct ini *ini = calloc(1, sizeof(*ini));
    if (!ini || !path)
        return ini;
    struct reader reader = {ini, report, reading->snapshot, .passed_over = reading->passed_over};
    add_file(&reader, path, reading->optional, NULL);
    for (size_t i = 0; !reading->alone && i < ini->count; i++) {
        const struct section section = ini->sections[i]; /* the array moves as it grows */
        for (size_t j = 0; section.kind == SECTION_DAEMON && j < section.count; j++) {
            const struct entry *entry = &section.entries[j];
            if (name_equal(entry->key, "include") && entry->value && *entry->value)
                follow_include(&reader, entry);
        }
    }
    if (!reader.out_of_memory)
        return ini;
    ini_destroy(ini);
    return NULL;
}

void ini_destroy(struct ini *ini)
{
    if (!ini)
        return;
    for (size_t i = 0; i < ini->count; i++)
        free(ini->sections[i].entries);
    free(ini->sections);
    while (ini->files) {
        struct ini_file *file = ini->files;
        ini->files = file->next;
        free(file->path);
        free(file->folder);
        free(file->text);
        free(file);
    }
    free(ini);
}

/* The bucket of `by_name` that has this section, else the free one in which it would go. */
static size_t find_bucket(const struct ini *ini, enum section_kind kind, const char *name)
{
    uint64_t hash = kind;
    for (const char *c = name; *c; c++)
        hash = hash_mix(hash, (unsigned char)name_fold(*c));
    for (;; hash++) {
        size_t place = hash % COUNT_OF(ini->by_name);
        if (!ini->by_name[place])
            return place;
        const struct section *section = &ini->sections[ini->by_name[place] - 1];
        if (section->kind == kind && name_equal(section->name, name))
            return place;
    }
}

struct section *ini_add_section(struct ini *ini, const struct section *section)
{
    uint16_t *number = &ini->by_name[find_bucket(ini, section->kind, section->name)];
    struct section *sections = array_extend(ini->sections, ini->count, sizeof(*sections));
    if (!sections)
        return NULL;
    ini->sections = sections;
    sections[ini->count++] = *section;
    if (!*number)
        *number = (uint16_t)ini->count;
    return &sections[ini->count - 1];
}

const struct section *ini_section(const struct ini *ini, enum section_kind kind, const char *name)
{
    uint16_t number = ini->by_name[find_bucket(ini, kind, name)];
    return number ? &ini->sections[number - 1] : NULL;
}

size_t ini_count(const struct ini *ini, enum section_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < ini->count; i++)
        count += ini->sections[i].kind == kind;
    return count;
}

const struct entry *section_entry(const struct section *section, const char *key)
{
    for (size_t i = section->count; i-- > 0;)
        if (name_equal(section->entries[i].key, key))
            return &section->entries[i];
    return NULL;
}

struct section section_of_settings(const struct setting *settings, size_t count, const char *folder)
{
    struct section section = {.name = "", .origin.folder = folder};
    section.entries = calloc(count + 1, sizeof(*section.entries));
    for (size_t i = 0; section.entries && i < count; i++)
        section.entries[section.count++] =
            (struct entry){settings[i].key, settings[i].value, .origin = section.origin};
    return section;
}
