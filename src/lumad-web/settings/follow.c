/* Keeps the settings in step with folders, masks and logos that move, go and come back. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "../settings.h"
#include "edit/atomic_file.h"
#include "edits.h"
#include "util/log.h"

/*
 * The file that keeps the sections which went with a folder. It is not in the bin, where anyone who
 * can write slides could change them.
 */
static void name_kept_sections(char file[PATH_MAX], const char *folder)
{
    snprintf(file, PATH_MAX, "%s/removed-%016" PRIx64 ".ini", paths.cache,
             hash_bytes(0, folder, strlen(folder)));
}

void settings_follow_move(const char *from, const char *to)
{
    char *removed = NULL, file[PATH_MAX];
    size_t size = 0;
    struct draft draft;
    bool ok = draft_begin(&draft);
    draft.removed = open_memstream(&removed, &size);
    ok = ok && edit_follow_move(&draft, from, to) &&
         (strcmp(draft.text.bytes, draft.original.bytes) == 0 || draft_save(&draft));
    if (!ok && draft.status != MHD_HTTP_FORBIDDEN)
        log_warning("%s: the settings do not follow it: %s", from, draft.error.text);
    if (draft.removed)
        fclose(draft.removed);
    name_kept_sections(file, from);
    if (!ok || !size || atomic_write(file, removed, size, 0600) != 0)
        unlink(file);
    free(removed);
    draft_finish(&draft);
}

void settings_follow_undo(const char *folder)
{
    char file[PATH_MAX];
    name_kept_sections(file, folder);
    int fd = open(file, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct ini_text kept = {0};
    struct draft draft;
    bool begun = draft_begin(&draft);
    if (!ini_text_read(&kept, fd, &draft.error) || !begun ||
        !ini_edit_insert(&draft.text, INI_NO_SECTION, kept.bytes, &draft.error) ||
        !draft_save(&draft))
        log_warning("%s: its playlist and schedules do not come back: %s", folder,
                    draft.error.text);
    unlink(file);
    ini_text_finish(&kept);
    draft_finish(&draft);
}
