/* Keeps the playlist and schedules of a deleted folder, so that undo brings them back with it. */
#include <stdlib.h>
#include <string.h>

#include "../settings.h"
#include "edits.h"
#include "util/log.h"

#define REMEMBERED 8

/* The file before and after each of the last deletions. The draft's turn guards them. */
static struct deletion {
    char id[64];
    struct ini_text before, after;
} deletions[REMEMBERED];
static size_t deletion_count;

void settings_follow_deletion(const char *folder, const char *id)
{
    struct draft draft;
    bool ok = draft_begin(&draft) && edit_follow_move(&draft, folder, NULL);
    if (ok && strcmp(draft.text.bytes, draft.original.bytes) != 0 && (ok = draft_save(&draft))) {
        struct deletion *kept = &deletions[deletion_count++ % REMEMBERED];
        ini_text_finish(&kept->before);
        ini_text_finish(&kept->after);
        *kept = (struct deletion){.before = draft.original, .after = draft.text};
        snprintf(kept->id, sizeof(kept->id), "%s", id);
        draft.original = draft.text = (struct ini_text){0};
    }
    if (!ok && draft.status != MHD_HTTP_FORBIDDEN)
        log_warning("%s: the settings do not follow it: %s", folder, draft.error.text);
    draft_finish(&draft);
}

/* From the last to the first, each before its old successor, since the later schedule wins. */
static bool insert_missing(struct draft *draft, const struct deletion *deletion,
                           const struct ini *old)
{
    size_t successor = INI_NO_SECTION;
    bool ok = true;
    for (size_t i = old->count; ok && i-- > 0;) {
        enum section_kind kind = old->sections[i].kind;
        const char *name = old->sections[i].name;
        if (ini_edit_find(&deletion->after, kind, name, 0) == INI_NO_SECTION &&
            ini_edit_find(&draft->text, kind, name, 0) == INI_NO_SECTION) {
            char *lines =
                ini_edit_copy(&deletion->before, ini_edit_find(&deletion->before, kind, name, 0));
            ok = lines && ini_edit_insert(&draft->text, successor, lines, &draft->error);
            free(lines);
        }
        size_t now = ini_edit_find(&draft->text, kind, name, 0);
        if (now != INI_NO_SECTION)
            successor = now;
    }
    return ok;
}

static bool restore(struct draft *draft, const struct deletion *deletion)
{
    if (strcmp(draft->text.bytes, deletion->after.bytes) == 0) {
        ini_text_finish(&draft->text);
        return ini_text_init(&draft->text, deletion->before.bytes, deletion->before.length,
                             &draft->error);
    }
    char *copy = strdup(deletion->before.bytes);
    struct ini *old = ini_load(NULL, false, NULL);
    bool ok = copy && old && ini_add_text(old, copy, (struct origin){.file = ""}, NULL) &&
              insert_missing(draft, deletion, old);
    ini_destroy(old);
    free(copy);
    return ok;
}

void settings_undo_deletion(const char *id)
{
    struct draft draft;
    bool begun = draft_begin(&draft);
    for (size_t i = 0; begun && i < REMEMBERED; i++)
        if (strcmp(deletions[i].id, id) == 0 &&
            !(restore(&draft, &deletions[i]) && draft_save(&draft)))
            log_warning("the settings of a deleted folder cannot be put back: %s",
                        draft.error.text);
    draft_finish(&draft);
}
