#include "request.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../paths.h"
#include "config/slides_ini.h"
#include "scan/slide_names.h"
#include "util/json.h"
#include "util/text.h"
#include "util/value.h"

/* FAT drops dots and spaces from the end of a name, and on a share a colon starts a stream's. */
static bool may_be_slides_ini(const char *name)
{
    if (strncasecmp(name, SLIDES_INI, strlen(SLIDES_INI)) != 0)
        return false;
    const char *rest = name + strlen(SLIDES_INI);
    return strchr(":", rest[strspn(rest, ". ")]);
}

static bool check_name(const char *name, bool is_folder, struct error *error)
{
    if (may_be_slides_ini(name))
        return error_set(error, SLIDES_INI " holds the slides' settings, and is no slide");
    if (*name == '.')
        return error_set(error, "%s: a name that starts with a dot is hidden, and never plays",
                         name);
    if (name_is_ignored(name) || (!is_folder && name_is_sidecar(name)))
        return error_set(error, "%s: the sign never plays a %s", name,
                         is_folder ? "folder of that name" : "file of that name or kind");
    return true;
}

static bool check_new_name(const char *name, struct error *error)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f' || *at == '\\')
            return error_set(error, "a name cannot hold a backslash or a control character");
    if (!text_is_utf8(name))
        return error_set(error, "a name has to be in UTF-8");
    if (strchr(". ", name[strlen(name) - 1]))
        return error_set(error, "a name cannot end in a dot or a space");
    return true;
}

static bool check_parts(const char *path, enum path_use use, struct error *error)
{
    if (!path || (!*path && !(use & PATH_ROOT)))
        return error_set(error, "the path of a %s is missing",
                         use & PATH_FOLDER ? "folder" : "file");
    if (!slide_path_check(path, error))
        return false;
    char copy[SLIDE_PATH_LIMIT], *rest = *path ? copy : NULL;
    snprintf(copy, sizeof(copy), "%s", path);
    for (const char *name; (name = strsep(&rest, "/"));)
        if (!check_name(name, rest || (use & PATH_FOLDER), error) ||
            (!rest && (use & PATH_NEW) && !check_new_name(name, error)))
            return false;
    return true;
}

bool check_path(struct http_request *request, const char *path, enum path_use use)
{
    struct error error;
    return check_parts(path, use, &error) ||
           http_fail(request, MHD_HTTP_BAD_REQUEST, "%s", error.text);
}

bool check_asset_name(struct http_request *request, const char *folder, const char *name,
                      char path[SLIDE_PATH_LIMIT])
{
    if (strchr(name, '/'))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "the name cannot hold a slash");
    return check_path(request, name, PATH_NEW) && slide_path_join(path, folder, name);
}

const char *body_text(const struct http_request *request, const char *name)
{
    return json_string_value(json_object_get(request->json, name));
}

bool body_flag(const struct http_request *request, const char *name)
{
    return json_is_true(json_object_get(request->json, name));
}

bool query_flag(struct http_request *request, const char *name, bool *flag)
{
    const char *text = http_query(request, name);
    struct error error;
    *flag = text;
    return !text || !*text || value_bool(text, flag, &error) ||
           http_fail(request, MHD_HTTP_BAD_REQUEST, "%s: %s", name, error.text);
}

char *setting_text(const json_t *value)
{
    if (json_is_string(value))
        return strdup(json_string_value(value));
    if (json_is_boolean(value))
        return strdup(json_is_true(value) ? "yes" : "no");
    return json_is_number(value) ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))
                                 : NULL;
}

bool fail_on(struct http_request *request, const char *path, int cause)
{
    static const struct {
        int cause;
        unsigned status;
        const char *text;
    } known[] = {
        {ENOENT, MHD_HTTP_NOT_FOUND, "it does not exist"},
        {EEXIST, MHD_HTTP_CONFLICT, "that name is taken"},
        {EISDIR, MHD_HTTP_CONFLICT, "it is a folder, or otherwise no plain file"},
        {ENOTDIR, MHD_HTTP_CONFLICT, "there is a file where a folder should be"},
        {EXDEV, MHD_HTTP_CONFLICT, "it cannot be moved to another drive"},
        {EBUSY, MHD_HTTP_CONFLICT, "it is a drive of its own, or in use"},
        {ELOOP, MHD_HTTP_FORBIDDEN, "it is a link or lies behind one, and links are not followed"},
        {EACCES, MHD_HTTP_FORBIDDEN, "lumad-web lacks the permission"},
        {EPERM, MHD_HTTP_FORBIDDEN, "lumad-web lacks the permission"},
        {EROFS, MHD_HTTP_FORBIDDEN, "the drive is read-only"},
        {EINVAL, MHD_HTTP_BAD_REQUEST, "the drive does not take that name"},
        {ENAMETOOLONG, MHD_HTTP_BAD_REQUEST, "the name is too long"},
        {EFBIG, MHD_HTTP_CONTENT_TOO_LARGE, "the drive cannot hold so large a file"},
        {ENOSPC, MHD_HTTP_INSUFFICIENT_STORAGE, "there is not enough room on the drive"},
        {EDQUOT, MHD_HTTP_INSUFFICIENT_STORAGE, "there is not enough room on the drive"},
    };
    size_t i = 0;
    while (i < COUNT_OF(known) && known[i].cause != cause)
        i++;
    bool found = i < COUNT_OF(known);
    struct error error;
    error_set(&error, "%.700s: %s", *path ? path : paths.slides,
              found ? known[i].text : strerror(cause));
    json_t *reply = json_pack("{sbso}", "ok", false, "error", json_text(error.text));
    if (cause == EEXIST)
        json_object_set_new(reply, "exists", json_true());
    http_reply_json(request, found ? known[i].status : MHD_HTTP_INTERNAL_SERVER_ERROR, reply);
    return false;
}

json_t *json_url(const char *prefix, const char *path, const char *suffix)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    char *encoded = calloc(strlen(path) + 1, 3);
    for (char *to = encoded; to && *path; path++)
        to += sprintf(to, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    json_t *url = encoded ? json_sprintf("%s%s%s", prefix, encoded, suffix) : NULL;
    free(encoded);
    return url;
}

json_t *json_file(const char *path)
{
    return json_pack("{sososo}", "name", json_text(basename(path)), "path", json_text(path), "url",
                     json_url("", path, ""));
}

void reply_with_file(struct http_request *request, unsigned status, const char *path, int64_t size)
{
    json_t *reply = json_pack("{sb}", "ok", true);
    json_object_update_new(reply, json_file(path));
    if (size >= 0)
        json_object_set_new(reply, "size", json_integer(size));
    http_reply_json(request, status, reply);
}

bool number_name(char numbered[NAME_MAX + 1], const char *name, int number)
{
    const char *dot = strrchr(name, '.');
    int stem = dot ? (int)(dot - name) : (int)strlen(name);
    return snprintf(numbered, NAME_MAX + 1, "%.*s %d%s", stem, name, number, name + stem) <=
           NAME_MAX;
}

const char *main_keyword(const char *key, const char *value)
{
    static const char *const orders[] = {"name", "newest", "shuffle", "taken", "listed", NULL};
    static const char *const fits[] = {"contain", "cover", "stretch", "center", "blur", NULL};
    const char *const *words = strcmp(key, "order") == 0 ? orders
                               : strcmp(key, "fit") == 0 ? fits
                                                         : NULL;
    struct error error;
    int index;
    return words && value_keyword(value, words, &index, &error) ? words[index] : NULL;
}
