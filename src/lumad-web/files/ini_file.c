#include "ini_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "edit/atomic_file.h"
#include "scan/scan.h"

#define BOM "\xef\xbb\xbf"
#define FILE_MODE 0664

/* 0 for no file. */
static uint64_t version_on_disk(const struct folder *folder)
{
    struct stat status;
    bool exists = fstatat(folder->fd, folder->ini_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return exists ? file_version(&status, false) : 0;
}

/* The file's bytes, which are none if it is missing. Free them. NULL with the error. */
static char *read_bytes(const struct folder *folder, size_t *size, struct error *error)
{
    int fd = openat(folder->fd, folder->ini_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    int cause = fd < 0 && errno != ENOENT ? errno : 0;
    char *bytes = calloc(INI_BYTE_LIMIT + 1, 1);
    ssize_t got = 0;
    *size = 0;
    while (bytes && fd >= 0 && (got = read(fd, bytes + *size, INI_BYTE_LIMIT + 1 - *size)) > 0)
        *size += (size_t)got;
    cause = !bytes ? ENOMEM : got < 0 ? errno : cause;
    if (fd >= 0)
        close(fd);
    if (!cause && *size <= INI_BYTE_LIMIT)
        return bytes;
    error_set(error, "%s",
              !cause           ? "it is larger than 1 MiB"
              : cause == ELOOP ? "it is a link"
                               : strerror(cause));
    free(bytes);
    return NULL;
}

static bool check_line_count(const char *text, struct error *error)
{
    size_t count = 0;
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\r\n"))
        count += !strchr(";#", *text);
    return count <= INI_FILE_LINE_LIMIT ||
           error_set(error, "lumad-web can handle %d sections and keys", INI_FILE_LINE_LIMIT);
}

static bool decode(struct ini_file *file, const char *bytes, size_t size, struct error *error)
{
    bool guessed, little = strncmp(bytes, "\xff\xfe", 2) == 0,
                  big = strncmp(bytes, "\xfe\xff", 2) == 0;
    char *decoded = slides_ini_decode(bytes, size, &guessed, error), *text;
    if (!decoded)
        return false;
    if (little || big || strlen(bytes) < size)
        file->encoding = big || !*bytes ? "UTF-16BE" : "UTF-16LE";
    else if (guessed)
        file->encoding = "CP1252";
    bool marked = little || big || strncmp(bytes, BOM, strlen(BOM)) == 0;
    int length = asprintf(&text, "%s%s", marked ? BOM : "", decoded);
    free(decoded);
    if (length < 0)
        return error_set(error, "out of memory");
    file->text = (struct ini_text){text, (size_t)length, .lax_headers = true};
    return check_line_count(text, error);
}

static bool parse(struct ini_file *file, struct error *error)
{
    slides_ini_destroy(file->ini);
    file->ini = NULL;
    if (!check_line_count(file->text.bytes, error))
        return false;
    file->ini =
        slides_ini_parse(file->text.bytes, file->text.length, SLIDES_INI, file->transitions);
    if (!file->ini)
        return error_set(error, "out of memory");
    for (size_t i = 0; file->ini->count && i < file->folder.count; i++)
        slides_ini_note_file(file->ini, folder_name(&file->folder, i));
    if (file->ini->unusable)
        return error_set(error, "%s", report_first_error(&file->ini->report));
    /* Edits go by the numbers of sections, and would otherwise hit another file's. */
    return ini_edit_count(&file->text) == file->ini->count ||
           error_set(error, "it is not clear which of its lines start a section");
}

bool ini_file_read(struct http_request *request, struct ini_file *file, const char *folder,
                   const struct names *transitions)
{
    *file = (struct ini_file){.transitions = transitions};
    if (!folder_open(request, &file->folder, folder))
        return false;
    file->version = version_on_disk(&file->folder);
    struct error error;
    size_t size;
    char *bytes = read_bytes(&file->folder, &size, &error);
    bool good = bytes && decode(file, bytes, size, &error);
    free(bytes);
    if (!good || !parse(file, &error)) {
        error_set(&file->unreadable, SLIDES_INI " cannot be read or edited here: %s", error.text);
        if (!ini_file_set_text(request, file, ""))
            return false;
    }
    file->hash = ini_file_hash(file);
    return true;
}

bool ini_file_edit(struct http_request *request, struct ini_file *file, const char *folder,
                   const struct names *transitions)
{
    return ini_file_read(request, file, folder, transitions) &&
           (!*file->unreadable.text ||
            http_fail(request, MHD_HTTP_CONFLICT, "%s", file->unreadable.text));
}

void ini_file_close(struct ini_file *file)
{
    slides_ini_destroy(file->ini);
    file->ini = NULL;
    ini_text_finish(&file->text);
    folder_close(&file->folder);
}

bool ini_file_refresh(struct http_request *request, struct ini_file *file)
{
    char path[SLIDE_PATH_LIMIT];
    memcpy(path, file->folder.path, sizeof(path));
    folder_close(&file->folder);
    return folder_open(request, &file->folder, path) && ini_file_parse(request, file);
}

bool ini_file_parse(struct http_request *request, struct ini_file *file)
{
    struct error error;
    return parse(file, &error) || ini_file_fail(request, &error);
}

bool ini_file_set_text(struct http_request *request, struct ini_file *file, const char *text)
{
    struct error error;
    ini_text_finish(&file->text);
    bool good = ini_text_init(&file->text, text, strlen(text), &error);
    file->text.lax_headers = true;
    return good ? ini_file_parse(request, file) : ini_file_fail(request, &error);
}

/* NULL if the encoding lacks one of the characters. Free it. */
static char *encode(const struct ini_text *text, const char *encoding, size_t *size)
{
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t left = text->length, room = 2 * left;
    char *bytes = malloc(room + 1), *from = text->bytes, *to = bytes;
    bool good = bytes && iconv(converter, &from, &left, &to, &room) == 0;
    iconv_close(converter);
    if (!good || to - bytes > INI_BYTE_LIMIT) {
        free(bytes);
        return NULL;
    }
    *size = (size_t)(to - bytes);
    return bytes;
}

bool ini_file_save(struct http_request *request, struct ini_file *file)
{
    const struct folder *folder = &file->folder;
    if (ini_file_hash(file) == file->hash)
        return true;
    if (*file->unreadable.text)
        return http_fail(request, MHD_HTTP_CONFLICT, "%s", file->unreadable.text);
    if (!ini_file_parse(request, file))
        return false;
    /* What the old encoding cannot hold makes it UTF-8. */
    size_t size = file->text.length;
    char *encoded = file->encoding ? encode(&file->text, file->encoding, &size) : NULL;
    struct atomic_file written;
    int cause = atomic_file_open(&written, folder->fd, FILE_MODE);
    if (!cause)
        cause = atomic_file_append(&written, encoded ? encoded : file->text.bytes, size);
    free(encoded);
    /* The slow part comes first, to leave the least time in which an editor's save could be lost.
     */
    if (!cause && fsync(written.fd) < 0)
        cause = errno;
    bool overtaken = !cause && version_on_disk(folder) != file->version;
    if (!cause && !overtaken)
        cause = atomic_file_commit(&written, folder->fd, folder->ini_name, true);
    atomic_file_finish(&written);
    if (overtaken)
        return http_fail(request, MHD_HTTP_CONFLICT,
                         "another program has just changed " SLIDES_INI "; try again");
    if (cause)
        return fail_on(request, SLIDES_INI, cause);
    file->version = version_on_disk(folder);
    file->hash = ini_file_hash(file);
    return true;
}

uint64_t ini_file_hash(const struct ini_file *file)
{
    return hash_bytes(0, file->text.bytes, file->text.length);
}

bool ini_file_fail(struct http_request *request, const struct error *error)
{
    return http_fail(request, MHD_HTTP_BAD_REQUEST, SLIDES_INI ": %s", error->text);
}

char *ini_file_header(const struct ini_file *file, const char *name, bool ended)
{
    char *spelled = slides_ini_spell_name(name), *header = NULL;
    if (spelled && asprintf(&header, "[%s]%s", spelled, ended ? ini_newline(&file->text) : "") < 0)
        header = NULL;
    free(spelled);
    return header;
}

bool section_is_for_all(const struct slides_section *section)
{
    return section->is_glob && strcmp(section->name, "*") == 0;
}

bool ini_file_is_own(const struct ini_file *file, const struct entry *entry, const char *name)
{
    const struct slides_ini *ini = file->ini;
    if (entry->origin.file != ini->path)
        return false;
    size_t low = 0;
    for (size_t high = ini->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (ini->sections[middle].line < entry->origin.line)
            low = middle;
        else
            high = middle;
    }
    return slides_ini_names(ini, low, name);
}
