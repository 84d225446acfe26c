/* Keeps the settings in step with folders, masks and logos that move, go and come back. */
#include <string.h>

#include "../settings.h"
#include "edits.h"
#include "util/log.h"

void settings_follow_move(const char *from, const char *to)
{
    struct draft draft;
    bool ok = draft_begin(&draft) && edit_follow_move(&draft, from, to) &&
              (strcmp(draft.text.bytes, draft.original.bytes) == 0 || draft_save(&draft));
    if (!ok && draft.status != MHD_HTTP_FORBIDDEN)
        log_warning("%s: the settings do not follow it: %s", from, draft.error.text);
    draft_finish(&draft);
}

char *settings_of_folder(const char *folder)
{
    char *sections = NULL;
    size_t size;
    FILE *removed = open_memstream(&sections, &size);
    if (!removed)
        return NULL;
    struct draft draft;
    if (draft_begin(&draft)) {
        draft.removed = removed;
        edit_follow_move(&draft, folder, NULL);
    }
    draft_finish(&draft);
    fclose(removed);
    return sections;
}

void settings_restore(const char *sections)
{
    struct draft draft;
    if (!draft_begin(&draft) ||
        !ini_edit_insert(&draft.text, INI_NO_SECTION, sections, &draft.error) ||
        !draft_save(&draft))
        log_warning("a folder is back without its playlist and schedules: %s", draft.error.text);
    draft_finish(&draft);
}
