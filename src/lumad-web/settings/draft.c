#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../daemon.h"
#include "edit/atomic_file.h"
#include "util/json.h"
#include "util/log.h"
#include "util/text.h"

/* The text has to fit in one request to the daemon, with JSON's escapes. */
#define TEXT_BYTE_LIMIT (48 << 10)

#define FILE_MODE 0644

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

bool draft_fail(struct draft *draft, unsigned status, const char *format, ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof(error.text), format, arguments);
    va_end(arguments);
    draft->error = error;
    draft->status = status;
    return false;
}

/* Whether the folder of `path`, or of what that links to, takes new files. */
static bool can_replace(const char *path)
{
    char *folder = path_folder(path), target[PATH_MAX] = "";
    bool is_link = readlink(path, target, sizeof(target) - 1) > 0;
    char *real = folder ? path_absolute(folder, is_link ? target : path) : NULL;
    if (real)
        *strrchr(real, '/') = '\0';
    bool writable = real && access(real, W_OK) == 0;
    free(real);
    free(folder);
    return writable;
}

const char *settings_file_problem(const json_t *reply)
{
    const char *path = member_text(reply, "file");
    if (!*path)
        return "The sign was started without an ini file, so it has nowhere to keep settings.";
    return can_replace(path) ? NULL
                             : "The sign's settings are on a drive or in a folder that cannot be "
                               "written to.";
}

json_t *settings_section(const json_t *reply, enum section_kind kind, const char *name)
{
    size_t index;
    json_t *section;
    json_array_foreach (json_object_get(reply, "sections"), index, section)
        if (strcmp(member_text(section, "kind"), section_word(kind)) == 0 &&
            name_equal(member_text(section, "name"), name))
            return section;
    return NULL;
}

/* The daemon's reply if it is `ok`. Else NULL, with 400 for a refusal and 503 for no answer. */
static json_t *ask(struct draft *draft, json_t *words)
{
    json_t *reply = daemon_ask(DAEMON_UNRESTRICTED, words, &draft->error);
    draft->status = MHD_HTTP_SERVICE_UNAVAILABLE;
    if (!reply || json_is_true(json_object_get(reply, "ok")))
        return reply;
    draft_fail(draft, MHD_HTTP_BAD_REQUEST, "%s", member_text(reply, "error"));
    json_decref(reply);
    return NULL;
}

static json_t *try_text(struct draft *draft, const struct ini_text *text)
{
    if (text->length <= TEXT_BYTE_LIMIT)
        return ask(draft, json_pack("[sso]", "settings", "--", json_text(text->bytes)));
    draft_fail(draft, MHD_HTTP_BAD_REQUEST,
               "The settings would be larger than %d KB. Remove some schedules or overlays first.",
               TEXT_BYTE_LIMIT >> 10);
    return NULL;
}

static bool fail_for_mistake(struct draft *draft)
{
    return draft->status == MHD_HTTP_BAD_REQUEST &&
           draft_fail(draft, MHD_HTTP_CONFLICT,
                      "A settings file on the sign has a mistake, and nothing can be changed here "
                      "until it is corrected: %s",
                      draft->error.text);
}

bool draft_begin(struct draft *draft)
{
    pthread_mutex_lock(&turn);
    *draft = (struct draft){0};
    if (!(draft->before = ask(draft, json_pack("[s]", "settings"))))
        return false;
    const char *problem = settings_file_problem(draft->before);
    if (problem)
        return draft_fail(draft, MHD_HTTP_FORBIDDEN, "%s", problem);
    draft->path = member_text(draft->before, "file");
    if (!ini_text_read(&draft->original, open(draft->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC),
                       &draft->error) ||
        !ini_text_init(&draft->text, draft->original.bytes, draft->original.length, &draft->error))
        return draft_fail(draft, MHD_HTTP_INTERNAL_SERVER_ERROR, "Cannot read %s: %s", draft->path,
                          draft->error.text);
    /* Someone may have edited the file since the daemon read it. A mistake may be mended yet. */
    json_t *now = try_text(draft, &draft->original);
    if (now)
        json_object_set(draft->before, "sections", json_object_get(now, "sections"));
    json_decref(now);
    return true;
}

/* Words the daemon's refusal of the edited text for the person who made the edit. */
static bool explain_refusal(struct draft *draft)
{
    struct error refusal = draft->error;
    json_t *unedited = try_text(draft, &draft->original);
    if (!unedited)
        return fail_for_mistake(draft);
    json_decref(unedited);
    const char *cause = refusal.text;
    size_t length = strlen(draft->path);
    if (strncmp(cause, draft->path, length) == 0)
        cause += length + strspn(cause + length, ":0123456789 ");
    return draft_fail(draft, MHD_HTTP_BAD_REQUEST, "%s", cause);
}

bool draft_save(struct draft *draft)
{
    if (!(draft->after = try_text(draft, &draft->text)))
        return draft->status == MHD_HTTP_BAD_REQUEST && explain_refusal(draft);
    int cause = atomic_write(draft->path, draft->text.bytes, draft->text.length, FILE_MODE);
    if (cause == ENOSPC || cause == EDQUOT)
        return draft_fail(draft, MHD_HTTP_INSUFFICIENT_STORAGE,
                          "The sign's storage is full. Delete some slides, and try again.");
    if (cause)
        return draft_fail(draft, MHD_HTTP_INTERNAL_SERVER_ERROR, "Cannot write %s: %s", draft->path,
                          strerror(cause));
    json_t *reloaded = ask(draft, json_pack("[s]", "reload"));
    json_decref(reloaded);
    if (reloaded)
        return true;
    /* A setting that was reported as refused must not take effect at the next start. */
    cause = atomic_write(draft->path, draft->original.bytes, draft->original.length, FILE_MODE);
    if (cause)
        log_error("%s: cannot put the old settings back: %s", draft->path, strerror(cause));
    return fail_for_mistake(draft);
}

void draft_finish(struct draft *draft)
{
    json_decref(draft->before);
    json_decref(draft->after);
    ini_text_finish(&draft->original);
    ini_text_finish(&draft->text);
    pthread_mutex_unlock(&turn);
}
