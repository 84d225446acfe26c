#include "credentials.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "member.h"
#include "private_file.h"
#include "util/json.h"
#include "util/log.h"
#include "util/text.h"

#define FILE_NAME "credentials.json"
/* Stands for the hash in a damaged file. No password has it. */
#define LOCKED "!"
#define NAME_LIMIT 200
/* A use is written down at most this often, to spare the card. */
#define USE_INTERVAL_SECONDS 3600

static const char *const kinds[] = {[SESSION_BROWSER] = "browser", [SESSION_TOKEN] = "token"};

/* Guards these two. It is never held while the file is written. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static json_t *cached; /* {password, sessions}. It is replaced, and never changed. */
static uint64_t cached_version;

static bool has(const json_t *session, const char *key, const char *value)
{
    return strcmp(member_text(session, key), value) == 0;
}

static json_int_t last_use(const json_t *session)
{
    return json_integer_value(json_object_get(session, "last_used"));
}

static json_int_t seconds_now(void)
{
    return clock_wall() / SECOND;
}

static json_t *sessions_of(const json_t *all)
{
    return json_object_get(all, "sessions");
}

static uint64_t file_version(void)
{
    struct stat file;
    if (stat(private_path(FILE_NAME).text, &file) < 0)
        return errno;
    int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                       file.st_ctim.tv_nsec};
    return hash_bytes(0, facts, sizeof(facts));
}

static json_t *read_file(void)
{
    struct private_path path = private_path(FILE_NAME);
    FILE *file = fopen(path.text, "re");
    if (!file && errno == ENOENT)
        return json_pack("{sss[]}", "password", "", "sessions");
    const char *cause = file ? "it is damaged" : strerror(errno);
    json_t *all = file ? json_loadf(file, 0, NULL) : NULL;
    if (file)
        fclose(file);
    if (json_is_string(json_object_get(all, "password")) && json_is_array(sessions_of(all)))
        return all;
    json_decref(all);
    log_warning("cannot read %s: %s; nobody gets in before lumad-web --set-password", path.text,
                cause);
    return NULL;
}

/* A reference to what is in force. */
static json_t *current(void)
{
    pthread_mutex_lock(&mutex);
    uint64_t version = file_version();
    if (!cached || version != cached_version) {
        json_decref(cached);
        cached = read_file();
        cached_version = version;
    }
    json_t *all =
        cached ? json_incref(cached) : json_pack("{sss[]}", "password", LOCKED, "sessions");
    pthread_mutex_unlock(&mutex);
    return all;
}

/* A change: a copy to edit, under the writers' lock. */
struct edit {
    int lock;
    json_t *all, *sessions;
};

static bool edit_begin(struct edit *edit, struct error *error)
{
    if ((edit->lock = private_lock(error)) < 0)
        return false;
    json_t *all = current();
    edit->all = json_deep_copy(all);
    edit->sessions = sessions_of(edit->all);
    json_decref(all);
    return true;
}

static enum credentials_result edit_cancel(struct edit *edit)
{
    json_decref(edit->all);
    close(edit->lock);
    return CREDENTIALS_REFUSED;
}

/* With `even_unwritten`, this process goes by the change also if the file cannot be written. */
static enum credentials_result edit_commit(struct edit *edit, bool even_unwritten,
                                           struct error *error)
{
    char *text = json_line(edit->all);
    bool written = text ? private_write(edit->lock, FILE_NAME, text, error)
                        : error_set(error, "out of memory");
    free(text);
    if (written || even_unwritten) {
        pthread_mutex_lock(&mutex);
        json_decref(cached);
        cached = json_incref(edit->all);
        cached_version = file_version();
        pthread_mutex_unlock(&mutex);
    }
    if (!written && even_unwritten)
        log_warning("%s", error->text);
    edit_cancel(edit);
    return written ? CREDENTIALS_OK : CREDENTIALS_UNWRITTEN;
}

static json_t *find(const json_t *sessions, const char *key, const char *value)
{
    size_t index;
    json_t *session;
    json_array_foreach (sessions, index, session)
        if (secret_equal(member_text(session, key), value))
            return session;
    return NULL;
}

static bool has_lapsed(const json_t *session)
{
    return has(session, "kind", kinds[SESSION_BROWSER]) &&
           last_use(session) < seconds_now() - SESSION_IDLE_SECONDS;
}

static struct session_id id_of(const json_t *session)
{
    struct session_id id;
    snprintf(id.text, sizeof(id.text), "%s", member_text(session, "id"));
    return id;
}

static void remove_browsers(json_t *sessions, const char *kept)
{
    for (size_t i = json_array_size(sessions); i-- > 0;) {
        const json_t *session = json_array_get(sessions, i);
        if (has(session, "kind", kinds[SESSION_BROWSER]) && !(kept && has(session, "id", kept)))
            json_array_remove(sessions, i);
    }
}

/* Counts the sessions of a kind, and finds the one that was used longest ago. */
static size_t count_kind(const json_t *sessions, enum session_kind kind, size_t *oldest)
{
    size_t index, count = 0;
    json_t *session;
    json_array_foreach (sessions, index, session)
        if (has(session, "kind", kinds[kind]) &&
            (!count++ || last_use(session) < last_use(json_array_get(sessions, *oldest))))
            *oldest = index;
    return count;
}

static struct session_id add(json_t *sessions, enum session_kind kind, const char *name,
                             const char *address, struct secret *secret)
{
    char short_name[NAME_LIMIT + 1];
    snprintf(short_name, sizeof(short_name), "%s", name);
    *secret = secret_random();
    json_t *session =
        json_pack("{ss%sssosssssIsI}", "id", secret_random().text, sizeof(struct session_id) - 1,
                  "kind", kinds[kind], "name", json_text(short_name), "hash",
                  secret_digest(secret->text).text, "address", address, "created", seconds_now(),
                  "last_used", kind == SESSION_BROWSER ? seconds_now() : 0);
    struct session_id id = id_of(session);
    json_array_append_new(sessions, session);
    return id;
}

struct secret credentials_password(void)
{
    json_t *all = current();
    struct secret hash;
    snprintf(hash.text, sizeof(hash.text), "%s", all ? member_text(all, "password") : LOCKED);
    json_decref(all);
    return hash;
}

bool credentials_need_setup(void)
{
    return !*credentials_password().text;
}

enum credentials_result credentials_set_password(const char *password, const char *expected,
                                                 const char *kept, struct error *error)
{
    if (!secret_check_password(password, error))
        return CREDENTIALS_REFUSED;
    struct secret hash = secret_hash_password(password, NULL);
    struct edit edit;
    if (!(*hash.text || error_set(error, "the password cannot be hashed")) ||
        !edit_begin(&edit, error))
        return CREDENTIALS_UNWRITTEN;
    if (expected && !has(edit.all, "password", expected)) {
        error_set(error, "someone else has just set the password");
        return edit_cancel(&edit);
    }
    json_object_set_new(edit.all, "password", json_string(hash.text));
    remove_browsers(edit.sessions, kept);
    return edit_commit(&edit, false, error);
}

bool credentials_add_browser(const char *name, const char *address, const char *expected,
                             struct secret *secret)
{
    struct edit edit;
    struct error error;
    size_t oldest = 0;
    if (!edit_begin(&edit, &error))
        return false;
    if (!has(edit.all, "password", expected)) {
        edit_cancel(&edit);
        return false;
    }
    if (count_kind(edit.sessions, SESSION_BROWSER, &oldest) >= SESSION_LIMIT)
        json_array_remove(edit.sessions, oldest);
    add(edit.sessions, SESSION_BROWSER, name, address, secret);
    edit_commit(&edit, true, &error);
    return true;
}

static bool is_token_named(const json_t *session, const char *name)
{
    return has(session, "kind", kinds[SESSION_TOKEN]) && has(session, "name", name);
}

static bool check_token_name(const json_t *sessions, const char *name, struct error *error)
{
    if (!*text_skip_spaces(name) || strlen(name) > NAME_LIMIT || !text_is_utf8(name))
        return error_set(error, "a token needs a name of up to %d bytes of UTF-8", NAME_LIMIT);
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return error_set(error, "a token's name may hold no control character");
    size_t index = 0;
    if (count_kind(sessions, SESSION_TOKEN, &index) >= SESSION_LIMIT)
        return error_set(error, "there are %d tokens already; revoke one first", SESSION_LIMIT);
    json_t *session;
    json_array_foreach (sessions, index, session)
        if (is_token_named(session, name))
            return error_set(error, "there is a token named \"%s\" already; revoke it first", name);
    return true;
}

enum credentials_result credentials_add_token(const char *name, struct secret *secret,
                                              struct session_id *id, struct error *error)
{
    struct edit edit;
    if (!edit_begin(&edit, error))
        return CREDENTIALS_UNWRITTEN;
    if (!check_token_name(edit.sessions, name, error))
        return edit_cancel(&edit);
    *id = add(edit.sessions, SESSION_TOKEN, name, "", secret);
    return edit_commit(&edit, false, error);
}

static void note_use(struct session_id id, const char *address)
{
    struct edit edit;
    struct error error;
    if (!edit_begin(&edit, &error))
        return;
    json_t *session = find(edit.sessions, "id", id.text);
    json_object_set_new(session, "last_used", json_integer(seconds_now()));
    json_object_set_new(session, "address", json_string(address));
    if (session)
        edit_commit(&edit, true, &error);
    else
        edit_cancel(&edit);
}

struct session_id credentials_identify(enum session_kind kind, const char *secret,
                                       const char *address)
{
    json_t *all = current();
    const json_t *session = find(sessions_of(all), "hash", secret_digest(secret).text);
    struct session_id id = {""};
    if (session && has(session, "kind", kinds[kind]) && !has_lapsed(session)) {
        id = id_of(session);
        if (last_use(session) < seconds_now() - USE_INTERVAL_SECONDS)
            note_use(id, address);
    }
    json_decref(all);
    return id;
}

bool credentials_is_valid(struct session_id id)
{
    json_t *all = current();
    bool valid = *id.text && find(sessions_of(all), "id", id.text);
    json_decref(all);
    return valid;
}

json_t *credentials_list(void)
{
    json_t *all = current(), *list = json_array(), *session;
    size_t index;
    json_array_foreach (sessions_of(all), index, session) {
        if (has_lapsed(session))
            continue;
        json_t *copy = json_deep_copy(session);
        json_object_del(copy, "hash");
        json_array_append_new(list, copy);
    }
    json_decref(all);
    return list;
}

enum credentials_result credentials_end(const char *id_or_name, struct error *error)
{
    struct edit edit;
    if (!edit_begin(&edit, error))
        return CREDENTIALS_UNWRITTEN;
    size_t index;
    json_t *session;
    json_array_foreach (edit.sessions, index, session) {
        if (has(session, "id", id_or_name) || is_token_named(session, id_or_name)) {
            json_array_remove(edit.sessions, index);
            return edit_commit(&edit, true, error);
        }
    }
    error_set(error, "there is no session or token \"%s\"", id_or_name);
    return edit_cancel(&edit);
}

enum credentials_result credentials_end_browsers(const char *kept, struct error *error)
{
    struct edit edit;
    if (!edit_begin(&edit, error))
        return CREDENTIALS_UNWRITTEN;
    remove_browsers(edit.sessions, kept);
    return edit_commit(&edit, true, error);
}
